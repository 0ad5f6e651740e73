"""What a figure or a table becomes in a notebook."""

from __future__ import annotations

import base64
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Drawn half as large again as it is shown, to stay sharp on dense screens.
DRAWN_DPI, SHOWN_DPI = 135, 90


@dataclass(frozen=True)
class Picture:
    png: bytes
    alt: str
    """What the picture shows, for a reader who cannot see it."""
    width: int

    @classmethod
    def of(cls, figure: Figure, alt: str) -> Picture:
        png = io.BytesIO()
        figure.savefig(png, format="png", dpi=DRAWN_DPI, metadata={"Software": None})
        return cls(png.getvalue(), alt, round(figure.get_figwidth() * SHOWN_DPI))

    def __repr__(self) -> str:
        return f"<Picture: {self.alt}>"

    def __html__(self) -> str:
        # HTML rather than image/png, for which JupyterLab has no alternative text.
        source = "data:image/png;base64," + base64.b64encode(self.png).decode()
        return (
            f'<img src="{source}" alt="{escape(self.alt)}" width="{self.width}" '
            'style="max-width: 100%; height: auto">'
        )

    _repr_html_ = __html__


class Table:
    """Rows under a header. Floats are shown in the given format."""

    def __init__(
        self, header: Sequence[object], rows: Iterable[Iterable[object]], floats: str = ".2f"
    ) -> None:
        self.rows = [
            [format(cell, floats) if isinstance(cell, float) else str(cell) for cell in row]
            for row in ([str(title) for title in header], *rows)
        ]

    def __repr__(self) -> str:
        return "\n".join(" | ".join(row) for row in self.rows)

    def _repr_html_(self) -> str:
        def line(row: list[str], tag: str) -> str:
            return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row) + "</tr>"

        body = "".join(line(row, "td") for row in self.rows[1:])
        return f"<table><thead>{line(self.rows[0], 'th')}</thead><tbody>{body}</tbody></table>"
