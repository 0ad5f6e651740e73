"""The checks of lesson 5: Searching a kd-tree."""
