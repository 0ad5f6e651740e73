"""The lessons' figures. Each takes the student's functions as arguments and returns a `Picture`."""
