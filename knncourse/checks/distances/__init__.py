"""The checks of lesson 1: Distances."""
