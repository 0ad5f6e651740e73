"""Makes the stubs and the notebooks from the one source in `solutions/`."""
