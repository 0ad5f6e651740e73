"""A Jupyter course on k-nearest neighbours: everything that is given to the student."""

__version__ = "0.2.0"
