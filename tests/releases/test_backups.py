"""An earlier release's backup restores, and shows the results that it showed."""

import httpx
import pytest

from tests.releases.served import FOLDER, ServedSite, pinned_answers

#: Boards that are meant to differ from a release's, as {"1.0.0": {"task/phase/track/corpus": why}}.
#: Each must really differ, and needs a test of its own for what it shows instead.
CORRECTED_ON_PURPOSE = {
    "1.0.0": {
        "not-admitted/test/closed/news": "A team that is not admitted is not ranked.",
        **{
            f"frozen/test/{track}/{corpus}": "Post-evaluation runs are ranked by the frozen metric."
            for track in ("closed", "open")
            for corpus in ("news", "cooking")
        },
    }
}

RANK_AGAIN = "from bakeoff.domain.leaderboards import upkeep; upkeep.rank_again()"
of_release_1 = pytest.mark.parametrize(
    "release", [FOLDER / "1.0.0"], ids=["1.0.0"], indirect=True, scope="module"
)


def differences(old, new, path=""):
    """Where `new` lacks or changes something of `old`. It may have more keys, but no more rows."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            if key in new:
                yield from differences(value, new[key], f"{path}/{key}")
            else:
                yield f"{path}/{key} is gone"
    elif isinstance(old, list) and isinstance(new, list):
        if len(old) != len(new):
            yield f"{path} had {len(old)} items and has {len(new)}"
        for index, pair in enumerate(zip(old, new, strict=False)):
            yield from differences(*pair, f"{path}/{index}")
    elif old != new or isinstance(old, bool) != isinstance(new, bool):
        yield f"{path} was {old!r} and is {new!r}"


def changed_boards(site, release, people):
    """The first few differences of each board that these people see otherwise than they did."""
    changed = {}
    for slugs, queries in pinned_answers(release)["boards"].items():
        old = {query: {who: queries[query][who] for who in people} for query in queries}
        new = {query: {who: site.board(slugs, query, who) for who in people} for query in queries}
        if found := list(differences(old, new)):
            changed[slugs] = found[:5]
    return changed


def unexplained(changed, release):
    corrected = CORRECTED_ON_PURPOSE.get(release.name, {})
    return {slugs: found for slugs, found in changed.items() if slugs not in corrected}


def test_every_board_answers_as_it_did(restored, release):
    changed = changed_boards(restored, release, ["organizer", "visitor"])
    assert unexplained(changed, release) == {}
    assert set(changed) == set(CORRECTED_ON_PURPOSE.get(release.name, {}))


def test_the_built_in_tasks_follow_their_readers_language(restored):
    address = "/tasks/demo-segmentation/"
    page = restored.organizer.get(address, headers={"Accept-Language": "zh-hans"}).text
    assert "中文分词（演示）" in page and "封闭" in page and "中文书写不用空格" in page
    assert "Closed" in restored.organizer.get(address).text


def test_every_board_results_and_run_page_opens(restored, release):
    pages = pinned_answers(release)["pages"]
    statuses = {page: restored.organizer.get(page).status_code for page in pages}
    assert {page: status for page, status in statuses.items() if status != 200} == {}


def test_a_frozen_overall_ranking_has_the_frozen_scores_and_every_corpus(restored, release):
    views = pinned_answers(release)["boards"]["frozen/test/closed/news"]
    old = views["runs=primary"]["organizer"]["json"]
    new = restored.organizer.get("/api/v1/tasks/frozen/overall/test/closed/main").json()
    assert {row["team"]: row["corpora"] for row in new["rows"] if row["role"] == "run"} == {
        row["team"]: {"news": row["metrics"][old["metric"]], "cooking": None}
        for row in old["rows"]
        if row["role"] == "run"
    }


@of_release_1
def test_the_corrected_boards_lose_only_what_was_wrong(restored, release):
    def rows(answer):
        return {row.get("team", row["role"]): row["metrics"] for row in answer["json"]["rows"]}

    old = pinned_answers(release)["boards"]
    for slugs in CORRECTED_ON_PURPOSE[release.name]:
        for query, answers in old[slugs].items():
            now, then = restored.board(slugs, query), answers["organizer"]
            if slugs.startswith("not-admitted"):
                assert rows(now) == {k: v for k, v in rows(then).items() if k != "Perceptron"}
            elif "post-evaluation" in query:
                assert (rows(now), now["json"]["metric"]) == (rows(then), "f")
            else:
                assert list(differences(then, now)) == []


@of_release_1
def test_what_release_1_stored_can_be_undone(restored):
    restored.python("""
        from django.db import transaction
        from bakeoff import access
        from bakeoff.domain import accounts
        from bakeoff.domain.setup import corrections
        from bakeoff.domain.teams import grants, teams
        from bakeoff.domain.setup.bundles import exporting, sources
        from bakeoff.models import Entry, Event

        def open_task(slug):
            return access.task(accounts.named("demo-organizer"), slug)

        transaction.atomic().__enter__()  # It is never committed: other tests read this site.
        viewer = open_task("moderated")
        barred = viewer.task.teams.get(name="Perceptron")
        teams.decide(viewer, barred, status="approved", barred_from=[])
        assert viewer.runs().get(standing="disqualified").name == "backward-matching"
        assert viewer.runs().exclude(moved_from=None).get().moved_from.slug == "closed"

        viewer = open_task("closed")
        assert Entry.objects.filter(team__task=viewer.task, noted_at__isnull=False).count() == 2
        team = viewer.task.teams.get(name="Hidden Markov")
        grants.take_back(viewer, team, team.grants.get().pk)
        assert list(team.entries.values_list("extra_runs", "extended_until")) == [(0, None)]

        for slug in ("new-options", "new-training"):
            viewer = open_task(slug)
            waiting = exporting.bundle(viewer.task)
            with transaction.atomic():
                corrections.discard(viewer)
                assert exporting.bundle(open_task(slug).task) == waiting
                transaction.set_rollback(True)
            corrections.switch(viewer)
            assert exporting.bundle(open_task(slug).task) != waiting
        assert open_task("new-options").task.main.options["stem"] is True
        assert not Event.objects.filter(note__contains="StoredFile").exists()

        bundle = sources.from_archive(exporting.bundle(open_task("released").task))
        (phase,) = bundle.task.phases
        assert phase.results == "organizers" and phase.anonymous and bundle.released_gold

        official = open_task("frozen").runs().filter(entry__team__name="Renamed After Freeze").get()
        assert (official.entry.team_name, official.entry.official) == ("Longest Match", official)
        assert official.metric.name == "f"
    """)


@of_release_1
def test_boards_open_after_an_upgrade_without_their_plug_in(release, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import sys; sys.modules['scoring.kinds.segmentation'] = None"
    )
    with ServedSite(tmp_path / "site", env={"PYTHONPATH": str(tmp_path)}) as site:
        site.command("restore", release / "backup.zip")
        site.start_web()
        board = f"{site.url}/tasks/frozen/leaderboards/test/closed/news/"
        for page in (site.url, board, f"{site.url}/tasks/frozen/results/test/"):
            assert httpx.get(page, trust_env=False, timeout=60).status_code == 200
        assert ">oov_recall<" in httpx.get(board, trust_env=False, timeout=60).text
        site.web.stop()
        site.start_web(env={"PYTHONPATH": ""})
        assert ">OOV recall<" in httpx.get(board, trust_env=False, timeout=60).text


def test_ranking_again_from_the_stored_scores_changes_no_board(restored, release):
    restored.python(RANK_AGAIN)
    restored.wait_until_idle()
    assert unexplained(changed_boards(restored, release, ["organizer"]), release) == {}


@pytest.mark.parametrize(
    ("new", "found"),
    [
        ({"rows": [{"rank": 1, "note": ""}], "more": 1}, []),
        ({"rows": [{}]}, ["/rows/0/rank is gone"]),
        ({"rows": [{"rank": 2}]}, ["/rows/0/rank was 1 and is 2"]),
        ({"rows": [{"rank": True}]}, ["/rows/0/rank was 1 and is True"]),
        ({"rows": [{"rank": 1}, {"rank": 2}]}, ["/rows had 1 items and has 2"]),
        ({"rows": None}, ["/rows was [{'rank': 1}] and is None"]),
    ],
)
def test_only_new_keys_pass_for_no_difference(new, found):
    assert list(differences({"rows": [{"rank": 1}]}, new)) == found
