"""Makes nbgrader's own commands treat a lesson as `knncourse class` does.

An instructor's ordinary assignment in the same folder is left to nbgrader.
"""
