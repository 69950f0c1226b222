"""Scorers that misbehave or change, and runs that come all at once."""

import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from tests.stack.servers import wait_for

ORGANIZER = """
from bakeoff import access
from bakeoff.domain import accounts
from bakeoff.domain.setup import corrections
from bakeoff.domain.leaderboards import release
from bakeoff.domain.writes import locked
from scoring import File
viewer = access.task(accounts.named("organizer"), "trial")
"""
REASONS = {"crash": "crashed", "raise": "crashed", "hang": "time allowed"}
if sys.platform == "linux":  # Nothing else enforces the limit on memory.
    REASONS["hoard"] = "out of memory"


def test_a_scorer_that_crashes_hangs_or_hoards_fails_that_run_alone(new_site, mode):
    limits = {"BAKEOFF_SCORING_SECONDS": "4", "BAKEOFF_SCORING_MEMORY_MB": "400"}
    site = new_site(mode, **limits).seed(teams=2, runs_total=len(REASONS)).start()
    bad = {act: site.upload(10, act=act) for act in REASONS}

    expected = {site.upload(70, team=1): 0.7}
    site.assert_scored_once(expected)
    assert site.read(bad["hang"])["state"] != "failed"

    for act, run in bad.items():
        found = site.finished(run)
        assert found["state"] == "failed"
        assert REASONS[act] in found["error"]
        assert "a word of the gold" not in str(found)
    expected |= {site.upload(right): right / 100 for right in range(len(REASONS))}
    site.assert_scored_once(expected)
    assert site.send(99).status_code == 429


def test_quotas_are_exact_when_uploads_come_at_once(new_site, mode):
    site = new_site(mode).seed(runs_total=5).start()

    with ThreadPoolExecutor(30) as pool:
        distinct = pool.map(lambda n: (n, site.send(n, team=n % 2)), range(40))
        same = pool.map(lambda _: site.upload(99, team=2), range(8))
        answers, (twin,) = dict(distinct), set(same)

    outcomes = Counter((n % 2, answer.status_code) for n, answer in answers.items())
    assert outcomes == {(0, 202): 5, (1, 202): 5, (0, 429): 15, (1, 429): 15}
    accepted = {each.json()["id"]: n / 100 for n, each in answers.items() if each.is_success}
    site.assert_scored_once(accepted | {twin: 0.99})


def test_a_mass_rescore_does_not_hold_up_a_fresh_upload(new_site, mode):
    site = new_site(mode).seed().start()
    slow = site.folder / "slow"
    expected = {site.upload(n, act="dawdle", gate=slow): n / 100 for n in range(40)}
    site.assert_scored_once(expected)
    slow.touch()
    site.python(
        ORGANIZER
        + "test_sets = corrections.unfrozen(viewer.task)\n"
        + "drafts = corrections.redraft(test_sets, gold=File('gold', b'corrected'))\n"
        + "with locked(viewer.task.pk): corrections.start(viewer.task, drafts)"
    )

    assert site.finished(site.upload(70, team=1), team=1)["metrics"] == {"score": 0.7}

    left = "SELECT count(*) FROM bakeoff_evaluation WHERE state <> 'scored'"
    assert site.query(left)[0][0] > 20
    slow.unlink()
    wait_for(lambda: site.query(left) == [(0,)], "the rescore to finish")


def test_a_new_scorer_rescores_the_boards_that_are_not_frozen(new_site, mode):
    site = new_site(mode).seed().start()
    gate = site.gate()
    gate.open()
    old, frozen = site.upload(80, **gate.orders), site.upload(60, phase="past")
    assert [site.finished(run)["state"] for run in (old, frozen)] == ["scored", "scored"]
    site.python(ORGANIZER + "release.freeze(viewer, viewer.phase('past'))")
    official = site.board("past")["rows"]
    site.scorer.stop()
    site.web.stop()
    gate = site.gate()

    site.start({"TRIAL_VERSION": "2"})
    gate.reached(2)
    during = site.upload(40, team=1)
    wait_for(lambda: "attempt postponed" in site.scorer.output, "the run to meet the new scorer")
    assert site.scores() == {old: 0.8}
    gate.open()

    wait_for(lambda: site.board()["signature"].endswith("version:2"), "the board to switch")
    assert site.scores() == {old: 0.4, during: 0.2}
    assert site.board("past")["rows"] == official
    assert site.scores("past") == {frozen: 0.6}
    assert site.finished(site.upload(50, phase="past"))["metrics"] == {"score": 0.25}
    assert site.board("past", "post-evaluation")["signature"].endswith("version:2")
    assert site.board("past")["signature"].endswith("version:1")
    assert site.query("SELECT id FROM bakeoff_submission WHERE charged_to_id IS NULL") == []
