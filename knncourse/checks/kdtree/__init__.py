"""The checks of lesson 4: Building a kd-tree."""
