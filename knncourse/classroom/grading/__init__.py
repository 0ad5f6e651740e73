"""Grading: judge each submission's modules, rebuild its notebook, record the marks."""
