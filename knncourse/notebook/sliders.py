"""Interactive figures.

One output serves three readers: the course's JupyterLab extension, which calls `move`; any other
editor, through ipywidgets; and a reader with no kernel, who gets a still picture.
"""

import json
import time
import uuid
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets
from IPython.core.formatters import format_display_data
from IPython.display import JSON, display
from markupsafe import Markup

from knncourse.notebook import obstacles, session
from knncourse.notebook.notices import Notice
from knncourse.notebook.time_limit import TimeUp, time_limit

MIME_TYPE = "application/vnd.knncourse.sliders+json"
SPARE_SECONDS = 4
"""A drawing may take this much processor time, beyond a few times what the first one took."""


@dataclass
class Slider:
    values: Callable[[], Iterable[Any]]
    chosen: str | None
    options: dict[str, Any]
    """The values, by their labels."""

    def renew(self) -> None:
        """Ask for the values again. If the chosen one has gone, go to the last."""
        options: dict[str, Any] = {}
        for value in self.values():
            options[repr(value) if _label(value) in options else _label(value)] = value
        if not options:
            raise ValueError("A slider needs at least one value.")
        self.options, labels = options, list(options)
        if self.chosen not in options:
            self.chosen = labels[0 if self.chosen is None else -1]


def slider(values: Iterable[Any] | Callable[[], Iterable[Any]], start: Any = None) -> Slider:
    """A slider for `explore`. If its values depend on your code, give a function for them."""
    fixed = [] if callable(values) else list(values)
    start = None if start is None else _label(start)
    return Slider(values if callable(values) else lambda: fixed, start, {})


def explore(draw: Callable[..., object], **sliders: Slider) -> None:
    """Show `draw(name=value, ...)`, and draw it again whenever a slider moves."""
    figure = _Figure(draw, sliders)
    _figures[figure.identity] = figure
    display(figure.output() | _widget(figure), raw=True)


def move(request: str) -> JSON:
    """A figure's new output, given its identity and its sliders' labels as JSON.

    With no labels, nothing is drawn. The output is empty if this kernel did not make the figure.
    """
    identity, labels = json.loads(request)
    if not (figure := _figures.get(identity)):
        return JSON({})
    if labels:
        figure.move(labels)
    return JSON(figure.output())


class _Figure:
    def __init__(self, draw: Callable[..., object], sliders: Mapping[str, Slider]) -> None:
        self.identity, self.draw, self.sliders = uuid.uuid4().hex, draw, sliders
        self.code = session.current.cell.code if session.current else ""
        started = time.process_time()
        self.shown = self._drawing()
        self.seconds = SPARE_SECONDS + 3 * (time.process_time() - started)

    def move(self, labels: Mapping[str, str]) -> None:
        for name, label in labels.items():
            self.sliders[name].chosen = label
        try:
            if session.current:
                session.current.refresh()
            with time_limit(self.seconds):
                self.shown = self._drawing()
        except (Exception, TimeUp, KeyboardInterrupt, SystemExit) as error:
            self.shown = self._excuse(error)  # There is no cell to show a traceback in.

    def html(self) -> Markup:
        data, _ = format_display_data(self.shown)
        if "text/html" in data:
            return Markup(data["text/html"])
        if "image/png" in data:
            return Markup('<img src="data:image/png;base64,{}">').format(data["image/png"])
        return Markup("<pre>{}</pre>").format("" if self.shown is None else data["text/plain"])

    def output(self) -> dict[str, Any]:
        settings = ", ".join(f"{name} = {each.chosen}" for name, each in self.sliders.items())
        caption = Markup('<p class="knn-still">A still picture, with {}.</p>').format(settings)
        controls = [
            {"name": name, "labels": list(each.options), "chosen": each.chosen}
            for name, each in self.sliders.items()
        ]
        return {
            MIME_TYPE: {"identity": self.identity, "sliders": controls},
            "text/html": str(caption + self.html()),
            "text/plain": f"Sliders: {settings}\n{self.shown!r}",
        }

    def _drawing(self) -> object:
        for each in self.sliders.values():
            each.renew()
        values = {name: each.options[str(each.chosen)] for name, each in self.sliders.items()}
        return self.draw(**values)

    def _excuse(self, error: BaseException) -> Notice:
        if not session.current:
            return Notice("This could not be drawn.", repr(error))
        where = obstacles.students_part(session.current.workspace, error)
        if isinstance(error, TimeUp | KeyboardInterrupt):
            words = "This was still running, so it was stopped. Is there an endless loop?"
            return Notice(words, where.rpartition("\n")[0])
        obstacle = session.current.explain(error, self.code)
        return obstacle.notice if obstacle else Notice("This could not be drawn.", where)


_figures: dict[str, _Figure] = {}


def _label(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def _widget(figure: _Figure) -> dict[str, Any]:
    """The picture is a part of the widget, so it still follows the sliders after a reload."""
    picture = widgets.HTML(figure.html())
    controls = {name: widgets.IntSlider(readout=False) for name in figure.sliders}

    def show() -> None:
        for name, each in figure.sliders.items():
            labels, control = list(each.options), controls[name]
            control.unobserve(redraw, "value")
            control.max, control.description = len(labels) - 1, f"{name} = {each.chosen}"
            control.value = labels.index(each.chosen) if each.chosen in labels else control.max
            control.observe(redraw, "value")
        picture.value = figure.html()

    def redraw(_: object) -> None:
        picture.value = f'<div style="opacity: 0.4">{figure.html()}</div>'
        sliders = figure.sliders.items()
        figure.move({name: list(each.options)[controls[name].value] for name, each in sliders})
        show()

    for control in controls.values():
        control.continuous_update, control.style.description_width = False, "9em"
        control.observe(redraw, "value")
    show()
    bundle = widgets.VBox([*controls.values(), picture])._repr_mimebundle_()
    return {kind: data for kind, data in bundle.items() if kind != "text/plain"}
