import pytest

from knncourse.notebook.sliders import MIME_TYPE


def pytest_collectstart(collector: pytest.Collector) -> None:
    """Have nbval compare text, not HTML: pictures differ between machines."""
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/html", MIME_TYPE)
