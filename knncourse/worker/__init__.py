"""The process in which student code runs.

A confined worker can read this package and no other part of the course, so nothing here may
hold an answer or import from the rest of `knncourse`.
"""
