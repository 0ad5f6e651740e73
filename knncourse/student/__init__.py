"""A student's workspace, and all that they can do to it."""
