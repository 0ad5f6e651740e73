from collections import Counter
from collections.abc import Iterator
from string import ascii_lowercase
from typing import Any

from numpy.random import Generator

from knncourse.checks.inputs import examples
from knncourse.judge import Case, Exercise, Malformed, Mistake, Part, Wrong, behaves_like
from knncourse.judge.display import show


def runs(text: str, stride: int = 1) -> Counter[str]:
    return Counter(text[start : start + 3] for start in range(0, len(text) - 2, stride))


def right(text: str) -> Counter[str]:
    return runs(f" {text.lower()} ")


def by_searching(text: str) -> dict[str, int]:
    return {run: f" {text.lower()} ".count(run) for run in right(text)}


def verify(case: Case, value: Any) -> None:
    expected = dict(right(**case))
    if not isinstance(value, dict):
        raise Malformed("The result should be a dict, from each trigram to its count.", expected)
    for run in value:
        if run not in expected:
            raise Wrong(f"`{show(run)}` is not one of this text's trigrams.", expected)
    for run, count in expected.items():
        if not isinstance(got := value.get(run, 0), int | float) or got != count:
            raise Wrong(f"The count of `{run!r}` should be {count}, not {show(got)}.", expected)


def words(rng: Generator) -> Iterator[Case]:
    for length in range(4, 14):
        yield {"text": "".join(rng.choice(list(ascii_lowercase), length, replace=False))}


def repetitive(rng: Generator) -> Iterator[Case]:
    for case in words(rng):
        yield {"text": case["text"][:3] * 2 + case["text"][-1] * 5}


def capitalised(rng: Generator) -> Iterator[Case]:
    return ({"text": case["text"][:2].upper() + case["text"][2:]} for case in words(rng))


ODD = ("a", "", "la paz", "o'hare 2", " x  y ", "são tomé", "straße")

EXERCISE = Exercise(
    name="trigrams",
    verify=verify,
    parts=(
        Part("the worked example", 1, examples({"text": "Banana"})),
        Part("words in lower case", 2, words, gate=True),
        Part("trigrams that occur more than once", 1, repetitive),
        Part("capital letters", 1, capitalised),
        Part("spaces, signs and very short texts", 1, examples(*({"text": t} for t in ODD))),
    ),
    mistakes=(
        Mistake(
            "overlapping repeats are missed",
            "`str.count` goes on from the end of each match, so it finds `ana` only once in "
            "`banana`. Add 1 to a trigram's count each time that you cut it out.",
            behaves_like(by_searching, on=repetitive),
            example="t = f' {text.lower()} '\n"
            "return {t[i : i + 3]: t.count(t[i : i + 3]) for i in range(len(t) - 2)}",
        ),
    ),
    hints=(
        "`text[i : i + 3]` is the trigram that starts at `i`. In a text of 8 characters, what is "
        "the last `i` that still gives three?",
        'Make the padded text first: `" " + text.lower() + " "`. Its trigrams start at each `i` '
        "in `range(len(padded) - 2)`.",
        "`Counter` counts whatever you give it: `Counter(padded[i : i + 3] for i in ...)`.",
    ),
    explanation=(
        "A window of three characters slides along the padded text, one step at a time, and "
        "`Counter` tallies what it sees. With the two spaces, a text has as many trigrams as it "
        "has characters, one centred on each."
    ),
)
