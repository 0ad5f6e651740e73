"""What the course shows in a cell's output, stamped with the code that it speaks of."""

from dataclasses import dataclass

from IPython.display import display
from markupsafe import Markup

from knncourse.feedback.html import notice_html


def stamped(html: str, fingerprint: str) -> str:
    """JupyterLab greys out an output whose fingerprint is no longer that of the code."""
    if not fingerprint:
        return html
    return str(
        Markup('<div class="knn-stamped knn-code-{}">{}</div>').format(fingerprint, Markup(html))
    )


@dataclass(frozen=True)
class Notice:
    """A remark from the course, shown in place of a traceback."""

    words: str
    code: str = ""
    fingerprint: str = ""

    def __repr__(self) -> str:
        return f"{self.words}\n{self.code}".strip()

    def _repr_html_(self) -> str:
        return stamped(notice_html(self.words, self.code), self.fingerprint)

    def display(self) -> None:
        display(self)
