"""Collecting: from an LMS download or a folder into nbgrader's `submitted/`."""
