"""The checks of lesson 8: Making it fast."""
