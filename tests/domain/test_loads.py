import csv
import io
import tarfile
import threading
import zipfile
from datetime import UTC, datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given
from hypothesis import strategies as st

from bakeoff import text
from bakeoff.domain import leases
from bakeoff.domain.evaluation import evaluations
from bakeoff.domain.loads import checking, loads, outlook
from bakeoff.domain.loads.layout import Layout
from bakeoff.domain.loads.plan import Plan
from bakeoff.domain.questions import answers
from bakeoff.domain.setup import corrections, tasks
from bakeoff.domain.submissions import primaries, quotas, runs
from bakeoff.domain.teams import teams
from bakeoff.errors import Conflict, Forbidden, Invalid
from bakeoff.jobs import downloads, loading
from bakeoff.models import Answer, Load, Question, StoredFile, Submission, Task
from scoring import File
from tests.api.calls import zipped
from tests.loads import check_all, checked, faults, loaded
from tests.world import GOLD, GOOD, PERFECT, POOR, variant

PAST = {"Gamma/closed/news.txt": GOOD, "Delta/open/news.txt": POOR}
TWO_CORPORA = {
    "corpora": [{"slug": "news"}, {"slug": "web", "pattern": "*.www.*"}],
    "phase": {"data": {"news": {"gold": "gold.txt"}, "web": {"gold": "gold.txt"}}},
}


def names(world):
    return sorted(world.task.teams.values_list("name", flat=True))


def placed(world):
    found = world.viewer().runs()
    return sorted((x.team.name, x.board.track.slug, x.board.corpus.slug, x.system) for x in found)


def ask(world):
    Question.objects.create(
        task=world.task, slug="student", label="Students?", about="team", kind="yes-no"
    )
    Question.objects.create(task=world.task, slug="size", label="Model size", about="run")


def all_runs(world):
    return b"".join(downloads.task_runs(world.viewer()))


def index(data):
    table = zipfile.ZipFile(io.BytesIO(data)).read("runs.csv").decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(table, newline="")))


def test_nothing_is_made_before_it_is_confirmed_and_then_neither_deadline_nor_quota_binds(cast):
    world = cast.start(phase={"runs_total": 1})
    world.close()
    load = checked(world, PAST | {"Gamma/closed/news.2.txt": PERFECT})
    assert (load.state, load.archive, names(world), placed(world)) == (
        "ready",
        None,
        ["Alpha", "Beta"],
        [],
    )
    loads.carry_out(world.viewer(), load.pk)
    assert len(world.ranked(runs="all")) == 2 and len(world.ranked("open")) == 1
    run = world.viewer().runs().get(entry__team__name="Delta")
    assert run.team.is_approved and not run.team.memberships.exists()
    assert quotas.of(run.entry, run.received_at).left == 1
    assert world.task.events.first().note == "Teams: 2. Runs: 3."


def test_paths_say_whose_run_it_is_and_for_which_board(cast):
    boards = list(cast.start(**TWO_CORPORA).viewer().boards())
    for archive, paths in {
        "plain.zip": {
            "A/news.txt": "A||open/news",
            "A/big/x.www.txt": "A|big/x.www|open/web",
            "B/closed/news/run1.txt": "B|run1|closed/news",
            "B/run2.news.txt.gz": "B|run2|open/news",
            "B/news_test_result_C_a.utf8": "B|test_result_C_a|closed/news",
        },
        "wrapped.zip": {"2017/all/A/news.txt": "2017|all/A|open/news"},
        "folders.zip": {"2017/A/news.txt": "A||open/news", "2017/B/news.txt": "B||open/news"},
        "flat.zip": {
            "our-runs/A.news.txt": "A||open/news",
            "our-runs/news_GPT-3.5": "GPT-3.5||open/news",
        },
        "by-corpus.zip": {
            "closed/news/A.txt": "A||closed/news",
            "closed/web/A.txt": "A||closed/web",
        },
        "One.tar.gz": {"One/news.txt": "One||open/news", "One/web.txt": "One||open/web"},
        "late.zip": {"A/news.txt": "A||open/news"},
    }.items():
        layout = Layout(boards, archive, list(paths), track="open")
        for path, expected in paths.items():
            board = "/".join(layout.board_of(path, {}).slugs[2:])
            assert f"{layout.team_of(path)}|{layout.system_of(path)}|{board}" == expected


