"""Every route of the site, with who may use it and the addresses at which to try it."""

import itertools
import re

from django.urls import get_resolver

from bakeoff.domain.teams import invitations

#: For each audience, the routes that nobody outside it may use. What the first group shows
#: depends on the release rules. A new route must be added here before the tests pass.
AUDIENCES = {
    "anyone": """
        image
        home task page licence training input gold boards board compare analysis board-export
        board-errors overall overall-export read_overall
        unsubscribe
        results phase-results paper run healthz metrics set_language account_signup account_login
        account_logout account_inactive account_reset_password account_reset_password_done
        account_reset_password_from_key account_reset_password_from_key_done resume
        provider-sign-in provider-callback socialaccount_signup
        openapi-json openapi-view api-root ^api/ read_site list_tasks read_task read_page
        list_announcements download_training download_input download_gold read_run read_leaderboard
        run-in-task
        compare_runs attachment given-input download_attachment download_given_input
    """,
    "accounts": """
        connect-provider disconnect-provider send-verification verify-email
        account change-email revoke-token delete-account account_change_password
        account_set_password my-team join upload upload-archive my-runs new-task import-task
        invitation
        notices choose-notices
        who_am_i list_tokens revoke_token import_task accept_licence create_team list_teams
        join_team upload_run upload_archive list_runs
    """,
    "insiders": """
        team edit-team renew-invitation remove-member run-file receipt edit-run make-primary
        withdraw read_team edit_team renew_invitation leave_team read_grid edit_run make_primary
        withdraw_run download_run clear-primary clear_primary
        edit-answers
        make-system-primary clear-system-primary make_system_primary clear_system_primary
    """,
    "organizers": """
        manage publish preview export delete-task edit-task edit-scoring add-organizer
        remove-organizer setup add-part edit-part delete-part data test-set delete-test-set
        correction switch discard teams approve decide grant add-member upload-for runs move
        disqualify reinstate queue retry release edit-release freeze announcements retract audit-log
        images replace-image delete-image static-site
        withdraw-invitation attachments add-attachment edit-attachment delete-attachment offer-input
        add-question edit-question move-question delete-question
        letters write-letter withdraw-letter
        export_task release_results freeze_results take-back appoint unappoint appoint_run
        unappoint_run programs program program-file use-program delete-program
        imported-scores all-runs rank-by-imported remove-imported restore-imported download_all_runs
        read_imported_scores import_scores rank_by_imported_scores remove_imported_scores
        restore_imported_scores
        teams-csv decide-many task-runs loads load undo-load discard-load decide_teams
        download_teams download_task_runs begin_load list_loads read_load discard_load confirm_load
        undo_load
    """,
    "admins": "users user reset-link",
}
AUDIENCE = {name: who for who, names in AUDIENCES.items() for name in names.split()}
#: An answer takes seconds, and holds what other routes show. Walks ask only for a refusal.
SLOW = {"static-site"}

_PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>")
_LITERAL = {
    "^api/": "api/unknown",
    "account_reset_password_from_key": "accounts/password/reset/key/1-wrong/",
}


def patterns(resolver=None, prefix=""):
    """The name and pattern of every route. One with no name goes by its pattern."""
    for each in (resolver or get_resolver()).url_patterns:
        route = prefix + str(each.pattern)
        if hasattr(each, "url_patterns"):
            yield from patterns(each, route)
        else:
            yield each.name or route, route


def addresses(world, run, other, skipped=SLOW):
    """Each route's name with an address about `run`, whose rival on the board is `other`."""
    board, team = run.board, run.team
    values = {
        "task": [world.slug],
        "phase": [board.phase.slug],
        "track": [board.track.slug],
        "corpus": [board.corpus.slug],
        "subtask": [board.corpus.subtask.slug],
        "attachment": [each.pk for each in board.corpus.attachments.all()] or [0],
        "program": [each.pk for each in board.corpus.subtask.programs.all()] or [0],
        **dict.fromkeys(
            ["question", "before"], [each.pk for each in world.task.questions.all()[:1]] or [0]
        ),
        "image": [each.name for each in world.task.images.all()] or ["none.png"],
        "slug": ["rules"],
        "page": ["rules"],
        "team": [team.pk],
        "user": [run.uploader_id],
        "run": [run.pk],
        "id": [run.pk],
        "evaluation": [run.current_id],
        "number": [1],
        "load": [world.task.loads.get_or_create(name="past.zip")[0].pk],
        "topic": ["results"],
        "provider": ["github"],
        "part": ["phases"],
        "pk": [board.phase.pk],
        "invitation": [other.team.invitation],
        "secret": ["unknown", invitations.invite(world.viewer(), None, invitee="Dana").secret],
        "key": [run.pk, "topline"],
        "format": ["csv", "json", "md", "tex"],
    }
    views = ["?runs=all", "?runs=post-evaluation", "?significance=bootstrap"]
    categories = [f"?category={name}" for name, _size in board.test_set.version.category_sizes]
    queries = {
        "board": [*views, *categories, "?sort=team"],
        "read_leaderboard": [*views, *categories],
        **dict.fromkeys(["overall", "overall-export", "read_overall"], views[:1]),
        "board-export": categories,
        "compare": [f"?a={run.pk}", f"?a={other.pk}&b={run.pk}", f"?a={run.pk}&b=topline"],
        "compare_runs": [f"?a={other.pk}&b={run.pk}", f"?a={run.pk}&b=topline"],
        **dict.fromkeys(["remove-imported", "remove_imported_scores"], ("?column=rating",)),
        "audit-log": ["?licences"],
    }
    for name, route in patterns():
        if name in skipped:
            continue
        route = _LITERAL.get(name, route)
        if route.startswith("users/"):
            route = route.replace("<int:pk>", "<int:user>")
        if name == "download_attachment":
            route = _PARAMETER.sub(lambda found: found[0].replace("id>", "attachment>"), route)
        template = _PARAMETER.sub("{}", route)
        for chosen in itertools.product(*(values[each] for each in _PARAMETER.findall(route))):
            for query in ["", *queries.get(name, [])]:
                yield name, f"/{template.format(*chosen)}{query}"
