import itertools

import pytest

pytest.register_assert_rewrite("tests.stack.contest")

from tests.stack.contest import Contest  # noqa: E402
from tests.stack.servers import Postgres, Redis  # noqa: E402


@pytest.fixture
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture
def redis():
    with Redis() as server:
        yield server


@pytest.fixture
def new_site(request, tmp_path):
    """Makes empty sites: "embedded", or "celery" on this test's PostgreSQL and Redis."""
    numbers = itertools.count()

    def make(mode, **env):
        names = ["postgres", "redis"] if mode == "celery" else []
        servers = {name: request.getfixturevalue(name) for name in names}
        site = Contest(tmp_path / f"site{next(numbers)}", env=env, **servers)
        request.addfinalizer(site.stop)
        return site

    return make


@pytest.fixture(params=["embedded", "celery"])
def mode(request):
    return request.param
