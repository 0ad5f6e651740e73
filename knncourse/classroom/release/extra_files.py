"""Which of the other files in `source/` are meant for students."""

import io
import re
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from zipfile import ZipFile, is_zipfile

from knncourse.judge import Lesson
from knncourse.storage import visible_files

_TABLES = {".csv", ".tsv", ".npy", ".npz"}
_OF_PEOPLE = re.compile(rb"student|e-?mail|grade|score|name|\bid\b", re.I)
_WORDS_IN_A_ROW = 8


def extra_files(
    source: Path, lesson: Lesson, released: dict[str, bytes], secrets: Iterable[str]
) -> tuple[dict[str, bytes], list[str]]:
    """The files to release beside those in `released`, and the names of those held back.

    A file goes if it is in `data/`, is named by something that goes, or is a table that cannot be
    the class's. Even then it stays if it is a copy of the lesson, or holds a solution or a secret.
    """
    waiting = [path for path in visible_files(source) if str(path) not in released]
    told = b"\n".join(released.values()).decode(errors="replace")
    phrases = {phrase for secret in secrets for phrase in _phrases(secret)}
    phrases -= _phrases(told.replace("\\n", " "))
    extra, held = {}, []
    while meant := [path for path in waiting if _is_meant(source, path, told)]:
        for path in meant:
            waiting.remove(path)
            content = (source / path).read_bytes()
            if _is_secret(path, content, lesson, phrases):
                held.append(path)
            else:
                extra[str(path)] = content
                told += content.decode(errors="replace") if path.suffix == ".py" else ""
    return extra, sorted(map(str, held + waiting))


def _is_meant(source: Path, path: PurePosixPath, told: str) -> bool:
    if path.parts[0] == "data":
        return True
    if path.suffix.lower() in _TABLES:
        with (source / path).open("rb") as table:
            if not _OF_PEOPLE.search(table.readline(1000).replace(b"\0", b"")):
                return True
    stem, name = re.escape(path.stem), re.escape(path.name)
    is_imported = rf"\bimport [\w., ]*\b{stem}\b|\bfrom [\w.]*\b{stem} import"
    is_named = rf"(?<![\w.-]){name}(?![\w-])" if path.suffix else r"(?!)"
    return bool(re.search(is_imported if path.suffix == ".py" else is_named, told))


def _is_secret(path: PurePosixPath, content: bytes, lesson: Lesson, phrases: set[str]) -> bool:
    if path.name.startswith(lesson.name) and path.suffix.lower() not in {*_TABLES, ".png", ".jpg"}:
        return True
    if path.suffix.lower() == ".zip" and is_zipfile(io.BytesIO(content)):
        names = ZipFile(io.BytesIO(content)).namelist()
        return any(name.endswith((".py", ".ipynb", ".md", ".zip")) for name in names)
    exercises = "|".join(exercise.name for exercise in lesson.exercises)
    if re.search(rf"BEGIN SOLUTION|\bdef +({exercises})\b|secret_seed".encode(), content):
        return True
    is_prose = path.suffix.lower() not in _TABLES and b"\0" not in content[:1000]
    return is_prose and not phrases.isdisjoint(_phrases(content[:5_000_000].decode("latin-1")))


def _phrases(text: str) -> set[str]:
    """Runs of words, so that a passage is known again in any markup or line width."""
    words = re.findall(r"[a-z]+", re.sub(r"<[^<>]*>|\\n", " ", text).lower())
    runs = range(len(words) - _WORDS_IN_A_ROW + 1)
    return {" ".join(words[start : start + _WORDS_IN_A_ROW]) for start in runs}
