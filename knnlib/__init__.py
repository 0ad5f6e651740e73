"""Your k-nearest-neighbours library. Each lesson fills in one module."""
