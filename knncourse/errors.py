"""The one kind of error that is the user's to fix."""


class CourseError(Exception):
    """Something that a person can put right. It is shown as a message, with no traceback."""
