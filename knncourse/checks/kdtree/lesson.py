from knncourse.checks.kdtree import build_tree, median_split, node_cells
from knncourse.judge import Lesson

LESSON = Lesson(
    name="04_kdtree_construction",
    title="Building a kd-tree",
    module="knnlib.kdtree",
    exercises=(median_split.EXERCISE, build_tree.EXERCISE, node_cells.EXERCISE),
)
