"""Small scoring programs, and a task that one of them scores."""

import pytest

from bakeoff.domain.setup.bundles import importing, sources, spec
from bakeoff.domain.teams import teams
from scoring import File
from scoring.programs import sandbox, trees

needs_sandbox = pytest.mark.skipif(bool(sandbox.problem()), reason="bubblewrap does not work here")

ITEMS = 100
GOLD = "yes\nno\n" * (ITEMS // 2)

#: A run whose first line is an order gets that done, in place of that line being scored.
ACCURACY = """
import sys, time
gold, run = (open(path).read().split("\\n")[:-1] for path in sys.argv[1:3])
print("the first answer is", gold[0], file=sys.stderr)
if run[0].startswith("sleep"):
    time.sleep(float(run[0].split()[1]))
if len(gold) != len(run):
    open("/app/output/message.txt", "w").write(f"Expected {len(gold)} lines.")
    sys.exit(1)
right = sum(ours == theirs for ours, theirs in zip(gold, run))
print(f"accuracy: {right / len(gold):.4f}")
print(f"right: {right}")
"""
COMMAND = "command: python3 $program/score.py $gold $run\n"
METADATA = COMMAND + "metrics: [{name: accuracy}]\nitems: lines\n"


def program(source=ACCURACY, metadata=METADATA, **others):
    """As a zip. `requirements_txt="numpy"` adds a file."""
    texts = {"score.py": source, "metadata.yaml": metadata}
    texts |= {name.replace("_", "."): text for name, text in others.items()}
    return File("scorer.zip", trees.pack({name: text.encode() for name, text in texts.items()}))


def answers(wrong):
    """A run whose last few answers are wrong."""
    return "".join(GOLD.splitlines(keepends=True)[: ITEMS - wrong]) + "maybe\n" * wrong


def bundle(scorer=None, phase=None, data=None, files=None):
    """A task with the slugs of `World`'s, which this program scores."""
    given = {"news": {"gold": "gold.txt"} | (data or {})}
    described = {
        "format": 2,
        "slug": "cws",
        "title": "Yes or no",
        "subtasks": [{"slug": "main", "kind": "program", "program": "scorer.zip"}],
        "tracks": [{"slug": "closed", "kind": "closed"}, {"slug": "open", "kind": "open"}],
        "corpora": [{"slug": "news", "name": "News"}],
        "phases": [{"slug": "test", "data": given} | (phase or {})],
    }
    texts = {"gold.txt": GOLD} | (files or {})
    held = {name: File(name, text.encode()) for name, text in texts.items()}
    held["scorer.zip"] = scorer or program()
    return sources.Bundle(spec.TaskSpec.model_validate(described), held.__getitem__)


def start(world, *args, **kwargs):
    """Like `World.start`, with the arguments of `bundle`."""
    world.slug = importing.import_task(world.organizer, bundle(*args, **kwargs)).task.slug
    world.alpha = teams.create(world.viewer(world.alice), name="Alpha")
    world.beta = teams.create(world.viewer(world.bob), name="Beta")
    world.work()
    return world
