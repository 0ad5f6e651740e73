"""Shows results: as plain text, in a terminal, and as HTML."""
