import pytest

from tests.remote.client import serving


@pytest.fixture
def api(show):
    """A real server on a free port of 127.0.0.1, and a client for it."""
    with serving(show) as api:
        yield api
