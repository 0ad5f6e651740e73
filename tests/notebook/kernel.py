"""One live kernel, which is emptied between uses because a new one spends seconds on imports."""

import json
import re
from contextlib import contextmanager

import nbformat
from nbclient import NotebookClient

from knncourse.notebook.sliders import MIME_TYPE

_EMPTY = """
import os
from knncourse.notebook import commands, session
session.stop()
commands._last_checked.clear()
os.chdir({!r})
%reset -f
"""


class Kernel:
    def __init__(self, client):
        self.client = client

    def enter(self, workspace):
        assert self.outputs(_EMPTY.format(str(workspace.root))) == []

    def outputs(self, source):
        self.client.nb.cells = [cell := nbformat.v4.new_code_cell(source)]
        self.client.reset_execution_trackers()
        self.client.execute_cell(cell, 0)
        return cell.outputs

    def run(self, source):
        """What a cell shows, as text."""
        return "\n".join(map(shown, self.outputs(source)))

    def explore(self, source):
        """Run a cell with sliders. Returns a function that moves them and gives the new output."""
        identity = self.outputs(source)[-1].data[MIME_TYPE]["identity"]

        def move(**labels):
            request = json.dumps([identity, labels])
            code = f"from knncourse.notebook.sliders import move\nmove({request!r})"
            return self.outputs(code)[-1].data["application/json"]

        return move


def shown(output):
    if output.output_type == "error":
        return re.sub(r"\x1b\[[\d;]*m", "", "\n".join(output.traceback))
    data = output.get("data") or {"text/plain": output.text}
    return data.get("text/html") or data.get("text/markdown") or data["text/plain"]


@contextmanager
def live_kernel(**options):
    client = NotebookClient(nbformat.v4.new_notebook(), allow_errors=True, **options)
    with client.setup_kernel():
        yield Kernel(client)
