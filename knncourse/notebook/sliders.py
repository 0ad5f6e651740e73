"""Interactive figures."""

import traceback
from collections.abc import Callable, Iterable
from typing import Any

import ipywidgets as widgets
from IPython.display import display

from knncourse.notebook import session
from knncourse.notebook.notices import Notice


def slider(values: Iterable[Any], start: Any = None) -> widgets.SelectionSlider:
    """A slider over some values, for `explore`."""
    options = [
        (f"{value:g}" if isinstance(value, float) else str(value), value) for value in values
    ]
    return widgets.SelectionSlider(
        options=options,
        value=options[0][1] if start is None else start,
        continuous_update=False,
        layout={"width": "24em"},
    )


def explore(draw: Callable[..., object], **sliders: widgets.SelectionSlider) -> None:
    """Show `draw(name=value, ...)`, and draw it again whenever a slider moves."""

    def drawing() -> object:
        return draw(**{name: control.value for name, control in sliders.items()})

    def redraw(_: object) -> None:
        try:
            if session.current:
                session.current.refresh()
            shown.update(drawing())
        except Exception as error:  # A widget's callback has no cell to show its traceback in.
            explained = session.current and session.current.explain(error)
            text = "".join(traceback.format_exception(error, limit=-2))
            shown.update(explained[1] if explained else Notice("This could not be drawn.", text))

    first = drawing()
    panel = widgets.VBox([_with_buttons(name, control) for name, control in sliders.items()])
    display({**panel._repr_mimebundle_(), "text/plain": f"Sliders: {', '.join(sliders)}"}, raw=True)
    # The picture is an ordinary output, not part of the widget, so it is saved with the notebook.
    shown = display(first, display_id=True)
    for control in sliders.values():
        control.observe(redraw, "index")


def _with_buttons(name: str, control: widgets.SelectionSlider) -> widgets.HBox:
    def button(icon: str, tooltip: str, step: int) -> widgets.Button:
        def move(_: object) -> None:
            control.index = min(max(control.index + step, 0), len(control.options) - 1)

        made = widgets.Button(icon=icon, tooltip=f"{tooltip} {name}", layout={"width": "3em"})
        made.on_click(move)
        return made

    control.description = name
    return widgets.HBox(
        [control, button("chevron-left", "Previous", -1), button("chevron-right", "Next", 1)]
    )