def test_a_teams_own_archive_stands_for_its_folder(cast):
    world = cast.start(**TWO_CORPORA)
    inner = zipped({"news.txt": GOOD, "web.txt": POOR, "README": "Ours."})
    load = loaded(
        world, {"Gamma.zip": inner, "Delta/news.zip": zipped({"a.txt": POOR})}, track="open"
    )
    assert placed(world) == [
        ("Delta", "open", "news", "Delta"),
        ("Gamma", "open", "news", "Gamma"),
        ("Gamma", "open", "web", "Gamma"),
    ]
    assert Plan.model_validate(load.plan).notes[0].endswith(": Gamma/README")


def test_the_table_gives_what_folders_cannot(world):
    ask(world)
    table = (
        "Team name;Institution;File;Track;Primary;Received;Students?;size;Shoe size\r\n"
        "北大;Peking;pku;closed;;;YES;;\r\n"
        ";;pku/first.txt;;x;2017-06-01 12:00;;7B;44\r\n"
        "delta;Delft;;open;;;;;\r\n"
        "Absent;;;;;;no;;\r\n"
    )
    texts = {"pku/first.txt": POOR, "pku/second.txt": GOOD, "Delta/out.txt": GOOD}
    load = loaded(
        world, {f"x/{k}": v for k, v in (texts | {"runs.csv": table.encode("utf-16")}).items()}
    )
    assert names(world) == ["Absent", "Alpha", "Beta", "delta", "北大"]
    assert Plan.model_validate(load.plan).notes == [
        "x/runs.csv: these columns are not used: Shoe size."
    ]
    first = world.viewer().runs().get(name="first")
    assert world.ranked() == [first.pk] and len(world.ranked("open")) == 1
    assert first.received_at == datetime(2017, 6, 1, 12, tzinfo=UTC)
    assert (first.team.affiliation, answers.of(first.team), answers.of(first)) == (
        "Peking",
        {"student": "yes"},
        {"size": "7B"},
    )


def test_answers_to_a_question_that_changed_hands_after_the_check_are_dropped(world):
    ask(world)
    load = checked(world, PAST | {"runs.csv": "team,student,size\nGamma,yes,7B\n"})
    Question.objects.filter(slug="size").update(about="team")
    loads.carry_out(world.viewer(), load.pk)
    assert list(Answer.objects.values_list("question__slug", "run")) == [("student", None)]


def test_every_fault_is_named_and_nothing_is_made_unless_they_are_skipped(world):
    ask(world)
    table = """file,team,track,primary,received,student,affiliation
        gone.txt,,,,,,
        C/a.txt,,secret,,,,
        D/a.txt,,open,yes,,,
        D/b.txt,,open,yes,,,
        E/a.txt,,open,,1/2/2017,,
        F/a.txt,,open,,,perhaps,
        G/a.txt,,open,,,,Here
        ,G,,,,,There
        ,,open,,,,
    """
    texts = dict.fromkeys([f"{team}/a.txt" for team in "BCDEFG"], GOOD)
    load = checked(world, texts | {"D/b.txt": POOR, "H/open/news.txt": "不对\n", "runs.csv": table})
    found = dict(each.split(": ", 1) for each in outlook.of(load).faults)
    expected = {
        "runs.csv, Line 2": "no file or folder “gone.txt”",
        "runs.csv, Line 10": "Fill in",
        "B/a.txt": "which track",
        "C/a.txt": "closed, open",
        "D/b.txt": "Mark only one",
        "E/a.txt": "not a time",
        "F": "yes, no",
        "G": "both “There” and “Here”",
        "H/open/news.txt": "不对",
    }
    assert found.keys() == expected.keys()
    for place, words in expected.items():
        assert words in found[place]
    with pytest.raises(Invalid, match="Nothing was loaded"):
        loads.carry_out(world.viewer(), load.pk)
    assert names(world) == ["Alpha", "Beta"]
    loads.carry_out(world.viewer(), load.pk, skip_faults=True)
    assert placed(world) == [("D", "open", "news", "a")] and names(world) == ["Alpha", "Beta", "D"]


