"""Written questions, their rubrics, and the points of them that each answer met."""
