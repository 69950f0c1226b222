"""Claims, leases and attempts, with the clock moved by hand."""

from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.utils import timezone

from bakeoff import queue
from bakeoff.children.runs import Scores
from bakeoff.domain import files, leases
from bakeoff.domain.evaluation import evaluations, workers
from bakeoff.domain.leaderboards import claims, computing, upkeep
from bakeoff.errors import Unavailable
from bakeoff.jobs import work
from bakeoff.models import Board, Evaluation, Ranking, Vector, Worker
from scoring import prepare
from tests.stack.servers import wait_for
from tests.world import GOLD, GOOD, POOR, claim_next, variant


@pytest.fixture(scope="module")
def scores():
    result = prepare("segmentation", GOLD.splitlines()).score(POOR.splitlines())
    return Scores(result.metrics, result.statistics, result.replicates)


def let_time_pass():
    Evaluation.objects.update(held_until=timezone.now() - timedelta(seconds=1))


def test_a_claimed_run_cannot_be_claimed_until_its_lease_runs_out(world):
    run = world.upload(world.alice, GOOD)
    first = claim_next()
    assert first.submission == run
    assert claim_next() is None

    let_time_pass()
    second = claim_next()

    assert (second.pk, second.attempts) == (first.pk, 2)
    assert not leases.renew(first)


def test_renewing_keeps_a_claim(world):
    world.upload(world.alice, GOOD)
    claimed = claim_next()
    let_time_pass()

    assert leases.renew(claimed)
    assert claim_next() is None


def test_an_attempt_that_lost_its_claim_changes_nothing(world, scores):
    run = world.upload(world.alice, GOOD)
    stale = claim_next()
    let_time_pass()
    claim_next()
    before = Evaluation.objects.values().get(submission=run)

    evaluations.finish(stale, scores)
    evaluations.fail(stale, "late", final=True)
    evaluations.postpone(stale, "late", "")
    evaluations.hand_back(stale)

    assert Evaluation.objects.values().get(submission=run) == before
    assert world.fresh(run).charged_to is not None


def test_a_job_that_is_handed_back_is_free_within_the_same_millisecond(world):
    world.upload(world.alice, GOOD)
    job = claim_next()
    for _ in range(300):
        leases.hand_back(job)
        job = leases.claim(Evaluation.objects.all(), job.pk)
        assert job is not None


def test_finishing_twice_stores_once(world, scores):
    world.upload(world.alice, POOR)
    claimed = claim_next()
    evaluations.finish(claimed, scores)
    once = (Vector.objects.count(), world.board().revision)

    evaluations.finish(claimed, scores)

    assert (Vector.objects.count(), world.board().revision) == once


def test_a_run_that_kills_three_workers_fails_and_frees_its_quota(cast):
    world = cast.start(phase={"runs_total": 1})
    run = world.upload(world.alice, GOOD)
    for _ in range(leases.ATTEMPTS):
        assert claim_next()
        let_time_pass()

    assert claim_next() is None

    assert world.fresh(run).state == "failed"
    assert "worker stopped" in world.fresh(run).evaluation.error
    assert world.submit(world.alice, GOOD).state == "scored"


def test_a_failed_attempt_pauses_and_then_waits_behind_fresh_runs(world):
    first = world.upload(world.alice, GOOD)
    evaluations.fail(claim_next(), "once")
    assert claim_next() is None
    second = world.upload(world.bob, GOOD)
    let_time_pass()

    places = [evaluations.place_in_queue(world.fresh(run).evaluation) for run in (second, first)]

    assert places == [1, 2]
    assert [claim_next().submission for _ in range(2)] == [second, first]


def test_an_organizer_can_retry_a_failed_run(world):
    run = world.upload(world.alice, GOOD)
    evaluations.fail(claim_next(), "bad luck", final=True)

    evaluations.retry(world.viewer(), run.evaluation.pk)
    world.work()

    evaluation = world.fresh(run).evaluation
    assert (evaluation.metrics["recall"], evaluation.error) == (pytest.approx(0.8), "")