def test_an_archive_that_cannot_be_read_says_why(world):
    linked = io.BytesIO()
    with tarfile.open(fileobj=linked, mode="w") as archive:
        link = tarfile.TarInfo("A/news.txt")
        link.type, link.linkname = tarfile.SYMTYPE, "elsewhere.txt"
        archive.addfile(link)
    for sent, words in [
        (GOOD.encode(), "not an archive"),
        (zipped(PAST)[:-30], "damaged"),
        (linked.getvalue(), "is a link"),
        (dict.fromkeys(map(str, range(5001)), ""), "limit of 5000"),
        (PAST | {"runs.csv": "who,what\nGamma,x\n"}, "runs.csv: The table needs a header"),
        (PAST | {"teams.csv": "team,team name\na,b\n"}, "mean the same"),
    ]:
        load = checked(world, sent)
        assert load.state == "failed" and words in load.error
        with pytest.raises(Conflict):
            loads.carry_out(world.viewer(), load.pk)


def test_loading_twice_doubles_nothing_even_after_a_renaming_and_a_move(world):
    rival, first = checked(world, PAST), loaded(world, PAST)
    run = world.viewer().runs().get(entry__team__name="Gamma")
    teams.edit(world.viewer(), run.team, name="Gamma Lab")
    runs.move(world.viewer(), run, track=world.board("open").track)
    before = placed(world), names(world), world.logged()
    assert outlook.of(rival).present == 2
    for load in (first, rival, checked(world, PAST)):
        loads.carry_out(world.viewer(), load.pk)
    assert (placed(world), names(world), world.logged()) == before


def test_undoing_leaves_things_as_they_were(world):
    ask(world)
    own = world.submit(world.alice, POOR)
    files = StoredFile.objects.count()
    table = "team,primary,affiliation,size\nalpha,yes,Elsewhere,7B\n"
    load = loaded(world, PAST | {"alpha/closed/news.txt": GOOD, "runs.csv": table})
    assert own.pk not in world.ranked() and world.task.teams.get(name="Alpha").affiliation == ""
    for _twice in range(2):
        loads.undo(world.viewer(), load.pk)
    assert (world.ranked(), names(world)) == ([own.pk], ["Alpha", "Beta"])
    assert StoredFile.objects.count() == files and world.logged().count("load-undone") == 1
    with pytest.raises(Conflict):
        loads.carry_out(world.viewer(), load.pk)
    assert loaded(world, PAST).runs.count() == 2


def test_a_load_can_be_undone_while_a_worker_scores_one_of_its_runs(world, monkeypatch):
    own, load = world.submit(world.alice, POOR), checked(world, PAST)
    loads.carry_out(world.viewer(), load.pk)
    finish, stored = evaluations.finish, []

    def undone_first(*scored):
        loads.undo(world.viewer(), load.pk)
        stored.append(finish(*scored))

    monkeypatch.setattr(evaluations, "finish", undone_first)
    assert (world.ranked(), names(world)) == ([own.pk], ["Alpha", "Beta"])
    assert stored == [False]


def test_a_load_leaves_a_teams_own_pick(world):
    own = world.submit(world.alice, POOR)
    primaries.choose(world.viewer(world.alice), own)
    loaded(world, {"Alpha/closed/news.txt": GOOD, "runs.csv": "team,primary\nAlpha,yes\n"})
    assert world.ranked() == [own.pk]


def test_undoing_keeps_a_team_for_as_long_as_it_has_members_or_runs(world):
    first, second = loaded(world, PAST), loaded(world, {"Delta/open/news.txt": PERFECT})
    teams.add_member(world.viewer(), world.task.teams.get(name="Gamma"), world.carol)
    loads.undo(world.viewer(), first.pk)
    assert names(world) == ["Alpha", "Beta", "Delta", "Gamma"]
    loads.undo(world.viewer(), second.pk)
    assert names(world) == ["Alpha", "Beta", "Gamma"]
    tasks.delete(world.viewer())
    assert not Task.objects.exists()


def test_a_freeze_stops_loading_and_undoing(world):
    done, waiting = loaded(world, PAST), checked(world, {"Late/open/news.txt": GOOD})
    world.freeze()
    with pytest.raises(Forbidden, match="frozen"):
        loads.undo(world.viewer(), done.pk)
    assert "frozen" in outlook.of(waiting).faults[0]
    loads.carry_out(world.viewer(), waiting.pk, skip_faults=True)
    assert len(placed(world)) == 2 and "Late" not in names(world)
    assert faults(world, PAST) == []


def test_a_barred_team_gets_no_run(world):
    teams.decide(world.viewer(), world.alpha, status="approved", barred_from=[world.board().corpus])
    assert "barred" in faults(world, {"Alpha/open/news.txt": GOOD})[0]


