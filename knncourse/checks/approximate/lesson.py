from knncourse.checks.approximate import (
    beam_search,
    greedy_walk,
    inverted_lists,
    recall_at_k,
    search_lists,
)
from knncourse.judge import Lesson

LESSON = Lesson(
    name="10_nearly_nearest",
    title="Nearly nearest",
    module="knnlib.approximate",
    exercises=(
        recall_at_k.EXERCISE,
        inverted_lists.EXERCISE,
        search_lists.EXERCISE,
        greedy_walk.EXERCISE,
        beam_search.EXERCISE,
    ),
    optional=True,
)
