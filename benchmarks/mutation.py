"""Mutates each finished exercise with mutmut's operators, and counts what the checks catch.

Every mutant that keeps full marks must be in surviving_mutants/, with a reason and a verdict:

    same    it returns the same answers as the finished exercise
    right   it returns or does something else, which the docstring allows
    missed  it breaks the docstring, and the check does not notice
"""

import ast
import difflib
import sys
import tomllib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from mutmut.mutation.file_mutation import create_mutations, deep_replace

from benchmarks import proving
from knncourse import reference
from knncourse.course import built_in
from knncourse.judge import Exercise
from knncourse.judge.judge import PUBLIC_SEED
from knncourse.source import with_function

SURVIVORS = Path(__file__).with_name("surviving_mutants")
VERDICTS = ("same", "right", "missed")
GOAL = 0.98


@dataclass(frozen=True)
class Mutant:
    exercise: str
    change: str
    """The lines that the mutant has and the original lacks."""
    source: str

    def write_into(self, workspace: Path) -> None:
        file = built_in().lesson_of(built_in().exercise(self.exercise)).file
        mutated = with_function(reference.read(file), self.exercise, self.source)
        (workspace / file).write_text(mutated, encoding="utf-8")


def mutants(exercise: Exercise) -> Iterator[Mutant]:
    function = ast.parse(
        reference.solution(built_in().lesson_of(exercise).file, exercise.name)
    ).body[0]
    assert isinstance(function, ast.FunctionDef)
    # mutmut passes over decorated functions, so the decorators go back on afterwards.
    decorators = "".join(f"@{ast.unparse(each)}\n" for each in function.decorator_list)
    function.decorator_list, function.body = [], function.body[1:]
    original = ast.unparse(function)
    module, mutations, *_ = create_mutations(exercise.name, original)
    for mutation in mutations:
        mutated = deep_replace(module, mutation.original_node, mutation.mutated_node).code
        lines = difflib.ndiff(original.splitlines(), mutated.splitlines())
        change = " ".join(line[1:].strip() for line in lines if line[0] == "+")
        yield Mutant(exercise.name, change, f"{decorators}{mutated}\n")


def is_caught(mutant: Mutant) -> bool:
    exercise = built_in().exercise(mutant.exercise)
    with proving.running(exercise, mutant.write_into) as runner:
        return proving.failing_part(exercise, runner, PUBLIC_SEED) is not None


def main() -> None:
    parser = proving.parser(__doc__)
    parser.add_argument("--every", type=int, default=1, help="try only every nth mutant")
    options = parser.parse_args()
    made = [mutant for each in proving.chosen(options.names) for mutant in mutants(each)]
    made = made[:: options.every]
    verdicts = {
        (exercise, change): group["verdict"]
        for file in SURVIVORS.glob("*.toml")
        for exercise, groups in tomllib.loads(file.read_text(encoding="utf-8")).items()
        for group in groups
        for change in group["changes"]
        if group["verdict"] in VERDICTS
    }
    counts: Counter[str] = Counter()
    for mutant, caught in zip(made, proving.on_all_cores(is_caught, made), strict=True):
        verdict = "caught" if caught else verdicts.get((mutant.exercise, mutant.change), "unread")
        counts[verdict] += 1
        if verdict == "unread":
            print(f"unread survivor in {mutant.exercise}: {mutant.change}")
    rate = counts["caught"] / (counts["caught"] + counts["missed"] + counts["unread"])
    print(f"{len(made)} mutants: {dict(counts)}.")
    print(f"Caught {rate:.1%} of those that break the docstring.")
    sys.exit(bool(counts["unread"]) or rate < GOAL)


if __name__ == "__main__":
    main()
