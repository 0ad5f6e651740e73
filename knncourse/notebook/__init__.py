"""What a lesson's notebook imports."""

from knncourse.figures.picture import Table
from knncourse.geometry.nodes import tree_from
from knncourse.notebook.commands import begin, check, failing_input, hint, solution
from knncourse.notebook.sliders import explore, slider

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
