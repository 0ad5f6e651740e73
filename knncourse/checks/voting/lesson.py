from knncourse.checks.voting import classify, error_rate, majority_vote, regress, vote, weights
from knncourse.judge import Lesson

LESSON = Lesson(
    name="03_voting",
    title="Voting",
    module="knnlib.voting",
    exercises=(
        vote.EXERCISE,
        majority_vote.EXERCISE,
        weights.EXERCISE,
        classify.EXERCISE,
        error_rate.EXERCISE,
        regress.EXERCISE,
    ),
)
