"""Programs' jobs beside the rest of a task's life: corrections, moves, retries and deletions."""

from dataclasses import replace

import pytest

from bakeoff.domain import files
from bakeoff.domain.evaluation import evaluations, program_runs, trials
from bakeoff.domain.leaderboards import reading
from bakeoff.domain.setup import corrections, parts, tasks, test_sets
from bakeoff.domain.setup import programs as setup
from bakeoff.domain.setup.bundles import importing
from bakeoff.domain.submissions import runs, uploads
from bakeoff.jobs import programs as jobs
from bakeoff.jobs import work
from bakeoff.models import Corpus, Halving, Program, Trial
from scoring import File
from tests import programs
from tests.programs import answers, needs_sandbox, program

pytestmark = needs_sandbox

UNCUT = program(metadata=programs.COMMAND + "metrics: [accuracy]")
UNLISTED = program(metadata=programs.COMMAND)


def shell(command):
    return program(metadata=f"command: |\n  {command}")


def metrics(cast, **place):
    rows = reading.leaderboard(cast.viewer(), cast.board(**place))["rows"]
    return [row["metrics"] for row in rows]


def try_out(cast):
    own = Program.objects.get()
    return trials.start(cast.viewer(), own, cast.board().test_set.version, None, own.options)


def test_scores_keep_their_printed_order_in_any_database(cast):
    programs.start(cast, shell("echo macro_f=1; echo r=1; echo p=1"))
    trial = try_out(cast)
    run = cast.submit(cast.alice, answers(1))
    for row in (Trial.objects.get(pk=trial.pk), run.evaluation):
        assert list(row.outcome.scores) == ["macro_f", "r", "p"]


def test_whatever_a_program_prints_or_a_run_holds_can_be_stored(cast):
    source = r"""
open("/app/output/message.txt", "wb").write(b"\0\xed\xa0\x80")
print('\0\n{"f": 1, "\\ud800": 1, "\\u0000": 1, "n": NaN, "huge": 1e99}')
"""
    gold = {"gold.txt": "".join(f'{{"id": {number}}}\n' for number in range(20))}
    programs.start(cast, program(source, programs.COMMAND + "items: records"), files=gold)
    run = cast.submit(cast.alice, '{"id": "\\u0000"}\n{"id": "\\ud800"}\n')
    assert list(run.evaluation.outcome.scores) == ["f", "huge"]
    assert "not in the gold" in Halving.objects.get().doubts[0]


def test_the_first_score_ranks_even_if_another_is_named_like_the_stand_in(cast):
    programs.start(cast, shell("echo f=1; echo score=2"))
    cast.submit(cast.alice, answers(1))
    assert cast.board().metric.name == "f"


def test_a_corpus_with_its_own_command_settles_its_whole_subtask(cast):
    programs.start(cast, UNLISTED)
    own = {"command": "python3 score.py $run $gold"}
    other = Corpus(task=cast.task, subtask=cast.task.subtasks.get())
    other = parts.save_corpus(cast.viewer(), other, slug="web", name="Web", options=own)
    gold = File("gold.txt", programs.GOLD.encode())
    test_sets.add_or_correct(cast.viewer(), cast.phase, other, gold=gold)
    cast.submit(cast.alice, answers(10), corpus="web")
    assert metrics(cast, corpus="web") == [{"accuracy": 0.9, "right": 90}]
    assert [cast.board(corpus=each).metric.name for each in ("web", "news")] == ["accuracy"] * 2


def test_a_trial_of_another_command_settles_nothing(cast):
    programs.start(cast, UNLISTED)
    own, version = Program.objects.get(), cast.board().test_set.version
    sample = files.store(File("sample.txt", answers(1).encode()))
    trials.start(cast.viewer(), own, version, sample, own.options | {"command": "echo lines=9"})
    cast.work()
    assert Trial.objects.get().has_worked and cast.board().metric.name == "score"


