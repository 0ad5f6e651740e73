"""Releasing: from the instructor's sources to what students receive."""
