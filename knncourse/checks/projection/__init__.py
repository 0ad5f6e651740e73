"""The checks of lesson 7: Handwritten digits."""
