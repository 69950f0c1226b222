"""An earlier release's backup restores, and shows the results that it showed."""

import pytest

from tests.releases.served import pinned_answers

#: Boards that are meant to differ from a release's, as {"1.0.0": {"task/phase/track/corpus": why}}.
#: Each must really differ, and needs a test of its own for what it shows instead.
CORRECTED_ON_PURPOSE = {
    "1.0.0": {
        "not-admitted/test/closed/news": "A team that is not admitted is not ranked.",
        **{
            f"frozen/test/{track}/{corpus}": "Post-evaluation runs are ranked by the frozen metric."
            for track in ("closed", "open")
            for corpus in ("news", "cooking")
        },
    }
}

RANK_AGAIN = "from bakeoff.domain import boards; boards.touch()"


def differences(old, new, path=""):
    """Where `new` lacks or changes something of `old`. It may have more keys, but no more rows."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            if key in new:
                yield from differences(value, new[key], f"{path}/{key}")
            else:
                yield f"{path}/{key} is gone"
    elif isinstance(old, list) and isinstance(new, list):
        if len(old) != len(new):
            yield f"{path} had {len(old)} items and has {len(new)}"
        for index, pair in enumerate(zip(old, new, strict=False)):
            yield from differences(*pair, f"{path}/{index}")
    elif old != new or isinstance(old, bool) != isinstance(new, bool):
        yield f"{path} was {old!r} and is {new!r}"


def changed_boards(site, release, people):
    """The first few differences of each board that these people see otherwise than they did."""
    changed = {}
    for slugs, queries in pinned_answers(release)["boards"].items():
        old = {query: {who: queries[query][who] for who in people} for query in queries}
        new = {query: {who: site.board(slugs, query, who) for who in people} for query in queries}
        if found := list(differences(old, new)):
            changed[slugs] = found[:5]
    return changed


def unexplained(changed, release):
    corrected = CORRECTED_ON_PURPOSE.get(release.name, {})
    return {slugs: found for slugs, found in changed.items() if slugs not in corrected}


def test_every_board_answers_as_it_did(restored, release):
    changed = changed_boards(restored, release, ["organizer", "visitor"])
    assert unexplained(changed, release) == {}
    assert set(changed) == set(CORRECTED_ON_PURPOSE.get(release.name, {}))


def test_every_board_results_and_run_page_opens(restored, release):
    pages = pinned_answers(release)["pages"]
    statuses = {page: restored.organizer.get(page).status_code for page in pages}
    assert {page: status for page, status in statuses.items() if status != 200} == {}


def test_ranking_again_from_the_stored_scores_changes_no_board(restored, release):
    restored.python(RANK_AGAIN)
    restored.wait_until_idle()
    assert unexplained(changed_boards(restored, release, ["organizer"]), release) == {}


@pytest.mark.parametrize(
    ("new", "found"),
    [
        ({"rows": [{"rank": 1, "note": ""}], "more": 1}, []),
        ({"rows": [{}]}, ["/rows/0/rank is gone"]),
        ({"rows": [{"rank": 2}]}, ["/rows/0/rank was 1 and is 2"]),
        ({"rows": [{"rank": True}]}, ["/rows/0/rank was 1 and is True"]),
        ({"rows": [{"rank": 1}, {"rank": 2}]}, ["/rows had 1 items and has 2"]),
        ({"rows": None}, ["/rows was [{'rank': 1}] and is None"]),
    ],
)
def test_only_new_keys_pass_for_no_difference(new, found):
    assert list(differences({"rows": [{"rank": 1}]}, new)) == found
