from knncourse.checks.selection import choose_k, cross_validate, errors_by_k, k_fold
from knncourse.judge import Lesson

LESSON = Lesson(
    name="06_choosing_k",
    title="Choosing k",
    module="knnlib.selection",
    exercises=(errors_by_k.EXERCISE, k_fold.EXERCISE, cross_validate.EXERCISE, choose_k.EXERCISE),
)