def test_an_outage_costs_no_attempts_until_the_run_has_waited_too_long(world, monkeypatch):
    run = world.upload(world.alice, GOOD)

    def down(stored):
        raise Unavailable("down")

    def try_thrice():
        for _ in range(leases.ATTEMPTS):
            let_time_pass()
            world.work()
        return world.fresh(run)

    monkeypatch.setattr(files, "get", down)
    waiting = try_thrice()
    assert (waiting.state, waiting.evaluation.attempts) == ("queued", 0)

    Evaluation.objects.update(created_at=timezone.now() - evaluations.PATIENCE * 2)
    failed = try_thrice()
    assert (failed.state, failed.charged_to) == ("failed", None)
    assert "storage" in failed.evaluation.error


def test_a_burst_of_runs_is_ranked_once(world, scores):
    for number in range(3):
        world.upload(world.alice, variant(number))
        evaluations.finish(claim_next(), scores)

    assert [work.rank(None, world.board().pk) for _ in range(2)] == [True, False]
    assert not world.board().lags


def test_a_board_whose_ranker_died_is_ranked_when_the_lease_runs_out(world):
    Board.objects.update(revision=99, held_until=timezone.now() + timedelta(minutes=1))
    assert not claims.next_up() and not claims.claim(world.board().pk)

    Board.objects.update(held_until=timezone.now() - timedelta(seconds=1))
    world.work()

    assert not claims.lagging().exists()


@pytest.mark.django_db(transaction=True)
def test_a_ranking_that_outlasts_its_lease_is_not_begun_again(world, monkeypatch):
    monkeypatch.setattr(leases, "LEASE", timedelta(seconds=2))
    board, rank, taken = world.board(), computing.rank, []

    def slowly(pk):
        first_lease = world.board().held_until
        wait_for(lambda: timezone.now() > first_lease, "the first lease to end")
        taken.append(claims.claim(pk))
        return rank(pk)

    monkeypatch.setattr(computing, "rank", slowly)
    upkeep.rank_again(pk=board.pk)
    assert work.rank(None, board.pk)
    assert taken == [None] and not world.board().lags


def test_a_board_has_one_job_on_its_way_however_many_changes_wait(world, monkeypatch):
    sent, board, rank = [], world.board(), computing.rank
    monkeypatch.setattr(queue, "send", lambda job, ids: sent.extend((job, pk) for pk in ids))
    for _ in range(3):
        upkeep.rank_again(pk=board.pk)
    assert sent == [("bakeoff.rank", board.pk)]

    def overtaken(pk):
        rank(pk)
        Board.objects.filter(pk=pk).update(revision=99)  # Its own message found the board held.
        return True

    monkeypatch.setattr(computing, "rank", overtaken)
    work.rank(None, board.pk)
    assert sent == [("bakeoff.rank", board.pk)] * 2


def test_a_ranking_never_replaces_a_later_one(world):
    Board.objects.update(ranked_revision=99)
    before = set(Ranking.objects.values_list("pk"))

    computing.rank(world.board().pk)

    assert set(Ranking.objects.values_list("pk")) == before


def test_a_slow_board_is_not_ranked_after_every_run_of_a_backlog(world, monkeypatch):
    ranked, rank = [], computing.rank
    monkeypatch.setattr(computing, "rank", lambda pk: ranked.append(rank(pk)) or True)
    monkeypatch.setattr(work, "time", SimpleNamespace(monotonic=lambda: len(ranked)))
    runs = [world.upload(world.alice, variant(number)) for number in range(5)]

    world.work()

    assert len(ranked) == 2
    assert {world.fresh(run).state for run in runs} == {"scored"}
    assert not claims.lagging().exists()


def test_a_silent_worker_is_not_alive_and_a_distant_one_is_not_here(db):
    local = workers.new_name()
    for name in (local, "silent:1:a", "distant:1:a"):
        workers.beat(name, 2)
    Worker.objects.filter(name="silent:1:a").update(seen_at=timezone.now() - timedelta(minutes=1))

    assert {each.name for each in workers.alive()} == {local, "distant:1:a"}
    assert [each.name for each in workers.alive_here()] == [local]
