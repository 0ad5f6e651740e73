"""Runs, for a wrong answer, the cells of its lesson that it can affect."""

import ast
import sys
from typing import NamedTuple

from knncourse.build.notebooks import student_notebook
from knncourse.judge.loans import mentions_in, reachable
from knncourse.notebook import names
from tests.catalogue import write_solved
from tests.notebook.kernel import shown

# Figures are made but not turned into pixels, which is most of their cost.
_PREPARE = """
import time, signal, matplotlib.figure
matplotlib.figure.Figure.savefig = lambda *_, **__: None
"""
_TIMED = "_began = time.process_time()", "time.process_time() - _began"
# Stands for the student, who presses Stop.
_IMPATIENT = """
signal.signal(signal.SIGPROF, signal.default_int_handler)
_start = lambda *_: signal.setitimer(signal.ITIMER_PROF, {seconds})
_stop = lambda *_: signal.setitimer(signal.ITIMER_PROF, 0)
get_ipython().events.register("pre_run_cell", _start)
get_ipython().events.register("post_run_cell", _stop)
"""


class Outcome(NamedTuple):
    cell: str
    shown: str

    @property
    def is_traceback(self):
        return "Traceback (most recent call last)" in self.shown


class LessonRun:
    """A lesson that has been run with right answers, in a kernel of its own."""

    def __init__(self, kernel, workspace, lesson, slowest=None, leaving_out=None):
        """Cells that take more than `slowest` processor seconds are not run again.

        Those that hold the text `leaving_out` are not run at all.
        """
        self.kernel, self.workspace, self.cells, self.left_out = kernel, workspace, [], 0
        write_solved(workspace.root)
        kernel.enter(workspace)
        kernel.run(_PREPARE)
        mentions = mentions_in(workspace.snapshot().values())
        exercises, behind = {each.name for each in lesson.exercises}, {}
        for cell in student_notebook(lesson).cells:
            if cell.cell_type != "code" or cell.source.startswith("check("):
                continue
            if leaving_out and leaving_out in cell.source:
                continue
            used = names.used(cell.source)
            affected_by = reachable(workspace.course, used, mentions) & exercises
            affected_by = affected_by.union(*(behind.get(name, ()) for name in used))
            behind |= dict.fromkeys(names.defined(cell.source), affected_by)
            _, output, seconds = map(kernel.run, (_TIMED[0], cell.source, _TIMED[1]))
            assert not Outcome("", output).is_traceback, output
            if slowest and float(seconds) > slowest:
                self.left_out += bool(affected_by)
            elif not _only_defines(cell.source):
                self.cells.append((cell.source, affected_by))
        if sys.platform != "win32":
            kernel.run(_IMPATIENT.format(seconds=2))

    def outcomes(self, answer):
        write_solved(self.workspace.root, answer)
        return [
            Outcome(source, "\n".join(map(shown, self.kernel.outputs(source))))
            for source, affected_by in self.cells
            if answer.exercise in affected_by
        ]


def _only_defines(source):
    return all(isinstance(each, ast.FunctionDef | ast.ClassDef) for each in ast.parse(source).body)