def test_runs_loaded_during_a_correction_are_scored_on_both_versions(world):
    early = checked(world, {"Early/open/news.txt": GOOD})
    world.submit(world.alice, POOR)
    world.correct(GOOD)
    run = loaded(world, {"Gamma/closed/news.txt": GOOD}).runs.get()
    assert run.evaluations.filter(state="scored").count() == 2
    corrections.switch(world.viewer())
    assert world.fresh(run).evaluation.metrics["f"] == 1
    assert "has changed since it was checked" in outlook.of(early).faults[0]


def test_a_check_that_lost_its_claim_or_was_discarded_stores_nothing(world):
    load = loads.begin(world.viewer(), file=File("past.zip", zipped(PAST)))
    stopping = threading.Event()
    stopping.set()
    assert loading.check(load.pk, stopping) and loads.next_up() == [load.pk]
    claimed = leases.claim(loads.unchecked(), load.pk)
    found = checking.check(claimed, [File(name, run.encode()) for name, run in PAST.items()])
    loads.discard(world.viewer(), load.pk)
    files = StoredFile.objects.count()
    loads.finish_check(claimed, *found)
    check_all()
    assert not Load.objects.exists() and StoredFile.objects.count() == files


def test_the_lock_is_held_for_as_many_queries_however_many_runs_there_are(world):
    counts = []
    for count in (2, 12):
        load = checked(world, {f"T{count}-{n}/open/news.txt": variant(n) for n in range(count)})
        with CaptureQueriesContext(connection) as queries:
            loads.carry_out(world.viewer(), load.pk)
        counts.append(len(queries))
    assert counts[1] <= counts[0] + 2  # A later load also reads the earlier one's teams.


def test_the_zip_of_all_runs_loads_back_as_it_is(world):
    ask(world)
    teams.edit(
        world.viewer(),
        world.alpha,
        name="=Alpha; -1",
        description="One.\n- Two",
        answers={"student": "y"},
    )
    first = world.submit(world.alice, GOOD, name="@first", answers={"size": "+7B"})
    world.submit(world.alice, PERFECT, name="second")
    primaries.choose(world.viewer(world.alice), first)
    runs.withdraw(
        world.viewer(world.alice), world.submit(world.alice, POOR, "open", resources="A list")
    )
    runs.disqualify(world.viewer(), world.submit(world.bob, GOLD), reason="It is the gold.")
    world.freeze()
    world.submit(world.bob, GOOD)
    data = all_runs(world)
    before = index(data)
    assert [row["standing"] for row in before] == [
        "counted",
        "counted",
        "withdrawn",
        "disqualified",
        "post-evaluation",
    ]
    assert b"alice" not in b"".join(
        map(zipfile.ZipFile(io.BytesIO(data)).read, ["teams.csv", "runs.csv"])
    )
    again = outlook.of(checked(world, data))
    assert (again.is_empty, again.faults, again.present) == (True, [], 4)

    world.start(slug="copy", phase={"slug": "past"})
    world.task.teams.all().delete()
    ask(world)
    assert "“test” has no board here" in faults(world, data)[0]
    assert Plan.model_validate(loaded(world, data, phase="past").plan).notes[1:] == []
    own = {"run": "", "file": "", "phase": ""}
    assert [row | own for row in index(all_runs(world))] == [row | own for row in before[:4]]
    team = world.task.teams.get(name="=Alpha; -1")
    assert (team.description, answers.of(team)) == ("One.\n- Two", {"student": "yes"})


@given(st.text('=+-@＝;\t\n" a北'))
def test_text_comes_back_from_a_spreadsheet_as_it_was(typed):
    assert text.revived(text.inert(typed)) == typed


def test_a_folder_or_a_zip_on_the_server_is_read_like_an_upload(world, tmp_path):
    for name, run in PAST.items():
        (tmp_path / "past" / name).parent.mkdir(parents=True)
        (tmp_path / "past" / name).write_text(run)
    (tmp_path / "past.zip").write_bytes(zipped(PAST))
    for name in ("past", "past.zip"):
        load = loads.check_here(world.viewer(), tmp_path / name)
        assert [x["path"] for x in load.plan["runs"]] == sorted(PAST)
    loads.carry_out(world.viewer(), load.pk)
    assert Submission.objects.count() == 2
