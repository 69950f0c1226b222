from tests.scoring.test_fields import CASES

TASK = """
slug: heads
title: Headlines
kind: summarization
metric: rouge1_f
tracks: [{slug: open, kind: open}]
corpora: [{slug: news}]
phases: [{slug: test, data: {news: {gold: refs.jsonl}}}]
"""


def test_a_newcomer_picks_the_field_of_a_file_that_was_chosen_once(site, person, tmp_path):
    folder = CASES / "reference-column-scored-as-run"
    (tmp_path / "refs.jsonl").write_bytes((folder / "refs.jsonl").read_bytes())
    (tmp_path / "task.yaml").write_text(TASK)
    site.command("user", "create", "host", "--email", "host@example.org", "--organizer")
    site.command("task", "import", tmp_path / "task.yaml", "--owner", "host")
    newcomer = person()
    newcomer.sign_up("newcomer")
    newcomer.make_team("heads", "Team A")
    newcomer.follow("Upload")
    newcomer.field("File").set_input_files(folder / "run.jsonl")
    newcomer.press("Upload")
    newcomer.sees("Two roads are shut")

    newcomer.field("model_summary").check()
    newcomer.press("Upload")
    newcomer.sees("0.3750")
    newcomer.sees("Text field: model_summary")
