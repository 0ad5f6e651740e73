"""Marking written answers, by the instructor or by assistants."""
