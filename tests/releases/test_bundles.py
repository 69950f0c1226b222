"""An earlier release's bundles import, and score as they did."""

import pytest

from tests.releases.served import ORGANIZER, ServedSite, pinned_answers

CREATE_OWNER = f"""
    from bakeoff.domain import accounts
    accounts.create({ORGANIZER!r}, email="", password=None, organizer=True)
"""


def references(board):
    return {row["role"]: row["metrics"] for row in board["rows"] if row["role"] != "run"}


def test_bundles_give_the_same_signatures_baselines_and_toplines(release, database, tmp_path):
    pinned = pinned_answers(release)["boards"]
    tasks = tuple(bundle.stem for bundle in release.glob("demo-*.zip"))
    with ServedSite(tmp_path, postgres=database) as site:
        site.python(CREATE_OWNER)
        for task in tasks:
            site.command("task", "import", release / f"{task}.zip", "--owner", ORGANIZER)
        site.serve()
        boards = {slugs: site.board(slugs)["json"] for slugs in pinned if slugs.startswith(tasks)}

    assert len(boards) >= 5
    for slugs, new in boards.items():
        old = pinned[slugs]["runs=primary"]["organizer"]["json"]
        for setting in ("signature", "metric", "significance"):
            assert new[setting] == old[setting], slugs
        assert references(new).keys() == references(old).keys() >= {"baseline"}
        for role, expected in references(old).items():
            found = references(new)[role]
            assert {name: found[name] for name in expected} == pytest.approx(expected, abs=1e-12)
