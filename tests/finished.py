"""A finished task for a static site, with a secret wherever one could be. It is model-labelled."""

import io
import re
import zipfile

from django.utils import timezone

from bakeoff.domain.leaderboards import release
from bakeoff.domain.questions import answers
from bakeoff.domain.setup import attachments, images, parts, tasks
from bakeoff.domain.submissions import runs, uploads
from bakeoff.domain.teams import teams
from bakeoff.models import Attachment
from scoring import File
from tests.pictures import picture

GOLD = "我们 喜欢 龘龘\n今天 下雨\n" * 40
#: The gold's and the runs' words, all that is planted, and the people.
SECRET = re.compile("龘|喜欢|planted|alice|carol|example\\.org|csrf|127\\.0\\.0\\.1", re.IGNORECASE)
#: Windows keeps one of these names for itself, and takes the other two for the same.
CORPORA, PAGES = ["news", "con"], ["rules", "Rules"]
CATEGORY = "新闻/A:B"
RULES = """\
![A plot](plot.png) ![流程](<figs/流程 图.png>) ![Gone](gone.png) ![Far](https://far.invalid/a.png)

[Other rules](../Rules) [Dates](/tasks/cws/#dates) [Elsewhere](https://far.invalid/)
[No scheme](//far.invalid/)
[Nowhere](../none/) [Gold](/tasks/cws/data/test/news/gold) [Sign in](/accounts/login/)
[No such view](/tasks/cws/leaderboards/test/open/news/?runs=none) [No address](http://[)
[Hidden paper](/tasks/cws/results/blind/paper.zip) [Above](/static/%2e%2e/settings.py)
"""


def plant(cast):
    """Its phases: `test` is frozen with its gold released, `aliases` anonymous, `blind` hidden."""
    data = {"news": {"gold": "gold.txt", "categories": "few.txt"}}
    both = {"news": {"gold": "gold.txt", "categories": "kinds.txt"}, "con": {"gold": "gold.txt"}}
    categories = {"kinds.txt": f"{CATEGORY}\n" * 70 + "\n" * 10, "few.txt": "Planted\n" + "\n" * 79}
    world = cast.start(
        files={"gold.txt": GOLD, "rules.md": ""} | categories,
        tracks=[{"slug": "open", "kind": "open"}],
        corpora=[
            {"slug": "news", "training": "train.txt"},
            {"slug": "con", "training": "train.txt", "licence": "Research only."},
        ],
        phases=[
            {"slug": "aliases", "data": data, "anonymous": True},
            {"slug": "blind", "data": data, "results": "organizers"},
            {"slug": "test", "data": both},
        ],
        pages=[{"slug": slug, "title": slug, "file": "rules.md"} for slug in PAGES],
        questions=[
            {"slug": "size", "label": "Size", "choices": ["Small", "Large"], "shown": True},
            {"slug": "budget", "label": "Budget", "about": "team"},
        ],
    )
    _write(world)
    _play(world)
    organizer = world.viewer()
    for slug in ("aliases", "blind"):
        parts.save_phase(organizer, organizer.phase(slug), closes=timezone.now())
    release.freeze(organizer, organizer.phase("test"))
    release.release(organizer, organizer.phase("test"), gold_released=True)
    _send(world, world.bob, 1, name="Afterwards")
    world.work()
    return world


def _write(world):
    organizer = world.viewer()
    images.upload(organizer, [picture(), picture("流程 图.png", "gold")])
    parts.save_part(organizer, world.task.pages.first(), body=RULES)
    tasks.announce(organizer, title="It is over", body="Thank you. ![Again](plot.png)")
    news = organizer.corpus("news")
    attachments.save(organizer, Attachment(corpus=news), name="Kit", file=File("a", b"Planted"))
    attachments.save(organizer, Attachment(corpus=news), name="More", url="https://planted.org/")


def _play(world):
    teams.edit(
        world.viewer(world.alice), world.alpha, name="Alpha", affiliation="", description="By rule."
    )
    answers.store(world.alpha, {"budget": "Planted budget"})
    teams.create(world.viewer(world.carol), name="Planted team", description="Planted system")
    for phase in ("aliases", "blind"):
        _send(world, world.carol, 3, phase=phase, name="Planted run", resources="Planted data")
    runs.withdraw(world.viewer(world.alice), _send(world, world.alice, 2, name="Planted mistake"))
    _send(world, world.alice, 30, name="Earlier")
    for corpus in CORPORA:
        answers.store(_send(world, world.alice, 5, corpus=corpus), {"size": "Large"})
        _send(world, world.bob, 25, corpus=corpus)
    world.work()


def _send(world, user, errors, *, phase="test", corpus="news", name="Main", **details):
    file = File("Planted file.txt", GOLD.replace("下雨", "下 雨", errors).encode())
    board = world.board("open", corpus, phase)
    return uploads.submit(world.viewer(user), board, file, name=name, **details).run


def unpacked(name, data):
    """A file, or every file inside it, by name."""
    if not name.endswith(".zip"):
        return {name: data}
    with zipfile.ZipFile(io.BytesIO(data)) as zipped:
        inner = [unpacked(f"{name}/{each}", zipped.read(each)) for each in zipped.namelist()]
    return {name: data for files in inner for name, data in files.items()}


def leaks(files):
    """Each secret in their names and texts. A PDF has a twin in SVG."""
    texts = (
        (name, name + ("" if name.endswith((".pdf", ".png")) else data.decode()))
        for name, data in files.items()
    )
    return [(name, found[0]) for name, text in texts if (found := SECRET.search(text))]
