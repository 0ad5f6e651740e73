"""nbgrader's exchange, as a student's settings describe it."""

import sys
from pathlib import Path

from jupyter_core.paths import jupyter_config_path
from traitlets.config import Config, PyFileConfigLoader

_CONFIG_FILE = "nbgrader_config.py"
_DEFAULT_ROOT = Path("/usr/local/share/nbgrader/exchange")


def uses_exchange(folder: Path) -> bool:
    """As nbgrader would find, run in this folder. Importing it to ask would take seconds."""
    if sys.platform == "win32":
        return False
    config = _settings(folder)
    return "root" in config.Exchange or bool(config.ExchangeFactory) or _DEFAULT_ROOT.is_dir()


def fetched_into(assignment: Path) -> Path:
    """The folder in which the Assignments tab expects to find this assignment."""
    above = assignment.parent.parent
    return above if _settings(above).Exchange.get("path_includes_course") else assignment.parent


def released(assignment: Path) -> Path | None:
    """Where the instructor's latest version of this assignment would lie."""
    shelf = fetched_into(assignment)
    config = _settings(shelf)
    is_in_its_course = shelf != assignment.parent
    course = assignment.parent.name if is_in_its_course else config.CourseDirectory.get("course_id")
    root = config.Exchange.get("root", _DEFAULT_ROOT)
    return Path(root, course, "outbound", assignment.name) if course else None


def _settings(folder: Path) -> Config:
    config = Config()
    for place in reversed([folder, *map(Path, jupyter_config_path())]):
        if (place / _CONFIG_FILE).is_file():
            config.merge(PyFileConfigLoader(_CONFIG_FILE, str(place)).load_config())
    return config
