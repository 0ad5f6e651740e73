"""For instructors: from release to exported grades. Nothing that a student runs imports this."""
