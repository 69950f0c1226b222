import pytest

from bakeoff.domain.leaderboards import reading
from bakeoff.domain.setup import corrections, parts, subtasks, tasks, test_sets
from bakeoff.domain.setup.bundles import exporting, importing, sources, spec
from bakeoff.errors import Conflict, Invalid
from bakeoff.models import Corpus, Subtask, Task
from scoring import File, InputError
from tests.api.calls import Caller, answer
from tests.domain import patterned
from tests.domain.patterned import REFERENCES, SUMMARIES
from tests.web.tabs import Tab, signed_in, words
from tests.world import GOOD, POOR

MANAGE = "/tasks/cws/manage/"


@pytest.fixture
def campaign(cast):
    world = patterned.start(cast)
    world.submit(world.alice, GOOD)
    world.submit(world.alice, SUMMARIES, corpus="wire")
    return world


def shown(world, corpus):
    world.work()
    document = reading.leaderboard(world.viewer(), world.board(corpus=corpus))
    run = next(row for row in document["rows"] if row["role"] == "run")
    return document["metric"], round(run["metrics"][document["metric"]], 3)


def set_options(world, **options):
    parts.save_corpus(world.viewer(), world.viewer().corpus("wire"), options=options)


def set_scoring(world, slug, metric, **options):
    viewer, settings = world.viewer(), {"metric": metric, "significance": "bootstrap"}
    subtasks.set_scoring(viewer, viewer.subtask(slug), options=options, **settings)


def test_each_corpus_is_scored_by_its_subtask_and_its_own_options(campaign):
    assert shown(campaign, "news") == ("f", 0.727)
    assert shown(campaign, "wire") == ("rouge1_f", 1.0)
    described = answer(Caller().get("tasks/cws"))
    assert (described["kind"], described["metric"]) == ("segmentation", "f")
    assert [each["name"] for each in described["subtasks"]] == ["Words", "Summaries"]
    assert described["corpora"][2].items() >= {"subtask": "gist", "options": {"stem": True}}.items()


def test_a_new_metric_reranks_its_own_subtask_alone(campaign):
    set_scoring(campaign, "words", "recall")
    assert not campaign.board(corpus="wire").lags
    assert [shown(campaign, each)[0] for each in ("news", "wire")] == ["recall", "rouge1_f"]


def test_a_corpus_keeps_its_options_when_its_subtasks_change(campaign):
    set_scoring(campaign, "gist", "rouge1_recall", max_words=2)
    campaign.work()
    corrections.switch(campaign.viewer())
    assert shown(campaign, "wire") == ("rouge1_recall", 0.4)
    with pytest.raises(InputError, match="max_words"):
        set_options(campaign, max_words="none")


def test_a_corpuss_options_wait_for_the_switch_and_can_be_discarded(campaign):
    set_options(campaign)
    assert shown(campaign, "wire") == ("rouge1_f", 1.0)
    assert "Options of Summaries · Wirestem=True → –" in words(
        signed_in(campaign.organizer).get(f"{MANAGE}correction/")
    )
    corrections.discard(campaign.viewer())
    assert campaign.viewer().corpus("wire").intended.options == {"stem": True}
    for _repeat in range(2):
        set_options(campaign)
    assert campaign.logged()[-2:] == ["discarded", "edited"]
    campaign.work()
    corrections.switch(campaign.viewer())
    assert shown(campaign, "wire") == ("rouge1_f", 0.6)
    assert not campaign.viewer().corpus("wire").has_proposal


def test_options_that_change_while_others_are_checked_are_not_lost(campaign, monkeypatch):
    redraft = corrections.redraft

    def overtaken(*args, **kwargs):
        drafted = redraft(*args, **kwargs)
        monkeypatch.undo()
        set_options(campaign, max_words=3)
        return drafted

    monkeypatch.setattr(corrections, "redraft", overtaken)
    with pytest.raises(Conflict):
        set_scoring(campaign, "gist", "rouge1_f", tokenizer="unicode")
    assert campaign.viewer().subtask("gist").proposed_scoring is None


def test_a_frozen_board_keeps_its_subtasks_name_and_its_scores(campaign):
    campaign.freeze()
    viewer = campaign.viewer()
    subtasks.save_subtask(viewer, viewer.subtask("gist"), name="Renamed")
    set_options(campaign)
    assert shown(campaign, "wire") == ("rouge1_f", 1.0)
    page = words(signed_in(campaign.bob).get(campaign.board().get_absolute_url()))
    assert "Subtask WordsSummaries" in page and "Renamed" not in page