@pytest.mark.parametrize("end", [corrections.switch, corrections.discard])
def test_a_waiting_program_s_columns_stay_its_own(cast, end):
    programs.start(cast, shell("false"))
    cast.submit(cast.alice, answers(10))
    new = setup.upload(cast.viewer(), cast.task.subtasks.get(), UNLISTED)
    setup.adopt(cast.viewer(), new, new.options)
    cast.work()
    assert cast.board().metric.name == "score"
    end(cast.viewer())
    cast.work()
    is_new = end is corrections.switch
    assert metrics(cast) == [{"accuracy": 0.9, "right": 90}] * is_new
    assert cast.task.subtasks.get().ranking_metric == ("accuracy" if is_new else "score")


def test_a_moved_failure_counts_on_the_board_that_it_was_sent_to(cast, monkeypatch):
    monkeypatch.setattr(evaluations, "FREE_FAILURES", 1)
    programs.start(cast, UNCUT)
    first = cast.submit(cast.alice, "yes\n")
    runs.move(cast.viewer(), first, track=cast.board("open").track)
    runs.withdraw(cast.viewer(cast.alice), first)
    assert cast.submit(cast.alice, "yes\n").charged_to is not None
    assert cast.submit(cast.alice, "yes\n", "open").charged_to is None


def test_a_failure_of_the_server_s_uses_up_no_free_one(cast, monkeypatch):
    monkeypatch.setattr(evaluations, "FREE_FAILURES", 1)
    programs.start(cast, UNCUT)
    unlucky = cast.upload(cast.alice, answers(1)).current_id
    evaluations.fail(evaluations.claim(unlucky), work.NOT_INSTALLABLE, final=True)
    evaluations.retry(cast.viewer(), unlucky)
    cast.work()
    assert cast.submit(cast.alice, "yes\n").charged_to is None
    assert cast.submit(cast.alice, "no\n").charged_to is not None


@pytest.mark.parametrize(
    ("command", "repeats"),
    [("echo n=$(cat $predictions/answer.txt | wc -l)", False), ("echo n=$(wc -l <$run)", True)],
)
def test_a_renamed_file_is_another_run_if_the_program_goes_by_its_name(cast, command, repeats):
    programs.start(cast, shell(command))

    def send(name, data=b"yes\n"):
        return uploads.submit(cast.viewer(cast.alice), cast.board(), File(name, data)).is_repeat

    assert [send("mine.txt"), send("answer.txt"), send("answer.txt")] == [False, repeats, True]
    assert [send(name, UNCUT.data) for name in ("a.zip", "a (1).zip")] == [False, True]


def test_a_spare_slot_is_kept_for_another_subtask_s_program(cast):
    programs.start(cast)
    for user in (cast.alice, cast.bob):
        cast.upload(user, answers(1))
    other = programs.bundle(data={"baseline": "base.txt"}, files={"base.txt": answers(50)})
    other = replace(other, task=other.task.model_copy(update={"slug": "other"}))

    slow = jobs.urgent()
    assert not jobs.urgent(is_spare=True)
    importing.import_task(cast.organizer, other)
    quick = jobs.urgent(is_spare=True)
    for job in (slow, jobs.urgent(), quick):
        job(cast.slot)

    assert jobs.patient() and jobs.patient(is_spare=True)
    assert not jobs.patient(is_spare=True) and jobs.patient()


@pytest.mark.parametrize("what", ["trial", "baseline", "halves"])
def test_a_task_may_be_deleted_while_its_job_is_held(cast, what, caplog):
    programs.start(cast)
    if what == "trial":
        try_out(cast)
    else:
        board, file = cast.board(), File("base.txt", answers(50).encode())
        test_sets.add_or_correct(cast.viewer(), board.phase, board.corpus, baseline=file)
    if what == "halves":
        jobs.patient()(cast.slot)
    job = jobs.urgent() or jobs.patient()
    tasks.delete(cast.viewer())
    job(cast.slot)
    assert not jobs.urgent() and not program_runs.next_up(is_rescore=True)
    assert not any(record.exc_info for record in caplog.records)
