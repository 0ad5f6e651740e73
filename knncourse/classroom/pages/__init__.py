"""What a student and a marker are shown of graded work. Making these runs no student code."""
