from knncourse.checks.fast import box_distance, insert_neighbor, leaf_distances, positions_below
from knncourse.judge import Lesson

LESSON = Lesson(
    name="08_making_it_fast",
    title="Making it fast",
    module="knnlib.fast.kernels",
    exercises=(
        positions_below.EXERCISE,
        box_distance.EXERCISE,
        leaf_distances.EXERCISE,
        insert_neighbor.EXERCISE,
    ),
)
