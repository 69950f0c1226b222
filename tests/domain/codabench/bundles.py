"""A small competition in both versions of its format. Files are a mapping from their paths."""

import io
import zipfile

import yaml

from bakeoff.domain.setup.bundles import sources
from scoring import File

DEV = "".join(f"d{number}\t{'yes' if number % 3 else 'no'}\n" for number in range(20))
TEST = "".join(f"t{number}\t{'yes' if number % 2 else 'no'}\n" for number in range(20))
SCORER = """\
import json, sys
gold, run = (open(f"{sys.argv[1]}/{x}").readlines() for x in ("ref/truth.tsv", "res/answer.tsv"))
right = [ours == theirs for ours, theirs in zip(gold, run)]
scores = {"early": sum(right[:10]) / 10, "late": sum(right[10:]) / 10, "wrong": right.count(False)}
"""
PROGRAM = {
    "metadata.yaml": "command: python3 $program/score.py $input $output\n",
    "score.py": SCORER + 'json.dump(scores, open("/app/output/scores.json", "w"))\n',
}
OLD_PROGRAM = {
    "metadata": "command: python $program/score.py $input $output\ndescription: Scores it\n",
    "score.py": SCORER
    + 'open(sys.argv[2] + "/scores.txt", "w").writelines(f"{k}:{v}\\n" for k, v in scores.items())',
}

VERSION_2 = """\
version: 2
title: Yes or No 2027
description: Answer each question.
image: logo.png
registration_auto_approve: True
docker_image: codalab/codalab-legacy:py312
terms: terms.md
pages:
  - {title: Overview, file: overview.md}
tasks:
  - {index: 0, name: Practice, scoring_program: scorer/, reference_data: dev/}
  - {index: 1, name: Exam, scoring_program: scorer, reference_data: test}
solutions: []
solutions:
  - {index: 0, tasks: [0], path: solution/}
phases:
  - index: 1
    name: Final
    start: 2090-02-01 12:30:00
    end:
    max_submissions: 2
    max_submissions_per_day: 0
    hide_output: true
    tasks: [1]
  - index: 0
    name: Development
    description: Try things out.
    start: 1-2-2020
    end: 2090-01-31
    starting_kit: kit
    tasks: [0]
leaderboards:
  - title: Results
    submission_rule: Force_Best
    primary_index: 2
    columns:
      - {index: 0, key: early, title: Early, precision: 4}
      - {index: 1, key: late, title: Late, hidden: true}
      - {index: 2, key: mean, title: Mean, computation: avg, computation_indexes: [0, 1]}
      - {index: 3, key: wrong, title: Errors, sorting: asc, computation: null}
"""
VERSION_1 = """\
title: Yes or No 2019
has_registration: False
end_date: null
html: {overview: overview.html, terms: terms.html}
phases:
  2:
    phasenumber: 2
    label: Evaluation
    start_date: 2090-03-01
    scoring_program: again.zip
    reference_data: test.zip
    leaderboard_management_mode: hide_results
  1:
    phasenumber: 1
    label: Practice
    start_date: 2019-01-15 18:53:00+01:00
    max_submissions: 999
    scoring_program: scorer.zip
    reference_data: dev.zip
    public_data: kit.zip
    datasets:
      1: {name: Training data, url: "https://example.org/train.tgz"}
      2: {name: Script, url: "javascript:alert(1)"}
leaderboard:
  leaderboards:
    Others: &OTHERS {label: Others, rank: 2}
    Results: &RESULTS {label: Results, rank: 1}
  columns:
    wrong: {leaderboard: *RESULTS, label: Errors, rank: 2, sort: asc, numeric_format: 0}
    early: {leaderboard: *RESULTS, label: Early, rank: 1, numeric_format: 3}
    late: {leaderboard: *OTHERS, label: Late, rank: 1}
"""


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def under(folder, files):
    return {f"{folder}/{name}": data for name, data in files.items()}


def answers(wrong):
    """A run for the first phase, whose first few answers are wrong."""
    return {"answer.tsv": "?\n" * wrong + "".join(DEV.splitlines(keepends=True)[wrong:])}


def version_2(edit=None):
    """With folders. `edit` changes its settings in place."""
    text = VERSION_2
    if edit:
        edit(settings := yaml.safe_load(text))
        text = yaml.safe_dump(settings)
    return {
        "competition.yaml": text,
        "terms.md": "Research only.\n",
        "overview.md": "# Yes or no\n\nAnswer $n_1$ *questions*.\n",
        "dev/truth.tsv": DEV,
        "test/truth.tsv": TEST,
        "kit/README.md": "Start here.\n",
        **under("scorer", PROGRAM),
        **under("solution", answers(1)),
    }


def version_1():
    """With inner zips."""
    return {
        "competition.yaml": VERSION_1,
        "terms.html": "<p>Research <b>only</b>.</p>",
        "overview.html": "<h1>Yes or no</h1>\n\n    <p>Answer them.</p>",
        "dev.zip": zipped({"truth.tsv": DEV}),
        "test.zip": zipped({"truth.tsv": TEST}),
        "kit.zip": zipped({"README.md": "Start here.\n"}),
        "scorer.zip": zipped(OLD_PROGRAM),
        "again.zip": zipped(under("wrapped", OLD_PROGRAM)),
    }


def written(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return folder


def read(files):
    return sources.from_archive(File("bundle.zip", zipped(files)))


def report(bundle):
    return "\n".join(bundle.notes)


def members(file):
    with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
