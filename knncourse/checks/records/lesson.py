from knncourse.checks.records import (
    balanced_error,
    class_weights,
    cosine_distance,
    gower,
    hamming,
    trigrams,
    unit_vectors,
)
from knncourse.judge import Lesson

LESSON = Lesson(
    name="09_text_and_categories",
    title="Things that are not points",
    module="knnlib.records",
    exercises=(
        trigrams.EXERCISE,
        cosine_distance.EXERCISE,
        unit_vectors.EXERCISE,
        hamming.EXERCISE,
        gower.EXERCISE,
        balanced_error.EXERCISE,
        class_weights.EXERCISE,
    ),
    optional=True,
)
