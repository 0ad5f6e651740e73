"""Opens JupyterLab on a lesson, with its module beside it."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from knncourse.judge.model import Lesson
from knncourse.student.workspace import Workspace

# For this server alone: hides the instructor's tabs, and makes the keys that run a cell save an
# edited module first. A frequent autosave will not do. JupyterLab lets two saves of a file overlap,
# and then reports that the file has changed on disk.
_CONFIG = Path(__file__).parent / "config"


def next_lesson(workspace: Workspace) -> Lesson:
    """The first lesson with an exercise that does not pass, or else the last."""
    judge = workspace.judge()
    *earlier, last = workspace.lessons
    unfinished = (
        lesson
        for lesson in earlier
        if any(judge.score(exercise) < exercise.points for exercise in lesson.exercises)
    )
    return next(unfinished, last)


def open_lab(workspace: Workspace, lesson: Lesson, options: Sequence[str]) -> None:
    paths = [str(_CONFIG), os.environ.get("JUPYTER_CONFIG_PATH", "")]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, paths))

    from jupyterlab.labapp import LabApp
    from jupyterlab_server.workspaces_handler import WorkspacesManager

    layouts = workspace.notes / "lab"
    notebook = workspace.notebook(lesson).relative_to(workspace.root).as_posix()
    WorkspacesManager(str(layouts)).save("default", _side_by_side(notebook, lesson.file))
    places = [f"--ServerApp.root_dir={workspace.root}", f"--LabApp.workspaces_dir={layouts}"]
    LabApp.launch_instance([*places, *options])


def _side_by_side(notebook: str, module: str) -> str:
    left, right = f"notebook:{notebook}", f"editor:{module}"
    panes = [{"type": "tab-area", "currentIndex": 0, "widgets": [tab]} for tab in (left, right)]
    dock = {
        "type": "split-area",
        "orientation": "horizontal",
        "sizes": [0.52, 0.48],
        "children": panes,
    }
    data: dict[str, Any] = {
        "layout-restorer:data": {
            "main": {"dock": dock, "current": left},
            "left": {"collapsed": True},
            "right": {"collapsed": True},
        },
        left: {"data": {"path": notebook, "factory": "Notebook"}},
        right: {"data": {"path": module, "factory": "Editor"}},
    }
    return json.dumps({"data": data, "metadata": {"id": "default"}})
