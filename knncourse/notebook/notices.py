"""A remark from the course, shown in place of a traceback."""

from dataclasses import dataclass

from IPython.display import display

from knncourse.feedback.html import notice_html


@dataclass(frozen=True)
class Notice:
    words: str
    code: str = ""

    def __repr__(self) -> str:
        return f"{self.words}\n{self.code}".strip()

    def _repr_html_(self) -> str:
        return notice_html(self.words, self.code)

    def display(self) -> None:
        display(self)
