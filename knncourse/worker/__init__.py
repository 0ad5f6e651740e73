"""The process in which student code runs.

Confined code can reach this package and the lessons' harnesses in memory, so nothing here may
hold an answer or import from the rest of `knncourse`.
"""
