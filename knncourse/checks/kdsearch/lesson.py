from knncourse.checks.kdsearch import descend, k_nearest, nearest, within_radius
from knncourse.judge import Lesson

LESSON = Lesson(
    name="05_kdtree_search",
    title="Searching a kd-tree",
    module="knnlib.kdsearch",
    exercises=(descend.EXERCISE, nearest.EXERCISE, k_nearest.EXERCISE, within_radius.EXERCISE),
)
