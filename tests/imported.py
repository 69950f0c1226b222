"""Ratings for the runs of a `World`, and the way to import them."""

from bakeoff.domain.leaderboards.imported import tables
from scoring import File

SCORES = "tasks/cws/phases/test/corpora/news/scores"


def per_run(ratings, name="rating"):
    """`ratings` are by run, or by "baseline" or "topline"."""
    rows = (f"{getattr(run, 'pk', run)},{value}\n" for run, value in ratings.items())
    return f"run,{name}\n" + "".join(rows)


def per_item(levels, name="rating", items=80):
    """Each run's ratings scatter around its level, which is their mean, in a way of their own."""
    rows = (
        f"{getattr(run, 'pk', run)},{item + 1},{level + (item + 3 * at) % 8 - 3.5}\n"
        for at, (run, level) in enumerate(levels.items())
        for item in range(items)
    )
    return f"run,item,{name}\n" + "".join(rows)


def take(world, text, *, corpus="news", phase="test", **choices):
    """Import a table, and let the boards be ranked. Returns the warnings."""
    viewer, file = world.viewer(), File("ratings.csv", text.encode())
    warnings = tables.take(viewer, viewer.test_set(phase, corpus), file, **choices)
    world.work()
    return warnings
