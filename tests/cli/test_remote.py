"""The commands that talk to a site, against a live server."""

import hashlib
import json
import os
import pty
import stat
import subprocess
import sys
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from django.db import OperationalError

from bakeoff.domain import accounts
from bakeoff.domain.evaluation import evaluations, workers
from bakeoff.domain.leaderboards import release
from bakeoff.domain.setup import downloads
from bakeoff.models import Acceptance, Submission
from scoring import File
from tests import programs
from tests.api.calls import zipped
from tests.cli.command import bakeoff, in_process, refused, succeed
from tests.world import FILES, GOLD, GOOD, PHASE, POOR, TASK, claim_next

MAIN = [sys.executable, "-c", "from bakeoff.cli import main; main()"]
SUBMIT = ["submit", "cws", "run.txt", "--track", "closed"]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A user with no logins, in a folder that holds one run."""
    for name in "HOME", "XDG_CONFIG_HOME":
        monkeypatch.setenv(name, str(tmp_path))
    for name in "BAKEOFF_SERVER", "BAKEOFF_TOKEN":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "run.txt").write_bytes(GOOD.encode())
    return tmp_path


@pytest.fixture
def site(live_server, cast, monkeypatch):
    """The cast on a live server with no worker, and alice's token in the environment."""
    monkeypatch.setenv("BAKEOFF_SERVER", live_server.url)
    monkeypatch.setenv("BAKEOFF_TOKEN", accounts.issue_token(cast.alice, "tests"))
    return cast


class Stranger(BaseHTTPRequestHandler):
    """Gives its server's `reply` to everything, and notes the tokens that it is sent."""

    def do_GET(self):
        self.server.tokens.append(self.headers["Authorization"])
        if self.server.reply:
            status, headers, body = self.server.reply
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body.encode())

    def log_message(self, *_):
        """Standard error belongs to the command."""


@pytest.fixture
def stranger():
    with HTTPServer(("127.0.0.1", 0), Stranger) as server:
        server.url, server.tokens = f"http://127.0.0.1:{server.server_port}", []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def start(*arguments):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    return subprocess.Popen([*MAIN, *arguments], encoding="utf-8", **pipes)


def on_terminal(*arguments, prompt=None, typed=""):
    """All that a command shows on a terminal, where `typed` answers `prompt`."""
    ours, theirs = pty.openpty()
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], theirs)
    env, shown = os.environ | {"TERM": "xterm"}, b""
    with subprocess.Popen([*MAIN, *arguments], env=env, start_new_session=True, **streams) as child:
        os.close(theirs)
        with suppress(OSError):
            while block := os.read(ours, 4096):
                shown += block
                if typed and prompt.encode() in shown:
                    os.write(ours, f"{typed}\n".encode())
                    typed = ""
    os.close(ours)
    assert child.returncode == 0, shown
    return shown.decode()


# login


def test_a_login_is_kept_for_its_owner_alone_and_used_later(site, home, monkeypatch):
    site.start()
    url, token = os.environ["BAKEOFF_SERVER"], os.environ["BAKEOFF_TOKEN"]
    monkeypatch.delenv("BAKEOFF_SERVER")
    monkeypatch.delenv("BAKEOFF_TOKEN")
    assert "bakeoff login URL" in refused(*SUBMIT)
    assert "not logged in" in refused(*SUBMIT, "--server", url)
    assert "wrong" in refused("login", url, "--token", "bko_wrong")
    assert not list(home.rglob("logins.json"))
    with start("login", f"{url.upper()}/") as login:
        assert "as alice" in login.communicate(f"{token}\r\n")[0]
    (stored,) = home.rglob("logins.json")
    assert stat.S_IMODE(stored.stat().st_mode) == 0o600
    succeed(*SUBMIT, "--no-wait")
    succeed(*SUBMIT, "--no-wait", BAKEOFF_TOKEN=accounts.issue_token(site.bob, "tests"))
    assert [run.team.name for run in Submission.objects.all()] == ["Beta", "Alpha"]
    stored.write_text("{")
    assert "damaged" in refused(*SUBMIT)


def test_a_token_typed_at_the_prompt_is_not_shown(site):
    token = os.environ["BAKEOFF_TOKEN"]
    shown = on_terminal("login", os.environ["BAKEOFF_SERVER"], prompt=": ", typed=token)
    assert "as alice" in shown and token not in shown


