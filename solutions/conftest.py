import pytest


def pytest_collectstart(collector: pytest.Collector) -> None:
    """Have nbval compare each output's text, not its HTML: pictures differ between machines."""
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/html",)
