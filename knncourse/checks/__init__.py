"""The checks. Each package here is a lesson, and each of its modules is an exercise."""
