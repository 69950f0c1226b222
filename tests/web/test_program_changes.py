"""What an organizer is shown while trying a program, and while replacing one."""

import shutil

import pytest

from bakeoff.domain.setup import checklist, parts, programs, trying
from bakeoff.jobs import programs as jobs
from bakeoff.jobs.slot import Slot
from bakeoff.models import Halving, Program, Trial
from tests import programs as given
from tests.scoring.programs.test_environments import index, wheel  # noqa: F401
from tests.web.tabs import Tab, signed_in, words
from tests.web.test_program_setup import COMMAND, HALVED, MANAGE, PROGRAMS, upload, use

pytestmark = given.needs_sandbox

BOTH = f"{given.COMMAND}metrics: [accuracy, right]\nitems: lines\n"


@pytest.fixture
def host(cast):
    return signed_in(cast.organizer)


@pytest.fixture
def offline(cast, index):  # noqa: F811
    """The folder of packages, with a child that was started after uv was told of it."""
    cast.slot = Slot()
    yield index
    cast.slot.process.stop()


def tried(world, client, program, **typed):
    page = Tab(client, f"{PROGRAMS}{program.pk}/")
    page.send(file=upload("mine.txt", given.answers(7)), **typed)
    world.work()
    return Trial.objects.last(), client.get(page.address)


def add(world, *args, **kwargs):
    return programs.upload(world.viewer(), world.task.main, given.program(*args, **kwargs))


def test_the_packages_of_a_trial_are_pinned_though_newer_ones_come(cast, host, offline, settings):
    given.start(cast, given.program(metadata=given.COMMAND))
    wheel(offline, "gauge", "1.0")
    program = add(cast, "import gauge; gauge.main()", given.COMMAND, requirements_txt="gauge")
    trial, page = tried(cast, host, program)
    assert "gauge==1.0" in words(page)

    wheel(offline, "gauge", "2.0")
    shutil.rmtree(settings.DATA_DIR / "environments")  # As on another worker.
    assert "gauge==1.0" in words(use(host, program, f"?trial={trial.pk}").send(ranks="gauge"))
    assert cast.board().test_set.version.options["packages"] == ["gauge==1.0"]
    assert cast.submit(cast.alice, "anything").evaluation.metrics == {"gauge": 1}


def test_a_trial_heeds_its_corpus_whose_options_stay_its_own(cast, host):
    given.start(cast, given.program(metadata=f"{given.COMMAND}metrics: [accuracy]"))
    own = {"command": "echo accuracy: 0.25"}
    parts.save_corpus(cast.viewer(), cast.board().corpus, options=own)
    program = Program.objects.get()

    trial, page = tried(cast, host, program, seconds="30")

    assert trial.outcome.scores == {"accuracy": 0.25}
    assert "“News” has settings of its own" in words(page)
    assert trying.has_worked(program, COMMAND)
    for form in (Tab(host, response=page), use(host, program, f"?trial={trial.pk}")):
        assert (form["command"], form["seconds"]) == (COMMAND, "30")


def test_a_trial_does_not_deny_an_interval_to_a_score_with_few_digits(cast, host):
    given.start(cast, given.program(given.ACCURACY.replace(".4f", ".1f")))
    said = words(tried(cast, host, Program.objects.get())[1])
    assert "Have it print more digits" in said and "no interval" not in said


def test_a_count_can_be_spared_its_interval_and_the_doubts_about_it(cast, host):
    given.start(cast, given.program(metadata=BOTH))
    run, program = cast.submit(cast.alice, given.answers(10)), Program.objects.get()
    use(host, program).send(ranks="accuracy", **{"label-0": "Share"})
    cast.work()
    assert "doubtful one: 1" in " ".join(checklist.warnings(cast.task))
    assert f"{run} (Alpha) · {run} (Alpha)" in words(host.get(f"{MANAGE}queue/")).replace(
        " Correction", "", 1
    )

    assert "no interval" in words(use(host, program).send(ranks="accuracy", **{"tested-1": False}))
    cast.work()
    Tab(host, f"{MANAGE}correction/", action="switch/").send()
    assert "doubtful" not in words(host.get(MANAGE)) + words(host.get(f"{MANAGE}queue/"))
    assert use(host, program)["tested-1"] == ""
    assert cast.fresh(run).evaluation.intervals["accuracy"]


def test_no_other_score_is_chosen_to_rank_in_place_of_one_that_is_gone(cast, host):
    given.start(cast, given.program(metadata=BOTH))
    for source, ranks in [(HALVED, "accuracy"), (given.ACCURACY.replace("accuracy", "f1"), None)]:
        program = add(cast, source, given.COMMAND)
        trial, _page = tried(cast, host, program)
        form = use(host, program, f"?trial={trial.pk}").response.context["form"]
        assert form["ranks"].value() == ranks


def test_a_correction_warns_of_new_failures_alone_and_of_groups_to_come(cast, host):
    given.start(cast, given.program(metadata=f"{given.COMMAND}metrics: [accuracy]"))
    cast.submit(cast.alice, given.answers(10)), cast.submit(cast.bob, "too short\n")
    use(host, add(cast, HALVED)).send(ranks="accuracy")
    while not Halving.objects.exists() or cast.viewer().runs().filter(evaluations__state="queued"):
        (jobs.urgent() or jobs.patient())(cast.slot)
    said = words(host.get(f"{MANAGE}correction/"))
    assert "still being worked out: 1" in said and "Failed under" not in said

    use(host, add(cast, "raise SystemExit(1)")).send(ranks="accuracy")
    cast.work()
    said = words(host.get(f"{MANAGE}correction/"))
    assert "Failed under the new version: 1." in said and "worked out" not in said


def test_a_failed_run_is_not_offered_as_primary(cast):
    given.start(cast, given.program(metadata=given.COMMAND))
    for text, is_offered in [(given.answers(1), True), ("too short\n", False)]:
        page = signed_in(cast.alice).get(cast.submit(cast.alice, text).get_absolute_url())
        assert ("Pick as primary" in page.text) == is_offered
