"""How often a wrong answer that the checks have not met gets a right line, or a right name."""

import argparse
import tempfile
import tomllib
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from benchmarks.proving import on_all_cores
from knncourse.course import built_in, with_own_exercises
from knncourse.judge import Course
from knncourse.judge.judge import Judge
from knncourse.own.exercise_file import read_exercise
from knncourse.own.publication import publish
from knncourse.source import with_function
from tests.catalogue import write_solved

SETS = Path(__file__).with_name("fresh_answers")
BUILT_IN = ("first", "second", "third", "fourth", "fifth", "sixth")
MARK = "# FAULT"


@dataclass(frozen=True)
class Outcome:
    fails: bool
    has_line: bool = False
    is_marked_line: bool = False
    """Whether it is one that the answer's writer marked, or next to one."""
    is_right_name: bool | None = None
    remarks: str = ""


@cache
def read(name: str) -> dict[str, Any]:
    return tomllib.loads((SETS / f"{name}.toml").read_text("utf-8"))


@cache
def course_for(name: str) -> Course:
    """Own exercises are judged as at home, on their public cases."""
    lesson = built_in().lessons[0]
    files = read(name).get("files", {})
    own = [
        read_exercise(f"{each}.py", text.encode(), lesson.module) for each, text in files.items()
    ]
    return with_own_exercises({lesson.name: [publish(file).exercise for file in own]})


def judge(name: str, number: int) -> Outcome:
    answer, course = read(name)["answers"][number], course_for(name)
    exercise = course.exercise(answer["exercise"])
    with tempfile.TemporaryDirectory() as scratch:
        knnlib = write_solved(Path(scratch))
        file = knnlib.parent / course.lesson_of(exercise).file
        source = with_function(file.read_text("utf-8"), exercise.name, answer["code"])
        file.write_text(source, "utf-8")
        found = Judge(course, knnlib).check(exercise).diagnosis
    remarks = f"{name} {number}, {exercise.name}: {answer['fault']}"
    if not found:
        return Outcome(fails=False, remarks=f"{remarks}\n  PASSES")
    marked = [at for at, line in enumerate(source.split("\n"), 1) if MARK in line]
    is_marked = any(abs(line - at) <= 1 for line in found.lines for at in marked)
    is_right = found.mistake in answer.get("names", ()) if found.mistake else None
    changed = " ".join(line for line in found.edit.split("\n") if line[:1] in "+-")
    said = [
        f"name{'' if is_right else '?'}: {found.mistake}" * bool(found.mistake),
        f"line{'' if is_marked else '?'}: {changed or found.quoted}" * bool(found.lines),
        found.pattern,
    ]
    remarks += "".join(f"\n  {' '.join(text.split())}" for text in said if text)
    return Outcome(True, bool(found.lines), is_marked, is_right, remarks)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=[*BUILT_IN, "own"])
    parser.add_argument("--only", type=int, nargs="+", help="these answers, counted from 0")
    parser.add_argument("--show", action="store_true", help="print what each answer was told")
    options = parser.parse_args()
    columns = ("Set", "Fail", "Pass", "A line", "On or beside a marked line", "A right name")
    columns += ("A right name or a line", "A wrong name")
    print(f"| {' | '.join(columns)} |\n| --- |" + " ---: |" * (len(columns) - 1))
    for name in options.sets:
        numbers = options.only or range(len(read(name)["answers"]))
        outcomes = on_all_cores(partial(judge, name), numbers)
        if options.show:
            print(*(each.remarks for each in outcomes), sep="\n")
        failing = [each for each in outcomes if each.fails]
        counts = (
            sum(each.has_line for each in failing),
            sum(each.is_marked_line for each in failing),
            sum(each.is_right_name is True for each in failing),
            sum(each.has_line or each.is_right_name is True for each in failing),
            sum(each.is_right_name is False for each in failing),
        )
        shares = " | ".join(f"{count} ({count / len(failing):.0%})" for count in counts)
        print(
            f"| {name} | {len(failing)} | {len(outcomes) - len(failing)} | {shares} |", flush=True
        )


if __name__ == "__main__":
    main()
