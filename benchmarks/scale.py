"""How the work of an import, a page and a task file grows with its size."""

import json
import tempfile
import tracemalloc
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks._site import header, row
from tests.stack.servers import Site

#: Each has three test sets, and so six boards.
CORPORA = (10, 100)
ALIAS_LEVELS = (6, 12)


def run(data: Path) -> None:
    print(
        "Counts, on SQLite. A third of the boards are frozen, a third closed and a third blind.\n"
        "The team has a grant on every board, and a run on every other."
    )
    small, large = (_in_a_site(f"measure({corpora})") for corpora in CORPORA)
    header("Work", *(f"{3 * count} test sets, {6 * count} boards" for count in CORPORA), "Ratio")
    for name, count in small.items():
        row(name, f"{count:,}", f"{large[name]:,}", f"{large[name] / count:.1f}×")
    header("Aliases as a key", "File", "Peak memory until it is refused")
    for levels in ALIAS_LEVELS:
        size, peak = _in_a_site(f"refuse({levels})")
        row(f"{levels} levels of 9", f"{size} bytes", f"{peak / 1024:,.0f} KiB")


def _in_a_site(call: str) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        return json.loads(Site(folder).python(f"from benchmarks import scale; scale.{call}"))


def measure(corpora: int) -> None:
    """Runs in a process that has the site open."""
    from bakeoff.domain.setup import checklist
    from bakeoff.jobs.slot import Slot
    from tests import scale
    from tests.world import World

    slot = Slot()
    world = World(slot)
    with scale.queries() as counted:
        scale.load(world, corpora)
    found = {
        "Import, queries": counted.count,
        "Import, values sent with them": counted.values,
        "Checklist, function calls": scale.calls(partial(checklist.warnings, world.task)),
    }
    scale.play(world)
    slot.process.stop()
    pages = scale.page_queries(world, world.alice)
    print(json.dumps(found | {f"{name}, queries": count for name, count in pages.items()}))


def refuse(levels: int) -> None:
    """Runs in a process that has the site open."""
    from bakeoff.domain.setup.bundles import spec
    from bakeoff.errors import Invalid
    from tests.domain.test_aliases import nest

    with suppress(Invalid):
        spec.parse("")  # Loads the translations.
    text = f"? {nest(levels)}\n: x"
    tracemalloc.start()
    with suppress(Invalid):
        spec.parse(text)
    print(json.dumps([len(text), tracemalloc.get_traced_memory()[1]]))
