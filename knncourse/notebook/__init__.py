"""What a lesson's notebook imports."""

from knncourse.figures.picture import Table
from knncourse.notebook.commands import begin, check, failing_input, hint, solution
from knncourse.notebook.sliders import explore, slider
from knncourse.worker.harnesses.trees import tree_from

__all__ = [
    "Table",
    "begin",
    "check",
    "explore",
    "failing_input",
    "hint",
    "slider",
    "solution",
    "tree_from",
]
