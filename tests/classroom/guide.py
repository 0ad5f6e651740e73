"""The example files of the guide to own exercises."""

import re
from pathlib import Path

_GUIDE = (Path(__file__).parents[2] / "docs/own-exercises.md").read_text("utf-8")

EXAMPLES = dict(re.findall(r"`(\w+\.(?:py|md))`:\n\n```\w+\n(.*?)```", _GUIDE, re.S))
