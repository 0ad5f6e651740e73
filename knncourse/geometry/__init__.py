"""Distances and kd-trees as plain data: what the checks and the figures share.

Harnesses import `nodes` beside a student's code, so this file and that one may hold no answer.
"""
