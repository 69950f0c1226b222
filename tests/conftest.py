import gc
import os
from contextlib import nullcontext
from copy import deepcopy
from pathlib import Path
from unittest import mock

import pytest
from django.utils import translation
from hypothesis import settings

# Tests run side by side, and spend much of their time collecting Django's small objects.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
gc.set_threshold(50_000)

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail the run if any test is skipped")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--no-skips") and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(autouse=True)
def english_afterwards():
    """A request leaves its language active in the thread, where later tests would meet it."""
    yield
    translation.deactivate()


@pytest.fixture(scope="session")
def real_data():
    """The folder of real corpora, which cannot be shipped with the project."""
    folder = os.environ.get("BAKEOFF_TEST_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("BAKEOFF_TEST_DATA does not name the folder of real corpora")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def slot():
    from django.db import connection

    from bakeoff.jobs import timers
    from bakeoff.jobs.slot import Slot

    def meanwhile(*renewal):
        """Its thread cannot see into a test's transaction, and would give a slow job up as lost."""
        return nullcontext() if connection.in_atomic_block else timers.meanwhile(*renewal)

    slot = Slot()
    with mock.patch("bakeoff.jobs.slot.meanwhile", meanwhile):
        yield slot
    slot.process.stop()


@pytest.fixture
def cast(db, slot):
    """The people, before any task. `cast.start(...)` makes one with settings of your choice."""
    from tests.world import World

    return World(slot)


@pytest.fixture(scope="session")
def first_world():
    """The rows of the first `world`. Inserting copies takes a tenth of the time of making them."""
    return {}


@pytest.fixture
def world(db, slot, first_world):
    """A published segmentation task with one open-ended public phase, and two teams."""
    from django.apps import apps
    from django.db import transaction

    from tests.world import World

    if not first_world:
        first_world["world"] = World(slot).start()
        models = [*apps.all_models["bakeoff"].values(), *apps.all_models["account"].values()]
        first_world["rows"] = {model: list(model.objects.values()) for model in models}
    else:
        with transaction.atomic():
            for model, rows in first_world["rows"].items():
                model.objects.bulk_create(model(**row) for row in rows)
    return deepcopy(first_world["world"], {id(slot): slot})
