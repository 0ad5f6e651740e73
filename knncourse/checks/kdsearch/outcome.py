"""Says and draws where a search went astray."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from knncourse.geometry.nodes import name_of
from knncourse.geometry.searches import Outcome
from knncourse.judge import Case, Wrong

if TYPE_CHECKING:
    from knncourse.figures.picture import Picture


def judged_by(require: Callable[[Case, Any], None]) -> Callable[[Case, Any], None]:
    """Makes a `verify` from a test of the answer alone, and adds where the search went astray."""

    def verify(case: Case, value: Any) -> None:
        outcome = Outcome(case, value)
        try:
            require(case, outcome.answer)
        except Wrong as wrong:
            if outcome.skipped in (None, 1):
                raise
            branch = name_of(outcome.skipped or 1)
            astray = f"The search never entered `{branch}`, where point {outcome.missed} is."
            raise type(wrong)(f"{wrong.reason} {astray}", wrong.expected) from None

    return verify


def draw(case: Case, value: Any) -> Picture | None:
    from knncourse.figures.kdsearch import wrong_search

    outcome = Outcome(case, value)
    is_drawable = case["points"].shape[1] == 2 and len(case["points"]) <= 31
    is_about_points = outcome.missed is not None or "radius" in case
    return wrong_search(outcome) if is_drawable and is_about_points and outcome.visited else None
