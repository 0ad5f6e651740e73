"""The checks of lesson 6: Choosing k."""
