from contextlib import nullcontext

import pytest

from tests.releases.served import RELEASES, ServedSite
from tests.stack.servers import Postgres


@pytest.fixture(scope="module", params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    """The folder of a pinned release."""
    return request.param


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def database(request):
    """What a site takes as `postgres`: a server, or None."""
    with Postgres() if request.param == "postgresql" else nullcontext() as server:
        yield server


@pytest.fixture(scope="module")
def restored(release, database, tmp_path_factory):
    """The release's backup, migrated, served and idle. Read its rows with `query` or `python`."""
    with ServedSite(tmp_path_factory.mktemp("restored"), postgres=database) as site:
        site.command("restore", release / "backup.zip")
        yield site.serve()
