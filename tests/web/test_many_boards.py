from django.urls import reverse

from bakeoff.domain.submissions import primaries
from bakeoff.domain.teams import grants, grid
from tests import scale
from tests.world import GOOD, PERFECT, PHASE, POOR


def test_pages_take_no_more_queries_with_more_boards(cast):
    counts = []
    for size in (1, 2):
        scale.play(scale.load(cast, corpora=size, rounds=size))
        counts.append([scale.page_queries(cast, user) for user in (cast.alice, cast.organizer)])
    assert counts[1] == counts[0]


def test_boards_that_are_read_together_keep_their_own_rules(cast):
    rules = {
        "test": {"runs_total": 5},
        "latest": {"primary": "latest", "runs_total": 4},
        "blind": {"results": "organizers", "primary": "best"},
    }
    world = cast.start(phases=[PHASE | {"slug": slug} | rules[slug] for slug in rules])
    best, _poor, _good, latest, hidden = (
        world.upload(world.alice, text, phase=phase).pk
        for phase, text in [
            *[("test", GOOD), ("test", POOR), ("latest", GOOD), ("latest", POOR)],
            ("blind", GOOD),
        ]
    )
    rival = world.submit(world.bob, PERFECT)

    def seen(user):
        cells = grid.cells(world.viewer(user), world.alpha)[::2]  # The closed track's.
        return [(cell.primary and cell.primary.pk, cell.quota.left) for cell in cells]

    assert seen(world.alice) == [(best, 3), (latest, 2), (None, None)]
    assert seen(world.organizer) == [(best, 3), (latest, 2), (hidden, None)]
    entries = [run.entry for run in world.viewer().runs()]
    found = primaries.each_as_seen(world.viewer(), entries)
    assert set(found.values()) == {best, latest, hidden, rival.pk}


def test_grants_that_share_a_board_each_name_their_own(cast):
    world = cast.start({"runs_total": 1})
    closed, open_ = world.board(), world.board("open")
    made = [
        grants.grant(world.viewer(), world.alpha, boards, extra_runs=1)
        for boards in ([closed, open_], [closed])
    ]
    assert list(grants.describe_each(made).values()) == [
        f"Extra runs: 1. Boards: {closed}; {open_}.",
        f"Extra runs: 1. Boards: {closed}.",
    ]


def test_the_grant_form_takes_no_more_queries_with_more_grants(cast, client):
    world, counts = cast.start({"runs_total": 1}), []
    client.force_login(world.organizer)
    for number in (1, 2, 3):
        grants.grant(world.viewer(), world.alpha, [world.board()], extra_runs=number)
        with scale.queries() as counted:
            page = client.get(reverse("grant", args=[world.slug, world.alpha.pk])).text
        assert page.count("Granted before: Extra runs") == number
        counts.append(counted.count)
    assert counts[0] == counts[1] == counts[2]
