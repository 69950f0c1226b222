"""An organizer uploads a scoring program, tries it, chooses its columns and uses it."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from bakeoff.domain.setup import checklist, corrections, parts, programs, subtasks, tasks, test_sets
from bakeoff.errors import Invalid
from bakeoff.models import Corpus, Phase, Program, Track, Trial
from scoring import File
from scoring.programs import trees
from tests import programs as given
from tests.web.tabs import Tab, signed_in, words

pytestmark = given.needs_sandbox

MANAGE = "/tasks/cws/manage/"
PROGRAMS = f"{MANAGE}programs/main/"
COMMAND = "python3 $program/score.py $gold $run"
HALVED = given.ACCURACY.replace("right / len(gold)", "right / len(gold) / 2")


def upload(name, data):
    return SimpleUploadedFile(name, data.encode() if isinstance(data, str) else data)


@pytest.fixture
def host(cast):
    return signed_in(cast.organizer)


@pytest.fixture
def draft(cast):
    """A task with data and no program yet."""
    viewer = tasks.create(cast.organizer, subtasks.unsaved("program"), slug="cws", title="Yes")
    cast.slug = "cws"
    parts.save_part(viewer, Track(), slug="closed", name="Closed", kind="closed")
    parts.save_corpus(viewer, Corpus(), slug="news", name="News")
    parts.save_phase(viewer, Phase(), slug="test", name="Test")
    texts = {"gold": given.GOLD, "baseline": given.answers(50), "categories": "a\nb\n" * 50}
    files = {role: File(f"{role}.txt", text.encode()) for role, text in texts.items()}
    test_sets.add_or_correct(viewer, cast.phase, viewer.corpus("news"), **files)
    return cast


@pytest.fixture
def running(cast):
    """A program that gives no intervals, and so is quick, with one run on its board."""
    world = given.start(cast, given.program(metadata=given.COMMAND))
    world.run = world.submit(world.alice, given.answers(10))
    return world


def use(client, program, query=""):
    return Tab(client, f"{PROGRAMS}{program.pk}/use/{query}")


def another(world, source=HALVED):
    return programs.upload(world.viewer(), world.task.main, given.program(source, given.COMMAND))


def test_a_bare_script_is_tried_mended_and_used(draft, host):
    assert "Upload a scoring program" in words(host.post(f"{MANAGE}publish/", follow=True))
    assert host.get(f"{MANAGE}scoring/").url == PROGRAMS
    trying = Tab(host, response=Tab(host, PROGRAMS).send(file=upload("score.py", given.ACCURACY)))
    waiting = trying.send(command="python3 typo.py", file=upload("mine.txt", given.answers(7)))
    assert "hx-get" in waiting.text and "Check again" in waiting.text
    draft.work()
    failed = Tab(host, trying.address)
    assert "typo.py" in failed["command"] and "No such file" in words(failed.response)
    assert "Choose the columns" not in failed.response.text

    failed.send(command=COMMAND, items="lines")  # The sample need not be sent again.
    draft.work()
    said = words(host.get(trying.address))
    assert "accuracy0.93" in said and "the first answer is yes" in said and "half of the" in said
    trial = Trial.objects.last()
    chosen = {"ranks": "right", "label-1": "Hits", "digits-1": "0", "place-0": "more"}
    assert "In use" in words(use(host, trial.program, f"?trial={trial.pk}").send(**chosen))

    draft.work()
    board, subtask = draft.board(), draft.task.main
    assert (subtask.ranking_metric, subtask.significance) == ("right", "halves")
    shown = [(each.label, each.digits, each.headline) for each in board.rubric.metrics]
    assert shown == [("Hits", 0, True), ("accuracy", 4, False)]
    version = board.test_set.version
    assert version.category_sizes == [["a", 50], ["b", 50]]
    assert version.evaluations.get(role="baseline").metrics["right"] == 50
    assert checklist.missing(draft.task) == []
    assert "not been tried" not in words(host.get(MANAGE))


def test_the_checklist_flags_an_untried_program_and_the_lack_of_a_sandbox(cast, host):
    given.start(cast)
    said = words(host.get(MANAGE))
    assert "has not been tried" in said and "install bubblewrap" in said
    page = Tab(host, f"{PROGRAMS}{Program.objects.get().pk}/")
    page.send(), page.send()
    cast.work()
    assert Trial.objects.get().outcome.scores["accuracy"] == 1
    assert "has not been tried" in words(host.get(MANAGE))  # The gold is no sample run.
    page.send(file=upload("mine.txt", given.answers(7)))
    cast.work()
    assert "has not been tried" not in words(host.get(MANAGE))
    use(host, Program.objects.get()).send(command=f"{COMMAND} --new", ranks="accuracy")
    assert "has not been tried" in words(host.get(MANAGE))


def test_the_same_files_again_are_the_same_program_and_a_bad_zip_is_refused(draft, host):
    page, tree = Tab(host, PROGRAMS), trees.unpack(given.program().data)
    page.send(file=upload("a.zip", trees.pack(tree)))
    page.send(file=upload("b.zip", trees.pack({f"b/{path}": x for path, x in tree.items()})))
    refused = page.send(file=upload("c.zip", given.program(metadata="items: lines").data))
    assert "It has no “command”" in words(refused)
    download = host.get(f"{PROGRAMS}{Program.objects.get().pk}/file")
    assert trees.unpack(b"".join(download.streaming_content)) == tree


def test_a_new_program_is_a_correction_and_the_earlier_one_can_be_used_again(running, host):
    first = Program.objects.get()
    use(host, first).send(ranks="accuracy", **{"label-0": "Share"})
    running.work()
    corrections.switch(running.viewer())
    for program, score in [(another(running), 0.45), (first, 0.9)]:
        page = use(host, program)
        assert page["label-0"] == "Share"
        assert f"→ {program.file.sha256[:12]}" in words(page.send(ranks="accuracy"))
        assert "sent twice" in words(page.send(ranks="accuracy"))
        running.work()
        assert running.fresh(running.run).evaluation.metrics["accuracy"] != score
        corrections.switch(running.viewer())
        assert running.fresh(running.run).evaluation.metrics["accuracy"] == score
    assert "cannot be deleted" in words(Tab(host, f"{PROGRAMS}{first.pk + 1}/delete/").send())


@pytest.mark.parametrize(
    "change", [{"label-0": "Share"}, {"better-0": "lower"}, {"log": "team"}, {"seconds": "30"}]
)
def test_a_change_outside_the_signature_waits_and_can_be_discarded(running, host, change):
    program, before = Program.objects.get(), running.board().test_set.version
    use(host, program).send(ranks="accuracy", **change)
    corrections.discard(running.viewer())
    assert running.task.main.intended.options == before.options

    assert "These settings change" in words(use(host, program).send(ranks="accuracy", **change))
    running.work()
    corrections.switch(running.viewer())
    board = running.board()
    after = board.test_set.version
    assert after.options == running.task.main.options != before.options
    assert after.signature == before.signature and board.metric == running.task.main.metric


def test_sending_the_form_unchanged_or_changing_it_back_leaves_no_correction(running, host):
    program = Program.objects.get()
    logged = running.logged()
    use(host, program).send(ranks="accuracy")
    assert running.logged() == logged
    use(host, program).send(ranks="right")
    assert corrections.pending(running.task).exists()
    use(host, program).send(ranks="accuracy")
    assert not corrections.pending(running.task).exists()
    assert running.task.main.proposed_scoring is None


def test_of_two_organizers_the_second_is_told_what_the_first_changed(running, host):
    tasks.add_organizer(running.viewer(), running.carol)
    program = Program.objects.get()
    ours, theirs = use(host, program), use(signed_in(running.carol), program)
    theirs.send(ranks="accuracy", seconds="30")
    refused = ours.send(ranks="accuracy", log="team")
    assert "Time limit in seconds was “600” and is now “30”" in words(refused)
    assert running.task.main.intended.options["log"] == "organizers"
    ours.again(refused).send(ranks="accuracy")
    assert running.task.main.intended.options.items() >= {"log": "team", "seconds": 30}.items()


def test_an_unused_program_can_be_deleted_and_a_form_left_open_does_not_revive_it(running, host):
    program = another(running)
    page = use(host, program)
    Tab(host, f"{PROGRAMS}{program.pk}/delete/").send()
    assert page.send(ranks="accuracy").status_code == 404
    with pytest.raises(Invalid, match="has not been uploaded"):
        programs.adopt(running.viewer(), program, program.options)
    assert running.task.main.proposed_scoring is None


def test_frozen_results_keep_their_program(running, host):
    running.freeze()
    before = running.board().test_set.version
    use(host, another(running)).send(ranks="accuracy", **{"label-0": "Half"})
    running.work()
    assert running.board().test_set.version.options == before.options
    assert running.board().metric.label == "accuracy"
    assert running.submit(running.bob, given.answers(20)).evaluation.metrics["accuracy"] == 0.8


def test_no_options_can_name_a_program_that_the_subtask_was_not_given(running):
    viewer, digest = running.viewer(), Program.objects.get().file.sha256
    other = subtasks.save_subtask(viewer, None, kind="program", slug="other", name="Other")
    with pytest.raises(Invalid, match="has not been uploaded"):
        scoring = {"metric": "score", "significance": "none"}
        subtasks.set_scoring(viewer, other, options={"program": digest}, **scoring)
    with pytest.raises(Invalid, match="cannot have its own “program”"):
        where = {"slug": "web", "name": "Web", "subtask": other}
        parts.save_corpus(viewer, Corpus(), options={"program": digest}, **where)


def test_gold_and_runs_of_several_files_reach_the_program_under_their_names(cast, host):
    lister = "import os\nfor x in ('ref', 'res'): print(*sorted(os.listdir('/app/input/' + x)))"
    given.start(cast, given.program(f"{lister}\nprint('n: 1')", "command: python3 score.py"))
    gold = [upload("2-de.txt", "ja\n"), upload("1-en.txt", "yes\n")]
    Tab(host, f"{MANAGE}data/test/news/").send(gold=gold)
    page = Tab(signed_in(cast.alice), "/tasks/cws/upload/")
    assert "free only the first 5 times" in words(page.response)
    twice = page.send(track="closed", affirm=True, file=[upload("a", "1"), upload("a", "2")])
    assert "have the same name" in words(twice)
    page.send(track="closed", affirm=True, file=[upload("b.txt", "1"), upload("a.txt", "2")])
    cast.work()
    log = cast.viewer().runs().get().evaluation.outcome.log
    assert "1-en.txt 2-de.txt\na.txt b.txt" in log


def test_participants_get_the_input_and_released_gold_as_given(cast, host):
    given.start(cast, phase={"gold_released": True})
    alice, data = signed_in(cast.alice), "/tasks/cws/data/test/news/"
    assert alice.get(f"{data}input").status_code == 404
    assert "Test input" not in words(alice.get("/tasks/cws/"))
    assert alice.get(f"{data}gold").content == given.GOLD.encode()

    page, odd = Tab(host, f"{MANAGE}data/test/news/"), "a,b\r\n".encode("utf-16")
    packed = trees.pack({"in.csv": odd, "oops.txt": given.GOLD.encode()})
    assert "holds the gold" in words(page.send(input=upload("in.zip", packed)))
    page.send(input=upload("in.csv", odd))
    download = alice.get(f"{data}input")
    assert download.content == odd and "input.csv" in download["Content-Disposition"]
