"""Who learns what a scoring program said of a run."""

import pytest
from django.test import Client

from bakeoff.domain import accounts
from bakeoff.domain.setup import corrections, programs, trying
from bakeoff.models import Halving, Program
from scoring import File
from tests import programs as given
from tests import routes
from tests.web.tabs import signed_in, words

pytestmark = given.needs_sandbox

TELLING = """
import sys
run = open(sys.argv[2]).read()
print("Plantedlog", file=sys.stderr)
open("/app/output/message.txt", "w").write("<b>Planted" + ("failure" if "bad" in run else "praise"))
open("/app/output/scores.txt", "w").write("accuracy: 0.5\\nPlantedscore: 0.7654")
sys.exit("bad" in run)  # Plantedsource
"""
SECRETS = {"failure", "praise", "log", "score", "source", "sample"}


def start(cast, results="public", log="organizers"):
    metadata = f"{given.COMMAND}metrics: [accuracy]\nlog: {log}"
    given.start(cast, given.program(TELLING, metadata), {"results": results})
    return cast.submit(cast.alice, "good"), cast.submit(cast.alice, "bad")


def client_of(user):
    client = Client(headers={"Authorization": f"Bearer {accounts.issue_token(user, 'test')}"})
    client.force_login(user)
    return client


def learnt(client, addresses):
    bodies = (b"".join(client.get(address)) for address in addresses)
    return {name for body in bodies for name in SECRETS if f"Planted{name}".encode() in body}


@pytest.mark.parametrize(
    "results, log, told",
    [
        ("organizers", "team", {"failure"}),
        ("team", "organizers", {"failure", "praise"}),
        ("public", "team", {"failure", "praise", "log"}),
    ],
)
def test_a_team_is_told_as_much_as_the_organizers_allow(cast, results, log, told):
    runs = start(cast, results, log)
    everything = {"failure", "praise", "log", "score"}
    for user, expected in [(cast.alice, told), (cast.bob, set()), (cast.organizer, everything)]:
        client = client_of(user)
        assert learnt(client, [run.get_absolute_url() for run in runs]) == expected
        assert learnt(client, [f"/api/v1/submissions/{run.pk}" for run in runs]) == expected
    page = signed_in(cast.alice).get(runs[1].get_absolute_url())
    assert "&lt;b&gt;Plantedfailure" in page.text and "does not count against" in page.text


def test_no_route_gives_away_the_program_its_log_or_an_unlisted_score(cast):
    run, _failed = start(cast)
    other, sample = cast.submit(cast.bob, "fine"), [File("Plantedsample", b"x")]
    trying.start(cast.viewer(), Program.objects.get(), cast.board().test_set, sample, {})
    cast.work()
    named = list(routes.addresses(cast, run, other))
    addresses = [address for _name, address in named]
    assert learnt(client_of(cast.carol), addresses) == set()
    assert learnt(client_of(cast.alice), addresses) == {"praise", "failure"}
    theirs = [address for name, address in named if name in ("program", "program-file", "queue")]
    assert learnt(client_of(cast.organizer), theirs) == SECRETS - {"failure"}


def test_taking_the_log_back_holds_at_once_and_sharing_it_waits_for_the_switch(cast):
    run, _failed = start(cast, log="team")
    alice, program, page = client_of(cast.alice), Program.objects.get(), [run.get_absolute_url()]

    def set_log(who):
        programs.adopt(cast.viewer(), program, cast.task.main.options | {"log": who})
        cast.work()

    set_log("organizers")
    assert "log" not in learnt(alice, page)
    corrections.switch(cast.viewer())
    set_log("team")
    assert "log" not in learnt(alice, page)
    corrections.switch(cast.viewer())
    assert "log" in learnt(alice, page)


def test_organizers_alone_learn_why_a_run_has_no_interval(cast):
    given.start(cast, given.program(metadata=f"{given.COMMAND}metrics: [right]\nitems: lines"))
    run = cast.submit(cast.alice, given.answers(10))
    doubt = " ".join(Halving.objects.get().doubts[0].split())
    host, alice = client_of(cast.organizer), client_of(cast.alice)
    said = words(alice.get(run.get_absolute_url()))
    assert "This run has no interval" in said and doubt not in said
    assert alice.get(f"/api/v1/submissions/{run.pk}").json()["doubts"] is None
    assert "doubtful one: 1" in words(host.get("/tasks/cws/manage/"))
    for address in (run.get_absolute_url(), "/tasks/cws/manage/queue/"):
        assert doubt in words(host.get(address))

    Halving.objects.update(finished_at=None)
    assert "still being worked out" in words(alice.get(run.get_absolute_url()))
    assert alice.get(f"/api/v1/submissions/{run.pk}").json()["intervals_pending"]
    assert "scored so far: 20" in words(host.get(run.get_absolute_url()))
