"""The checks of lesson 3: Voting."""
