"""The checks of lesson 10: Nearly nearest."""
