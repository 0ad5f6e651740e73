"""Harnesses: functions that stand between a case and the exercise, inside the worker.

A harness takes the student's function and then the case's arguments. It builds what cannot
travel as plain data (a tree, an index), makes the call, and returns plain data.
"""
