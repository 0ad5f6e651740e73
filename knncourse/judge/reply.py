"""What a worker says about one call. None of it is trusted."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any

from knncourse.worker import wire
from knncourse.worker.verdicts import Verdict

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")

Place = tuple[str, int]
"""A file within the workspace, and a line of it."""


@dataclass(frozen=True)
class Reply:
    value: Any = None
    digest: bytes = b""
    """Of the value."""
    verdict: Verdict | None = None
    """Why there is no value."""
    error: str = ""
    """The exception's class, if the verdict is `ERROR`."""
    detail: str = ""
    frames: str = ""
    trail: tuple[Place, ...] = ()
    """The same frames, outermost first."""
    printed: str = ""
    changed: tuple[str, ...] = ()
    """The arguments that the call modified."""
    counts: Mapping[str, int] = field(default_factory=dict)
    lines_run: frozenset[int] = frozenset()
    """Of the exercise's module, if its steps were counted."""
    kinds: Mapping[int, int] = field(default_factory=dict)
    """Of each expression that was noted."""
    on_import: bool = False
    """Whether the cause lies in loading the module, and not in the call."""
    each: tuple["Reply", ...] = ()
    """If several versions of the code were called. Equal replies are one object."""


def read_reply(fields: Any, arguments: list[str]) -> Reply:
    texts: dict[str, Any] = {
        name: _printable(fields[name])
        for name in ("error", "detail", "frames", "printed")
        if fields.get(name)
    }
    verdict = Verdict(fields["verdict"]) if "verdict" in fields else None
    each = fields.get("each", ())
    distinct = {packed: read_reply(wire.unpack(packed), arguments) for packed in {*each}}
    return Reply(
        value=None if verdict else wire.unpack(fields["value"]),
        digest=b"" if verdict else sha256(fields["value"]).digest(),
        verdict=verdict,
        trail=tuple(map(read_place, fields.get("trail", ())[-30:])),
        changed=tuple(arguments[place] for place in fields.get("changed", ())),
        counts={str(meter): int(count) for meter, count in fields.get("counts", {}).items()},
        lines_run=frozenset(map(int, fields.get("lines_run", ()))),
        kinds={int(number): int(kind) for number, kind in fields.get("kinds", {}).items()},
        on_import=bool(fields.get("on_import")),
        each=tuple(map(distinct.__getitem__, each)),
        **texts,
    )


def read_place(place: Any) -> Place:
    file, line = place
    return _printable(file)[:200], int(line)


def _printable(text: str) -> str:
    return _CONTROL_CHARACTERS.sub("", text[:4000])
