import pytest

from tests.notebook.kernel import live_kernel


@pytest.fixture(scope="session")
def kernel():
    with live_kernel() as started:
        yield started
