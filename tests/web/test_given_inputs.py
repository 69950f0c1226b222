"""The input as the organizer gave it goes out only if it is safe, or on their word."""

import gzip
import io
import json
import zipfile

import pytest
from django.test import Client
from hypothesis import given
from hypothesis import strategies as st

from bakeoff.children.given import holds_only
from bakeoff.domain.leaderboards import release
from bakeoff.domain.setup import checklist, corrections, given_inputs, test_sets
from bakeoff.domain.setup.bundles import exporting, importing, sources
from bakeoff.models import Version
from scoring import File
from tests.api.calls import Caller, answer
from tests.web.tabs import Tab, signed_in, words
from tests.world import GOLD, GOOD, POOR

CLEAN = GOLD.replace(" ", "")
WINDOWS = CLEAN.replace("\n", "\r\n")
FORM = "/tasks/cws/manage/data/test/news/as-given/"
RECORDS = b'{"id": "1", "text": "A cat."}\n{"id": "2", "text": "A dog."}\n'


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data)
    return buffer.getvalue()


def start(cast, text, **data):
    data = {"gold": "gold.txt", "input": "input.txt"} | data
    return cast.start({"data": {"news": data}}, {"input.txt": text})


def handed_out():
    """What a visitor gets, which the page and the API agree on."""
    response = Client().get("/tasks/cws/data/test/news/input-as-given")
    listed = answer(Caller().get("tasks/cws"))["given_inputs"]
    is_given = response.status_code == 200
    assert bool(listed) == ("input-as-given" in Client().get("/tasks/cws/").text) == is_given
    through_api = Caller().get("tasks/cws/phases/test/corpora/news/input-as-given")
    assert through_api.status_code == response.status_code
    return response.content.decode() if is_given else None


def correct(world, **texts):
    sent = {role: File(f"{role}.txt", text.encode()) for role, text in texts.items()}
    test_sets.add_or_correct(world.viewer(), world.phase, world.board().corpus, **sent)
    world.work()


PLAIN = {
    "windows": (WINDOWS.encode("utf-16"), CLEAN.encode()),
    "gzip": (gzip.compress(WINDOWS.encode(), mtime=0), CLEAN.encode()),
    "zip": (zipped({"in/": "", "in/a.txt": CLEAN}), CLEAN.encode()),
    "lines": (b"A cat.\r\nA dog. \r\n", RECORDS),
    "records": (b'{"doc":"A cat.","n":1}\n{"doc":"A dog.","n":2}', RECORDS),
}
DOUBTFUL = {
    "spaces": (GOLD.encode(), CLEAN.encode()),
    "word a line": (GOLD.replace(" ", "\n").encode(), CLEAN.encode()),
    "junk": (zipped({"a.txt": CLEAN, ".ipynb_checkpoints/gold.txt": GOLD}), CLEAN.encode()),
    "inner junk": (gzip.compress(zipped({"a.txt": CLEAN, "._gold": GOLD})), CLEAN.encode()),
    "column": (b"A cat.\tyes\nA dog.\tno\n", RECORDS),
    "field twice": (RECORDS.replace(b'"text"', b'"text": "gold", "text"'), RECORDS),
    "gold as a name": (b'{"yes": "A cat."}\n{"no": "A dog."}\n', RECORDS),
    "another order": (b"A dog.\nA cat.\n", RECORDS),
    "one line more": (b"A cat.\nA dog.\nyes no\n", RECORDS),
}


@pytest.mark.parametrize("case", PLAIN | DOUBTFUL)
def test_only_a_file_that_tells_nothing_more_is_plain(case):
    data, clean = (PLAIN | DOUBTFUL)[case]
    assert holds_only(File("input", data), clean) == (case in PLAIN)


@given(st.lists(st.tuples(st.text("abc", min_size=1), st.text("xyz", min_size=1)), min_size=1))
def test_a_field_of_gold_is_never_plain(items):
    def lines(records):
        return "".join(json.dumps(each) + "\n" for each in records).encode()

    clean = lines({"id": str(n), "text": text} for n, (text, _gold) in enumerate(items))
    assert holds_only(File("in", lines({"src": text} for text, _gold in items)), clean)
    assert not holds_only(File("in", lines({"src": a, "label": b} for a, b in items)), clean)


def test_a_plain_file_is_offered_until_it_is_withheld(cast):
    world = start(cast, WINDOWS)
    assert handed_out() == WINDOWS
    assert Client().get("/tasks/cws/data/test/news/input").content.decode() == CLEAN
    Tab(signed_in(world.organizer), FORM).send(offered=False)
    assert handed_out() is None
    bundle = sources.from_archive(exporting.bundle(world.task))
    assert bundle.task.phases[0].data["news"].input_as_given is False


def test_a_doubtful_file_needs_a_decision_and_so_does_its_correction(cast):
    world = start(cast, GOOD)
    world.submit(world.alice, GOOD)
    tab, stale = (Tab(signed_in(world.organizer), FORM) for _each in range(2))
    assert handed_out() is None and "may hold more" in words(tab.response)
    correct(world, gold=GOLD.replace("北京", "北 京"))
    tab.send(offered=True)
    assert "took effect once" in words(tab.send(offered=True))
    corrections.switch(world.viewer())
    assert handed_out() == GOOD and world.logged().count("released") == 1
    assert any("may hold more" in each for each in checklist.warnings(world.task))
    correct(world, input=POOR)
    assert handed_out() == GOOD
    corrections.switch(world.viewer())
    assert "Nothing was done" in words(stale.send(offered=True))
    assert handed_out() is None


def test_the_task_file_opts_in_and_its_import_warns(cast):
    world = start(cast, GOOD, input_as_given=True)
    assert handed_out() == GOOD
    bundle = sources.from_archive(exporting.bundle(world.task))
    notes = importing.import_task(world.organizer, bundle, slug="next").notes
    assert any("offers its input as given" in each for each in notes)


def test_the_gold_file_itself_waits_for_its_release_even_when_frozen(cast):
    world = start(cast, GOLD)
    world.freeze()
    given_inputs.decide(world.viewer(), world.board().test_set, offered=True)
    assert handed_out() is None
    release.release(world.viewer(), world.phase, gold_released=True)
    assert handed_out() == GOLD


def test_an_older_sites_file_stays_private_when_it_is_checked_again(cast):
    world = start(cast, WINDOWS)
    names = ("offers_input", "input_is_plain")
    Version.objects.update(**{name: Version._meta.get_field(name).default for name in names})
    correct(world, gold=GOOD)
    assert world.board().test_set.version.number == 2 and handed_out() is None
