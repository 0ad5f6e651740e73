"""Lesson 8: exact search, compiled and on all cores.

kernels.py    yours: the four inner loops
index.py      FastIndex, which picks one of three methods:
scan.py         measure every point
tree.py         a kd-tree in flat arrays, for few dimensions, whose
                loops are in tree_build.py and tree_search.py
sieve.py        cheap lower bounds from matrix products, for many dimensions
sketch.py     the short float32 vectors that the sieve multiplies
metric.py     distances for every p
best.py       the k best so far
threads.py    sharing work among the cores
compiling.py  numba's options and its cache
"""

from knnlib.fast.index import FastIndex

__all__ = ["FastIndex"]
