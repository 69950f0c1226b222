"""Sends archives of many teams' runs to a `World`."""

import threading

from bakeoff.domain.loads import loads, outlook
from bakeoff.jobs import loading
from scoring import File
from tests.api.calls import zipped


def check_all():
    """Do what a worker would."""
    loading.drain(threading.Event())


def checked(world, texts, name="past.zip", **choices):
    data = texts if isinstance(texts, bytes) else zipped(texts)
    load = loads.begin(world.viewer(), file=File(name, data), **choices)
    check_all()
    return world.viewer().load(load.pk)


def faults(world, texts, **choices):
    return outlook.of(checked(world, texts, **choices)).faults


def loaded(world, texts, **choices):
    """Its runs are scored and ranked."""
    load = loads.carry_out(world.viewer(), checked(world, texts, **choices).pk)
    world.work()
    return load
