"""Runs every answer in the catalogue on many seeds: right ones must pass, and wrong ones fail."""

import sys
from functools import partial

from benchmarks import proving
from knncourse.course import built_in
from tests.catalogue import Answer, answers


def misjudged(answer: Answer, seeds: int) -> list[int]:
    exercise, is_wrong = built_in().exercise(answer.exercise), answer.mistake is not None
    found, failed = [], None
    with proving.running(exercise, answer.write_into) as runner:
        for seed in range(seeds):
            if not exercise.libraries:  # A kernel is compiled once, and kept for every seed.
                runner.restart()
            failed = proving.failing_part(exercise, runner, f"seed {seed}", likeliest=failed)
            if (failed is not None) != is_wrong:
                found.append(seed)
    return found


def main() -> None:
    parser = proving.parser(__doc__)
    parser.add_argument("--seeds", type=int, default=100)
    options = parser.parse_args()
    names = {exercise.name for exercise in proving.chosen(options.names)}
    listed = [answer for answer in answers() if answer.exercise in names]
    outcomes = proving.on_all_cores(partial(misjudged, seeds=options.seeds), listed)
    for answer, seeds in zip(listed, outcomes, strict=True):
        if seeds:
            print(f"{answer} is misjudged on seeds {seeds}")
    right = sum(answer.mistake is None for answer in listed)
    print(
        f"{right} right and {len(listed) - right} wrong answers on {options.seeds} seeds: "
        f"{sum(map(len, outcomes))} of {len(listed) * options.seeds:,} verdicts were mistaken"
    )
    sys.exit(any(outcomes))


if __name__ == "__main__":
    main()