def test_a_token_never_goes_to_another_server(site, stranger):
    succeed("login", os.environ["BAKEOFF_SERVER"], "--token", os.environ["BAKEOFF_TOKEN"])
    answer = {"service": "bakeoff", "max_upload_bytes": 1, "phases": [], "boards": []}
    stranger.reply = 200, {}, json.dumps(answer)
    in_process("leaderboard", "cws", "--server", stranger.url)
    in_process("leaderboard", "cws", "--server", stranger.url, BAKEOFF_SERVER="")
    in_process("leaderboard", "cws", BAKEOFF_SERVER=stranger.url, BAKEOFF_TOKEN="")
    assert stranger.tokens == [None] * 6


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (None, "Cannot reach"),
        ((200, {}, "<html>"), "not a Bakeoff server"),
        ((200, {}, "[1]"), "not a Bakeoff server"),
        ((404, {}, '{"detail": "Not Found"}'), "not a Bakeoff server"),
        ((502, {}, "<html>"), "502 Bad Gateway"),
        ((302, {"Location": "/elsewhere"}, ""), "redirects to /elsewhere"),
    ],
)
def test_what_is_not_a_working_site_gets_one_line_and_no_token(stranger, reply, words):
    stranger.reply = reply
    assert words in refused("login", stranger.url, "--token", "bko_secret")
    assert stranger.tokens == [None]


@pytest.mark.parametrize("url", ["localhost:1", "http://", "http://a:b@localhost", "http://[", ""])
def test_a_mistyped_address_gets_an_example(url):
    assert "like this" in refused("login", url, "--token", "bko_secret")


# download


def test_download_fetches_what_is_unlocked_and_overwrites_only_when_told(site, home):
    site.start()
    assert succeed("download", "cws").stdout == "cws/news_training.txt\ncws/news_test_input.txt\n"
    release.release(site.viewer(), site.phase, gold_released=True)
    (home / "cws/news_training.txt").write_text("edited")
    assert "--overwrite" in refused("download", "cws")
    succeed("download", "cws", "--overwrite")
    assert (home / "cws/news_training.txt").read_text() == FILES["train.txt"]
    assert (home / "cws/news_test_gold.txt").read_text() == GOLD
    assert "Choose from: news" in refused("download", "cws", "--corpus", "new")


def test_download_shows_a_licence_and_needs_its_acceptance(site, home):
    site.start(corpora=[TASK["corpora"][0] | {"licence": "Research only."}])
    assert "not logged in" in refused("download", "cws", BAKEOFF_TOKEN="")
    with start("download", "cws") as download:
        told = download.communicate("y\n")[1]
    assert download.returncode == 1 and "Research only." in told and "--accept-licence" in told
    assert not Acceptance.objects.exists() and not (home / "cws").exists()
    assert "Research only." in succeed("download", "cws", "--accept-licence").stderr
    Acceptance.objects.get(user=site.alice).delete()
    assert "news_training.txt" in on_terminal("download", "cws", prompt="Accept", typed="y")


@pytest.mark.parametrize("name", ["../../out.txt", "{home}/out.txt", "..", "..\\.外部"])
def test_a_servers_file_name_never_becomes_a_path(site, home, monkeypatch, name):
    site.start()
    monkeypatch.setattr(downloads, "training", lambda *_: File(name.format(home=home), b"planted"))
    succeed("download", "cws", "--to", "a/b")
    (planted,) = [path for path in home.rglob("*") if path.is_file() and path.stat().st_size == 7]
    assert planted.parent == home / "a/b" and not planted.name.startswith(".")


# submit


def test_submit_shows_its_place_rides_out_a_hiccup_and_prints_the_score(site, monkeypatch):
    def down():
        raise OperationalError

    site.start().upload(site.bob, POOR)
    with start(*SUBMIT, "--name", "Mine") as submit:
        try:
            assert "number 2 in the queue. No worker is running." in submit.stderr.readline()
            with monkeypatch.context() as patch:
                patch.setattr(workers, "alive", down)
                assert "Trying again" in submit.stderr.readline()
        finally:
            site.work()
        printed = submit.communicate(timeout=60)[0]
    assert submit.returncode == 0 and "“Mine” on test/closed/news" in printed
    assert hashlib.sha256(GOOD.encode()).hexdigest() in printed
    assert "is scored: F 0.727, " in printed


def test_an_upload_whose_answer_was_lost_is_sent_again_and_counts_once(site, monkeypatch):
    alive, errors = workers.alive, [OperationalError]

    def down_once():
        if errors:
            raise errors.pop()
        return alive()

    site.start()
    monkeypatch.setattr(workers, "alive", down_once)
    assert "Trying again" in succeed(*SUBMIT, "--no-wait").stderr
    assert Submission.objects.count() == 1


