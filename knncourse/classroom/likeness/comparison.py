"""Compares everyone's work on an assignment with everyone else's, and with what is published."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from knncourse.cells import Cell
from knncourse.classroom.likeness import chance, passages
from knncourse.classroom.likeness.passages import Passage
from knncourse.judge import Lesson
from knncourse.source import statements_in


@dataclass(frozen=True)
class Paper:
    """What one student or one group wrote."""

    authors: tuple[str, ...]
    """Nobody, for the course's own solution and model answers."""
    module: str
    answers: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Setting:
    """What the whole class was given, which is no sign of anything when it comes back."""

    exercises: Sequence[str]
    stubs: str
    examples: Sequence[str]
    """The code in the notebook and in the hints."""
    questions: Mapping[str, str]

    @classmethod
    def of(
        cls, lesson: Lesson, stubs: str, notebook: Sequence[Cell], questions: Mapping[str, str]
    ) -> "Setting":
        examples = [cell["source"] for cell in notebook if cell["cell_type"] == "code"]
        texts = [cell["source"] for cell in notebook if cell["cell_type"] != "code"]
        texts += [hint for exercise in lesson.exercises for hint in exercise.hints]
        examples += [code.strip() for text in texts for code in re.findall("`([^`]+)`", text)]
        return cls([exercise.name for exercise in lesson.exercises], stubs, examples, questions)


@dataclass(frozen=True)
class Match:
    name: str
    is_code: bool
    left: Passage
    right: Passage


@dataclass(frozen=True)
class Likeness:
    left: tuple[str, ...]
    right: tuple[str, ...]
    """Empty if it is the published work."""
    matches: list[Match]


def compare(setting: Setting, published: Paper, papers: Sequence[Paper]) -> list[Likeness]:
    """The least likely first. Each paper is set beside its nearest, not beside all of a ring."""
    everyone = [published, *papers]
    items = list(_items(setting, everyone))
    total = sum((item.surprise for item in items), np.zeros((len(everyone), len(everyone))))
    against_published, between_two = chance.needed(len(papers))
    solved = [item for item in items if item.is_code and item.passages[0].words]
    is_whole = [all(item.is_the_same(0, place) for item in solved) for place in range(len(total))]
    is_copy = (total[0] >= against_published) | (total[0] > 0) & is_whole
    pairs = {(place, 0) for place in np.flatnonzero(is_copy).tolist()}
    # What two papers have from the published work is not theirs from each other as well.
    between = total.copy()
    for item in items:
        is_published = is_copy & (item.surprise[0] > 0)
        between -= item.surprise * (is_published | is_published[:, None])
    between[0] = between[:, 0] = 0
    for place, row in enumerate(between):
        if row.max() >= between_two:
            pairs.add((min(place, nearest := int(row.argmax())), max(place, nearest)))
    return [
        Likeness(
            everyone[left].authors,
            everyone[right].authors,
            [
                Match(item.name, item.is_code, item.passages[left], item.passages[right])
                for item in items
                if item.surprise[left, right] or item.is_the_same(left, right)
            ],
        )
        for left, right in sorted(pairs, key=lambda pair: (-total[pair], pair))
    ]


@dataclass(frozen=True)
class _Item:
    """Everyone's go at one exercise or question."""

    name: str
    is_code: bool
    passages: list[Passage]
    surprise: np.ndarray

    def is_the_same(self, one: int, other: int) -> bool:
        phrases = self.passages[one].phrases
        return bool(phrases) and phrases == self.passages[other].phrases


def _items(setting: Setting, everyone: Sequence[Paper]) -> Iterator[_Item]:
    given_names = {getattr(node, "name", "") for node in statements_in(setting.stubs)}
    given_code = {
        p for text in (setting.stubs, *setting.examples) for p in passages.code(text).phrases
    }
    modules = [passages.functions(each.module, setting.exercises, given_names) for each in everyone]
    for name in setting.exercises:
        found = [module.get(name, Passage()) for module in modules]
        phrases = [passage.phrases for passage in found]
        yield _Item(name, True, found, chance.surprise(phrases, given_code, chance.CODE))
    for name, question in setting.questions.items():
        found = [passages.prose(each.answers.get(name, "")) for each in everyone]
        given = passages.prose(question).phrases
        phrases = [passage.phrases - given for passage in found]
        yield _Item(name, False, found, chance.surprise(phrases, given, chance.PROSE))
