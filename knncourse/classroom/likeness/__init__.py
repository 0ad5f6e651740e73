"""Finds work that is more alike than chance allows. It changes no mark."""
