"""An instructor's own exercises and questions.

`exercise_file` reads the private file, and `public` is the plain data that students get in its
place. Each of the two can stand as the answer key of an ordinary `Exercise`.
"""