def test_submit_gives_up_when_its_patience_ends(site, monkeypatch):
    site.start()
    with start(*SUBMIT, "--patience", "1") as submit:
        submit.stderr.readline()
        monkeypatch.setattr(workers, "alive", None)
        told = submit.communicate(timeout=60)[1]
    assert submit.returncode == 1 and "was received, and will be scored" in told


def test_submit_says_when_scores_are_hidden(site):
    site.start({"results": "organizers"}).submit(site.alice, GOOD)
    printed = succeed(*SUBMIT).stdout
    assert "hidden" in printed and "0.727" not in printed


def test_submit_fails_when_scoring_does(site):
    site.start()
    with start(*SUBMIT) as submit:
        submit.stderr.readline()
        evaluations.fail(claim_next(), "It crashed.", final=True)
        told = submit.communicate(timeout=60)[1]
    assert submit.returncode == 1 and "could not be scored: It crashed." in told


@programs.needs_sandbox
def test_a_folder_is_one_run_for_a_program_whose_message_is_printed(site, home):
    programs.start(site, phase={"gold_released": True})
    (home / "mine").mkdir()
    (home / "mine/answers.txt").write_text("yes\n")
    with start("submit", "cws", "mine", "--track", "closed") as submit:
        submit.stderr.readline()
        site.work()
        told = submit.communicate(timeout=60)[1]
    assert submit.returncode == 1 and "Expected 100 lines." in told
    assert "the first answer" not in told
    assert succeed("download", "cws").stdout == "cws/news_test_gold.txt\n"


@programs.needs_sandbox
def test_a_programs_log_is_printed_if_the_organizers_share_it(site, home):
    programs.start(site, programs.program(metadata=f"{programs.COMMAND}log: team"))
    (home / "run.txt").write_text(programs.answers(1))
    site.submit(site.alice, programs.answers(1))
    done = succeed(*SUBMIT)
    assert "is scored" in done.stdout and "\n  the first answer is yes" in done.stderr


def test_a_refused_upload_is_one_line(site, home, monkeypatch):
    site.start()
    assert "--track: closed, open" in refused("submit", "cws", "run.txt")
    assert "absent.txt" in refused("submit", "cws", "absent.txt")
    assert "nothing at this address" in refused("submit", "..", "run.txt")
    (home / "run.txt").write_text("别的 文本\n" * 1000)
    assert "another corpus" in refused(*SUBMIT)
    monkeypatch.setenv("BAKEOFF_MAX_UPLOAD_MB", "0.01")
    assert "limit of 0.01 MiB" in bakeoff(*SUBMIT, BAKEOFF_MAX_UPLOAD_MB="").stderr


def test_the_only_open_phase_and_the_only_track_need_no_naming(site):
    past = PHASE | {"slug": "dev", "closes": "2020-01-01T00:00:00Z"}
    site.start(phases=[past, PHASE], tracks=TASK["tracks"][1:])
    shown = on_terminal("submit", "cws", "run.txt", "--no-wait", "--resources", "A lexicon")
    assert "Uploading" in shown and "on test/open/news" in shown
    assert Submission.objects.get().resources == "A lexicon"


def test_an_archive_fills_several_boards_and_fails_for_its_bad_file(site, home):
    site.start()
    files = {"closed/news.txt": GOOD, "open/news.txt": POOR, "notes.txt": "Hello"}
    (home / "all.zip").write_bytes(zipped(files))
    done = in_process("submit", "cws", "all.zip", "--no-wait")
    assert done.returncode == 1 and "notes.txt was refused" in done.stderr
    assert "test/closed/news" in done.stdout and "test/open/news" in done.stdout


# leaderboard


def test_leaderboard_prints_a_table_or_json_and_imports_no_django(site):
    site.start().submit(site.alice, GOOD)
    site.submit(site.alice, POOR)
    command = "leaderboard", "cws", "--track", "closed"
    done = bakeoff(*command, BAKEOFF_TOKEN="", PYTHONPROFILEIMPORTTIME="1")
    (row,) = [line for line in done.stdout.splitlines() if "Alpha" in line]
    assert "0.727" in row and "httpx" in done.stderr and "django" not in done.stderr
    rows = json.loads(succeed(*command, "--json", "--runs", "all").stdout)["rows"]
    assert [row["rank"] for row in rows if row["role"] == "run"] == [1, 2]
    release.release(site.viewer(), site.phase, results="team")
    assert "not made" in refused(*command)
