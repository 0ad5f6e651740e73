from knncourse.checks.distances import euclidean, manhattan, minkowski, pairwise, standardize
from knncourse.judge import Lesson

LESSON = Lesson(
    name="01_distances",
    title="Distances",
    module="knnlib.distances",
    exercises=(
        euclidean.EXERCISE,
        manhattan.EXERCISE,
        minkowski.EXERCISE,
        pairwise.EXERCISE,
        standardize.EXERCISE,
    ),
)
