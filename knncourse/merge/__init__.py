"""Brings a newer version of a given file into one that somebody has worked in.

It is a three-way merge, in which the common ancestor is known only by its `Record` of digests.
"""
