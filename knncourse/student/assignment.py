"""`assignment.json`, which marks a folder that an instructor released and says what is in it."""

import json
import re
from base64 import b64decode, b64encode
from dataclasses import asdict, dataclass, field
from functools import cached_property, lru_cache

from knncourse import __version__
from knncourse.course import built_in, with_own_exercises
from knncourse.errors import CourseError
from knncourse.judge import Course, Lesson
from knncourse.merge.records import Record, as_records
from knncourse.own.answer_key import Description
from knncourse.own.public import PublicExercise

ASSIGNMENT_FILE = "assignment.json"
FORMAT = 2
"""Format 1 has only `format`, `version` and `assignment`, and is read with the rest empty."""


@dataclass(frozen=True)
class Assignment:
    name: str
    version: str = __version__
    """Of the course that released it."""
    released: str = ""
    """When it last changed, in UTC."""
    points: dict[str, float] = field(default_factory=dict)
    given: dict[str, Record] = field(default_factory=dict)
    earlier: list[str] = field(default_factory=list)
    """The digests of the notebook's cells in earlier releases."""
    edited: dict[str, str] = field(default_factory=dict)
    """The modules that the instructor changed, as they were released."""
    exercises: list[PublicExercise] = field(default_factory=list)

    @cached_property
    def course(self) -> Course:
        return with_own_exercises({self.name: [each.exercise for each in self.exercises]})

    @property
    def lesson(self) -> Lesson:
        return self.course.lesson(self.name)

    def as_text(self) -> str:
        fields = asdict(self)
        for exercise in fields["exercises"]:
            exercise["table"] = b64encode(exercise["table"]).decode()
        # Release 0.1.0 looks at no version, but it does quote the name of a lesson that it lacks.
        advice = f"(needs knncourse {self.version} or newer: yours is too old, so upgrade it)"
        marker = {"format": FORMAT, "assignment": f"{fields.pop('name')} {advice}"}
        return json.dumps(marker | fields, indent=0)


@lru_cache(maxsize=16)
def parse_assignment(content: bytes) -> Assignment:
    """Raises `CourseError` if it is damaged, or if the installed course is too old for it."""
    try:
        stored = json.loads(content)
        name, version = stored["assignment"].split()[0], stored.get("version", "0")
        is_known = any(lesson.name == name for lesson in built_in().lessons)
        if stored.get("format", 1) > FORMAT or is_newer(version) or not is_known:
            needed = version if is_newer(version) else "a newer one"
            raise CourseError(
                f"Your knncourse is too old for the assignment {name}: you have {__version__}, and "
                f"it needs {needed}. Upgrade as your instructor says. Your work is safe."
            )
        return Assignment(
            name=name,
            version=version,
            released=str(stored.get("released", "")),
            points={name: float(each) for name, each in stored.get("points", {}).items()},
            given=as_records(stored.get("given")),
            earlier=list(map(str, stored.get("earlier", ()))),
            edited={file: str(text) for file, text in stored.get("edited", {}).items()},
            exercises=[
                PublicExercise(
                    Description(**each["description"]), each["caveat"], b64decode(each["table"])
                )
                for each in stored.get("exercises", ())
            ],
        )
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise CourseError(
            f"{ASSIGNMENT_FILE} is damaged. Mend it with `knncourse update ZIP`, giving the "
            "assignment's zip."
        ) from None


def is_newer(version: str) -> bool:
    """Than the installed course. Releases that differ only in their third number work together."""
    theirs, ours = ([*map(int, re.findall(r"\d+", each)[:2])] for each in (version, __version__))
    return theirs > ours
