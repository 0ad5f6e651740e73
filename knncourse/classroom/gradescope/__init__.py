"""An autograder for Gradescope: the zip that holds it, and what it does there."""
