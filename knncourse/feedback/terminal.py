"""Results in a terminal."""

from collections.abc import Sequence
from itertools import groupby

from rich.console import Console
from rich.table import Table
from rich.text import Text

from knncourse.feedback.text import message
from knncourse.judge.result import Result, Status

_COLOURS = {Status.PASSED: "green", Status.NOT_YET: "yellow", Status.NOT_STARTED: "dim"}


def print_results(console: Console, results: Sequence[Result]) -> None:
    """The progress table, then the one failure to work on next."""
    table = Table("Lesson", "Exercise", "Score", "", box=None, pad_edge=False)
    for lesson, group in groupby(results, key=lambda result: result.lesson):
        for place, result in enumerate(group):
            remark = f"with the course's {result.fix_first[0]}" if result.fix_first else ""
            remark = result.diagnosis.mistake if result.diagnosis else remark
            table.add_row(
                "" if place else lesson.name,
                result.exercise.name,
                f"{result.score:>2g}/{result.points:g}",
                Text(result.status + (remark and f": {remark}"), _COLOURS[result.status]),
            )
    console.print(table)
    score = sum(result.score for result in results)
    points = sum(result.points for result in results)
    console.print(f"\n{score:g} of {points:g} points", style="bold", highlight=False)

    failed = [result for result in results if not result.passed]
    lent = [result for result in results if result.fix_first]
    for result in ([r for r in failed if r.started] or failed or lent)[:1]:
        text = Text(f"\n{result.exercise.name} ({result.lesson.file})\n", "bold")
        console.print(text + Text(message(result), "not bold"), soft_wrap=True)
        if not result.passed:
            console.print(Text(f"For a hint: knncourse hint {result.exercise.name}", "dim"))
