"""The checks of lesson 9: Things that are not points."""
