"""Starts JupyterLab on a workspace."""

import json
import os
import sys
import uuid
from collections.abc import Sequence
from pathlib import Path

from knncourse.lab.server import START_VARIABLE
from knncourse.student.carry_over import neighbours
from knncourse.student.exchange import fetched_into, uses_exchange
from knncourse.student.workspace import Workspace

_HERE = Path(__file__).parent


def open_lab(workspace: Workspace, options: Sequence[str]) -> None:
    from jupyterlab.labapp import LabApp

    root = _server_root(workspace)
    # For this server alone: hides the instructor's tabs, and the student's too with no exchange.
    _prepend(
        "JUPYTER_CONFIG_PATH", _HERE / "config" / ("exchange" if uses_exchange(root) else "alone")
    )
    # So that a terminal in JupyterLab finds `knncourse`, in an environment never activated.
    _prepend("PATH", Path(sys.executable).parent)
    # The copy that an editable install made of the extension may be older than the clone's.
    _prepend("JUPYTER_PATH", _HERE / "share")

    # The browser goes to the lesson by itself, since an old tab can overwrite a saved layout.
    within = "/".join(workspace.root.relative_to(root).parts)
    os.environ[START_VARIABLE] = json.dumps({"identity": uuid.uuid4().hex, "root": within})
    places = [
        f"--ServerApp.root_dir={root}",
        f"--FileContentsManager.preferred_dir={workspace.root}",
        f"--LabApp.workspaces_dir={workspace.notes / 'lab'}",
    ]
    LabApp.launch_instance([*places, *options])


def _server_root(workspace: Workspace) -> Path:
    """The workspace or, in a class, a folder from which the other assignments can be reached."""
    if not workspace.assignment:
        return workspace.root
    if uses_exchange(shelf := fetched_into(workspace.root)):
        return shelf
    return Path(os.path.commonpath([workspace.root, *neighbours(workspace)]))


def _prepend(variable: str, folder: Path) -> None:
    os.environ[variable] = os.pathsep.join(filter(None, [str(folder), os.environ.get(variable)]))
