"""The checks of lesson 2: The linear scan."""
