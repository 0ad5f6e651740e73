from knncourse.checks.projection import filter_and_refine, principal_axes, sketch
from knncourse.judge import Lesson

LESSON = Lesson(
    name="07_handwritten_digits",
    title="Handwritten digits",
    module="knnlib.projection",
    exercises=(principal_axes.EXERCISE, sketch.EXERCISE, filter_and_refine.EXERCISE),
)