def test_a_subtask_is_added_filled_and_deleted_in_forms(world):
    client = signed_in(world.organizer)
    for address in ("/", "/tasks/cws/", "/tasks/cws/upload/", world.board().get_absolute_url()):
        assert "subtask" not in words(signed_in(world.alice).get(address)).lower()
    adding = Tab(client, f"{MANAGE}setup/subtasks/new/")
    for _click in range(2):
        adding.send(name="Gist", slug="gist", kind="summarization")
    gist = world.task.subtasks.exclude(slug="main").get()
    Tab(client, f"{MANAGE}scoring/gist/").send(metric="rougeL_f")
    form = Tab(client, f"{MANAGE}setup/corpora/new/")
    typed = {"name": "Wire", "slug": "wire", "subtask": gist.pk}
    assert "is not an option here" in words(form.send(**typed, options="stemming=yes"))
    form.send(**typed, options="stem = yes\r\nmax_words=9")
    wire = world.viewer().corpus("wire")
    assert (wire.subtask.ranking_metric, wire.overall) == ("rougeL_f", True)
    assert wire.options == {"stem": True, "max_words": 9}
    logged = world.logged()
    Tab(client, f"{MANAGE}setup/corpora/{wire.pk}/").send()
    assert world.logged() == logged
    with pytest.raises(Invalid, match="has corpora"):
        parts.delete(world.viewer(), gist)
    parts.delete(world.viewer(), wire)
    parts.delete(world.viewer(), gist)
    with pytest.raises(Invalid, match="needs a subtask"):
        parts.delete(world.viewer(), world.task.main)


def test_a_corpus_changes_its_subtask_only_while_it_has_no_data(campaign):
    viewer = campaign.viewer()
    with pytest.raises(Invalid, match="stays in its subtask"):
        parts.save_corpus(viewer, viewer.corpus("news"), subtask=viewer.subtask("gist"))
    new = parts.save_corpus(viewer, Corpus(), slug="new", name="New")
    parts.save_corpus(viewer, new, subtask=viewer.subtask("gist"))
    gold = File("gold.txt", REFERENCES.encode())
    added = test_sets.add_or_correct(viewer, campaign.phase, new, gold=gold)
    assert added.version.signature.startswith("summarization|")


def test_an_export_keeps_subtasks_options_and_patterns(campaign):
    first = exporting.bundle(campaign.task)
    copy = importing.import_task(campaign.organizer, sources.from_archive(first), slug="copy").task
    Task.objects.filter(slug="cws").update(slug="old")
    Task.objects.filter(pk=copy.pk).update(slug="cws")
    assert exporting.bundle(campaign.task).data == first.data
    described = sources.from_archive(first).task
    assert (described.format, described.kind, len(described.subtasks)) == (2, None, 2)
    tasks.delete(campaign.viewer())
    assert not Subtask.objects.filter(task=copy.pk).exists()


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("corpora: []", "“kind”, or “subtasks”"),
        ("corpora: []\nkind: k\nsubtasks: [{slug: a, kind: k}]", "no “kind” of its own"),
        ("corpora: []\nsubtasks: [{slug: a, kind: k}, {slug: a, kind: k}]", "used twice"),
        ("corpora: [{slug: c}]\nsubtasks: [{slug: a, kind: k}, {slug: b, kind: k}]", "a, b"),
        ("corpora: [{slug: c, subtask: b}]\nkind: k", "one of: main"),
    ],
)
def test_a_task_file_says_how_each_corpus_is_scored(settings, cause):
    with pytest.raises(Invalid, match=cause):
        spec.parse(f"slug: s\ntitle: T\ntracks: []\nphases: []\n{settings}\n")


def test_a_supplied_baseline_takes_the_row_and_can_be_taken_away(cast):
    data = {"news": {"gold": "gold.txt", "baseline": "base.txt"}}
    world = cast.start({"data": data, "gold_released": True}, {"base.txt": POOR})
    world.submit(world.alice, GOOD)

    def baseline():
        world.work()
        rows = reading.leaderboard(world.viewer(), world.board())["rows"]
        return next(row["metrics"]["recall"] for row in rows if row["role"] == "baseline")

    assert baseline() == pytest.approx(1 / 5)
    assert "supplied" in world.board().rubric.methods["baseline"]
    assert world.viewer(world.alice).sees_gold(world.board().test_set)
    exported = sources.from_archive(exporting.bundle(world.task))
    assert exported.read(exported.task.phases[0].data["news"].baseline).data == POOR.encode()
    assert not exported.task.phases[0].gold_released
    where = world.viewer(), world.phase, world.board().corpus
    with pytest.raises(InputError, match=r"short\.txt"):
        test_sets.add_or_correct(*where, topline=File("short.txt", "我们".encode()))
    Tab(signed_in(world.organizer), f"{MANAGE}data/test/news/").send(without=["baseline"])
    assert baseline() == pytest.approx(1 / 5)
    corrections.switch(world.viewer())
    assert baseline() == pytest.approx(4 / 5)
