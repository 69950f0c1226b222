"""Acts with their undoing.

Each takes the stage, the ledger and a run, which also stands for its team and its phase. It returns
the act and its undoing, or None where the one would not undo the other. The act may be refused.
"""

from datetime import timedelta
from functools import partial

from bakeoff.domain.loads import loads
from bakeoff.domain.notices import letters
from bakeoff.domain.questions import questions
from bakeoff.domain.setup import images
from bakeoff.domain.submissions import runs
from bakeoff.domain.teams import admission
from bakeoff.models import Question, Submission
from tests.domain.stateful.stage import other_track
from tests.loads import checked
from tests.pictures import picture

#: No correction of this size is ever switched to, so one always has to wait.
_DISCARDED_SIZE = 5


def disqualify(stage, ledger, run):
    if stage.run_row(run).standing == Submission.Standing.DISQUALIFIED or stage.is_barred(run.team):
        return None
    return partial(stage.disqualify, run), partial(stage.reinstate, run)


def move(stage, ledger, run):
    track = stage.run_row(run).board.track.slug
    return partial(stage.move, run, other_track(track)), partial(stage.move, run, track)


def withdraw(stage, ledger, run):
    row = stage.run_row(run)
    entry = (run.team, run.phase, row.board.track.slug)
    if not (row.is_counted and ledger.is_open(entry) and ledger.twins(entry, run.file) == [run]):
        return None
    return partial(stage.withdraw, run), partial(stage.send, *entry, run.file)


def pick(stage, ledger, run):
    if stage.run_row(run).entry.chosen_id:
        return None
    return partial(stage.pick, run), partial(stage.clear_pick, run)


def pick_system(stage, ledger, run):
    if stage.team_row(run.team).entries.exclude(chosen=None).exists():
        return None
    return partial(stage.pick_system, run), partial(stage.clear_system, run)


def appoint(stage, ledger, run):
    if stage.run_row(run).entry.appointed_id:
        return None
    return partial(stage.appoint, run), partial(stage.unappoint, run)


def grant(stage, ledger, run):
    until = stage.now + timedelta(days=3) if run.phase == "test" else None
    give = partial(stage.grant, *run.entry, extra_runs=1, until=until)
    return give, partial(stage.take_back_last_grant, run.team)


def bar(stage, ledger, run):
    if stage.is_barred(run.team):
        return None
    return partial(stage.bar, run.team, True), partial(stage.bar, run.team, False)


def turn_away(stage, ledger, run):
    if not stage.team_row(run.team).is_approved:
        return None
    return partial(stage.admit, run.team, False), partial(stage.admit, run.team, True)


def turn_away_in_bulk(stage, ledger, run):
    seen = dict.fromkeys(stage.task.teams.filter(status="approved").values_list("pk", flat=True))

    def decide(status):
        admission.decide(stage.viewer(), seen, status=status)

    return partial(decide, "rejected"), partial(decide, "approved")


def add_image(stage, ledger, run):
    name = f"plot-{stage.task.images.count()}.png"

    def act():
        images.upload(stage.viewer(), [picture(name)])
        images.replace(stage.viewer(), stage.viewer().image(name), file=picture(name, "gold"))

    return act, lambda: images.delete(stage.viewer(), stage.viewer().image(name))


def rerank(stage, ledger, run):
    if stage.has_correction():
        return None
    task = stage.task
    used = (task.main.ranking_metric, task.main.significance)
    other = next(each for each in stage.material.rankings if each != used)
    return partial(stage.rank_by, *other), partial(stage.rank_by, *used)


def rate(stage, ledger, run):
    act = partial(stage.rate, run.phase, run.file - 2.5, per_item=run.file != 2, ranks=True)
    return act, partial(stage.restore_ratings, run.phase, stage.edition(run.phase))


def remove_ratings(stage, ledger, run):
    undo = partial(stage.restore_ratings, run.phase, stage.edition(run.phase))
    return partial(stage.remove_ratings, run.phase), undo


def ask_and_answer(stage, ledger, run):
    """A shown question is a new column of frozen boards too."""
    if stage.task.phases.exclude(frozen_at=None).exists():
        return None
    question, slug = Question(), f"size-{stage.task.questions.count()}"

    def act():
        questions.save(stage.viewer(), question, slug=slug, label="Size", shown=True)
        runs.answer(stage.member(run.team), stage.run_row(run), answers={slug: "7B"})

    return act, lambda: questions.delete(stage.viewer(), question)


def load_runs(stage, ledger, run):
    """One for a new team, and one that becomes primary unless the run's team has a pick.

    The mark keeps its file apart from those in the ledger.
    """
    if stage.phase_row(run.phase).is_frozen:
        return None
    texts = {
        f"{team}/{run.track}/news.txt": "\N{BYTE ORDER MARK}" + stage.material.run(run.file - 1)
        for team in ("Past", stage.team_row(run.team).name)
    }
    table, made = f"team,primary\n{stage.team_row(run.team).name},yes\n", []

    def act():
        made.append(checked(stage, texts | {"runs.csv": table}, phase=run.phase).pk)
        loads.carry_out(stage.viewer(), made[0], skip_faults=True)

    return act, lambda: loads.undo(stage.viewer(), made[0])


def write_letter(stage, ledger, run):
    audience = letters.Audience(has_submitted=True, phase=stage.phase_row(run.phase))
    sent = []

    def act():
        sent.append(letters.send(stage.viewer(), audience, subject="Papers", body="Soon.").pk)

    return act, lambda: letters.withdraw(stage.viewer(), sent[0])


def correct_gold(stage, ledger, run):
    return _correct(stage, run.phase, of_gold=True)


def correct_settings(stage, ledger, run):
    return _correct(stage, run.phase, of_gold=False)


def _correct(stage, phase, of_gold):
    if stage.has_correction() or stage.phase_row(phase).is_frozen:
        return None
    correction = stage.material.correction(of_gold, _DISCARDED_SIZE)
    return partial(stage.correct, phase, **correction), stage.discard


UNDOINGS = [disqualify, move, withdraw, pick, appoint, grant, bar, turn_away, rerank]
UNDOINGS += [correct_gold, correct_settings, pick_system, rate, remove_ratings, ask_and_answer]
UNDOINGS += [write_letter, load_runs]
