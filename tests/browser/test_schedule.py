"""The 2005 schedule on the real data, lived through in a browser from creation to publication."""

import shutil
import zipfile
from datetime import UTC, datetime, timedelta

import pytest

TASK = "/tasks/sighan2005/"
BOARD = TASK + "leaderboards/test/open/pku/"
TEAMS = {"Lexicon": "jieba-no-hmm", "Markov": "jieba", "Perceptron": "thulac"}


def set_deadline(host, hours):
    anywhere_on_earth = datetime.now(UTC) + timedelta(hours=hours - 12)
    host.follow("Manage", "Set-up", "Edit Test")
    host.field("Closes").fill(f"{anywhere_on_earth:%Y-%m-%dT%H:%M}")
    host.field("Time zone").select_option("AoE")
    host.field("Default primary run").select_option("latest")
    host.field("Runs in total").fill("2")
    host.press("Save")


def release(host, results, *, gold=False):
    host.follow("Manage", "Release", "Change what is released")
    host.field("Results").select_option(results)
    host.field("Release the gold").set_checked(gold)
    host.press("Save")


def create(host, release_zip):
    host.follow("Create a task", "From a bundle")
    host.field("Bundle").set_input_files(release_zip)
    host.press("Create the draft")
    host.sees("This task is a draft")
    release(host, "organizers")
    set_deadline(host, hours=48)
    host.follow("Checklist")
    host.sees("second account")
    host.follow("Set-up", "Edit the settings")
    host.field("Registration").select_option("approval")
    host.press("Save")
    host.follow("Checklist")
    host.sees("Nothing is missing")


def register(host, member, name):
    member.sign_up(name.lower())
    member.make_team("sighan2005", name)
    member.sees("waiting for an organizer")
    host.follow("Manage", "Teams")
    host.press("Approve")
    member.visit(TASK + "corpora/pku/licence/")
    member.press("I accept")
    with member.page.expect_download() as download:
        member.follow("Test input")
    assert download.value.suggested_filename == "pku_test_input.txt"


def correct_gold(host, corrected):
    host.follow("Manage", "Data", "Check or correct Test PKU")
    host.sees("0.874")
    host.field("Gold").set_input_files(corrected)
    host.press("Check and rescore")
    host.sees("Rescored: 6 of 6")
    host.sees("Rank changes")
    host.press("Switch all boards")
    host.sees("now show the new version")


@pytest.mark.parametrize("site", ["celery"], indirect=True)
def test_a_whole_shared_task_is_run_from_the_browser(real_data, site, person, tmp_path):
    runs = real_data / "icwb2-runs"
    created = site.command("user", "create", "host", "--email", "host@example.org", "--organizer")
    host, visitor = person(), person()
    host.sign_in("host", created.split()[-1])
    create(host, shutil.make_archive(tmp_path / "icwb2-data", "zip", real_data, "icwb2"))
    assert visitor.visit(TASK).status == 404
    host.press("Publish")

    members = {name: person() for name in TEAMS}
    for name, member in members.items():
        register(host, member, name)
        member.upload(runs / f"pku/{TEAMS[name]}.utf8", "Open", "PKU")
        member.sees("have not released this phase's scores")
    markov, lexicon = members["Markov"], members["Lexicon"]
    markov.does_not_see("0.818")
    assert markov.page.request.get(BOARD).status == 403

    with zipfile.ZipFile(tmp_path / "closed.zip", "w") as archive:
        for corpus in ("pku", "cityu"):
            archive.write(runs / corpus / "fewest-words.utf8", f"{corpus}_test_result_C_a.utf8")
        archive.write(runs / "pku/fewest-words.utf8", "msr_test_result_C_a.utf8")
    lexicon.follow("Upload", "Fill many boards from one archive")
    lexicon.field("Archive").set_input_files(tmp_path / "closed.zip")
    lexicon.field("I affirm").check()
    lexicon.press("Upload")
    lexicon.sees("Refused")
    assert ["Received" in row for row in lexicon.rows()] == [True, False, True]

    markov.fill_upload(runs / "pku/backward-match.utf8", "Open", "PKU")
    set_deadline(host, hours=-1)
    markov.press("Upload")
    markov.sees("The deadline was")

    release(host, "team")
    markov.follow("My runs", "jieba")
    markov.sees("0.818")
    markov.does_not_see("It ranks")
    assert visitor.visit(BOARD).status == 403

    # A gold that sides with jieba on most lines is no real correction, but it moves ranks.
    gold = (real_data / "icwb2/gold/pku_test_gold.utf8").read_text().splitlines()
    jieba = (runs / "pku/jieba.utf8").read_text().splitlines()
    (tmp_path / "gold.utf8").write_text("\n".join(jieba[:1500] + gold[1500:]))
    correct_gold(host, tmp_path / "gold.utf8")

    host.follow("Release", "Freeze the results")
    host.press("Freeze")
    host.sees("results are frozen")
    release(host, "public", gold=True)
    visitor.visit(BOARD)
    official = visitor.rows()
    assert [name for row in official for name in TEAMS if name in row] == [
        "Markov",
        "Lexicon",
        "Perceptron",
    ]

    lexicon.upload(tmp_path / "gold.utf8", "Open", "PKU")
    lexicon.sees("1.000")
    lexicon.sees("Post-evaluation")
    lexicon.follow("Error analysis")
    visitor.visit(BOARD)
    assert visitor.rows() == official
    visitor.sees("Post-evaluation")
