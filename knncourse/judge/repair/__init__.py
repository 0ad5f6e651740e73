"""Points at a line, by finding a small edit to the student's own code that mends a failure."""
