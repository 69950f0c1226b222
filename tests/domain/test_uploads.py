import gzip
import io
import zipfile
from datetime import timedelta

import pytest
from django.utils import timezone

from bakeoff.domain.leaderboards import release
from bakeoff.domain.submissions import archives, quotas, runs, uploads
from bakeoff.domain.teams import grants
from bakeoff.errors import Forbidden, TooMany
from bakeoff.models import Submission
from scoring import File, InputError
from tests.world import GOOD, POOR, variant

HOUR = timedelta(hours=1)


def test_a_run_is_queued_and_then_scored(world):
    run = world.upload(world.alice, GOOD)
    assert run.state == "queued"
    world.work()
    run = world.fresh(run)
    assert run.state == "scored"
    assert (run.evaluation.metrics["recall"], run.evaluation.metrics["precision"]) == (4 / 5, 4 / 6)


def test_a_bad_file_is_refused_and_costs_nothing(cast):
    world = cast.start({"runs_total": 1})
    with pytest.raises(InputError, match="ine 1"):
        world.upload(world.alice, "标题\n" + GOOD)
    assert world.upload(world.alice, GOOD).state == "queued"


def test_the_total_quota_is_per_team_and_board(cast):
    world = cast.start({"runs_total": 1})
    world.upload(world.alice, GOOD)
    with pytest.raises(TooMany, match="all its runs"):
        world.upload(world.alice, POOR)
    world.upload(world.alice, POOR, "open")
    world.upload(world.bob, POOR)
    assert Submission.objects.count() == 3


def test_the_daily_quota_rolls(cast):
    world, start = cast.start({"runs_per_day": 2}), timezone.now()
    world.upload(world.alice, variant(1), received_at=start)
    world.upload(world.alice, variant(2), received_at=start + 5 * HOUR)
    with pytest.raises(TooMany, match=f"{start + 24 * HOUR:%Y-%m-%d %H:%M:%S}"):
        world.upload(world.alice, variant(3), received_at=start + 23 * HOUR)
    world.upload(world.alice, variant(3), received_at=start + 24 * HOUR)
    with pytest.raises(TooMany):
        world.upload(world.alice, variant(4), received_at=start + 25 * HOUR)


def test_the_same_file_again_is_the_same_run_even_with_no_quota_left(cast):
    world = cast.start({"runs_total": 1})
    assert world.upload(world.alice, GOOD) == world.upload(world.alice, GOOD)
    assert world.upload(world.bob, GOOD).team == world.beta


def test_withdrawing_gives_nothing_back_and_resending_undoes_it(cast):
    world = cast.start({"runs_total": 1})
    run = world.submit(world.alice, GOOD)
    runs.withdraw(world.viewer(world.alice), run)
    with pytest.raises(TooMany):
        world.upload(world.alice, POOR)
    assert world.submit(world.alice, GOOD).is_counted


def test_a_disqualified_run_is_not_revived_by_resending(world):
    runs.disqualify(world.viewer(), world.submit(world.alice, GOOD), reason="Used a dictionary")
    assert not world.submit(world.alice, GOOD).is_counted


def test_a_moved_run_keeps_using_the_quota_it_was_sent_under(cast):
    world = cast.start({"runs_total": 1})
    runs.move(world.viewer(), world.submit(world.alice, GOOD), track=world.board("open").track)
    with pytest.raises(TooMany):
        world.upload(world.alice, POOR)
    assert world.upload(world.alice, POOR, "open").state == "queued"


def test_the_time_of_arrival_decides_the_deadline(world):
    world.close()
    deadline = world.phase.closes
    assert world.upload(world.alice, GOOD, received_at=deadline).received_at == deadline
    with pytest.raises(Forbidden, match="deadline"):
        world.upload(world.alice, POOR, received_at=deadline + timedelta(microseconds=1))


def test_a_phase_takes_no_runs_before_it_opens(cast):
    world = cast.start({"opens": timezone.now() + HOUR})
    with pytest.raises(Forbidden, match="opens at"):
        world.upload(world.alice, GOOD)


def test_a_grant_gives_one_team_more_runs_and_time(cast):
    world = cast.start({"runs_total": 1, "runs_per_day": 1})
    world.upload(world.alice, GOOD)
    world.close()
    until = timezone.now() + HOUR
    grants.grant(world.viewer(), world.alpha, [world.board()], extra_runs=1, until=until)
    world.upload(world.alice, POOR)
    with pytest.raises(TooMany):
        world.upload(world.alice, variant(1))
    with pytest.raises(Forbidden):
        world.upload(world.bob, GOOD)


def test_only_an_organizer_uploads_for_a_team_and_is_logged(world):
    world.close()
    with pytest.raises(Forbidden):
        world.upload(world.bob, GOOD, for_team=world.alpha)
    assert world.upload(world.organizer, GOOD, for_team=world.alpha).team == world.alpha
    assert world.task.events.first().action == "uploaded"


def test_an_open_run_with_no_resources_is_warned_until_it_has_them(world):
    run = world.submit(world.alice, GOOD, "open")
    assert "declares no resources" in uploads.warnings(run)[0]
    runs.describe(world.viewer(world.alice), run, name=run.name, resources="A dictionary")
    assert uploads.warnings(world.fresh(run)) == []


def test_post_evaluation_runs_have_a_quota_of_their_own(cast):
    world = cast.start({"runs_total": 1})
    world.submit(world.alice, GOOD)
    world.close()
    release.freeze(world.viewer(), world.phase)
    run = world.submit(world.alice, POOR)
    assert run.post_evaluation
    assert quotas.of(run.entry, timezone.now()).left == 0


def test_names_lose_what_cannot_be_stored(world):
    assert world.upload(world.alice, GOOD, name=" a\0b\n\u202ec\ud800 ").name == "ab c"


def send(world, members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    upload = uploads.Upload(world.viewer(world.alice), timezone.now())
    outcomes = archives.submit(upload, world.phase, File("runs.zip", buffer.getvalue()))
    return {o.name: o.receipt.run.board.track.slug if o.receipt else o.error for o in outcomes}


@pytest.mark.parametrize(
    ("name", "track"),
    [
        ("news_test_result_C_a.utf8", "closed"),
        ("results/NEWS_test_result_o.txt", "open"),
        ("open/news/output.txt", "open"),
        ("final/Closed/News/output.txt", "closed"),
        ("closed/news.txt", "closed"),
        ("open/news/news_test_result_O_b.utf8", "open"),
    ],
)
def test_an_archive_finds_boards_by_name(world, name, track):
    assert send(world, {name: GOOD}) == {name: track}


def test_each_file_of_an_archive_has_its_own_outcome(world):
    outcomes = send(
        world,
        {
            "closed/news/a.txt.gz": gzip.compress(GOOD.encode()),
            "closed/news/b.txt": GOOD[8:],
            "open/news/news_test_result_C_a.utf8": POOR,
            "readme.txt": "Our runs",
            "__MACOSX/._a.txt": "junk",
        },
    )
    assert outcomes.pop("closed/news/a.txt.gz") == "closed"
    assert "ine 1" in outcomes.pop("closed/news/b.txt")
    assert [error[:50] for error in outcomes.values()] == [
        "The name does not point to exactly one board. Put "
    ] * 2
