"""What the site holds, and what it shows to an organizer, in forms that can be compared."""

from itertools import product

from django.apps import apps
from django.test import Client

from bakeoff.domain import accounts
from bakeoff.domain.leaderboards import reading, upkeep
from bakeoff.domain.notices import reading as notices
from bakeoff.domain.setup import downloads
from bakeoff.domain.setup.bundles import exporting
from bakeoff.domain.submissions import quotas
from bakeoff.models import User
from tests.domain.stateful.stage import TEAMS

#: Models that only serve to work out the rankings, and that nobody sees.
_WORKINGS = {"Build", "Board", "Evaluation", "Vector", "StoredFile"}


def tables():
    """The rows of the database, the audit log among them."""
    found = {}
    for model in apps.get_app_config("bakeoff").get_models(include_auto_created=True):
        if model.__name__ not in _WORKINGS:
            found[model.__name__] = list(model.objects.order_by("pk").values())
    # Ranking a board again replaces its rows, even with equal ones.
    found["Ranking"] = sorted(repr(row | {"id": None}) for row in found["Ranking"])
    return found


class Reader:
    def __init__(self, stage):
        self.stage = stage
        token = accounts.issue_token(stage.organizer, "Reader")
        self.client = Client(headers={"Authorization": f"Bearer {token}"})
        self.client.force_login(stage.organizer)

    def page(self, address, **query):
        response = self.client.get(address, query)
        assert response.status_code == 200, (address, query)
        return response

    def api(self, route, **query):
        return self.page(f"/api/v1/tasks/{self.stage.slug}/{route}", **query).json()

    def boards(self):
        """The JSON of every view of every board, by phase, track and view."""
        viewer, found = self.stage.viewer(), {}
        for board in viewer.boards():
            views = {runs: {"runs": runs} for runs in ["primary", "all"]}
            views |= {method: {"method": method} for method in board.rubric.significance}
            if board.phase.is_frozen:
                views["post-evaluation"] = {"runs": "post-evaluation"}
            for view, query in views.items():
                document = reading.leaderboard(viewer, board, **query)
                del document["updating"]
                if view == "post-evaluation" and not runs_of(document):
                    document["rows"] = []  # With no run, the table is not shown.
                found[board.phase.slug, board.track.slug, view] = document
        return found

    def quotas(self):
        """The runs left in total and today, by team, phase and track."""
        found, every_board = {}, list(self.stage.viewer().boards())
        for team, board in product(TEAMS, every_board):
            quota = quotas.of(upkeep.entry(self.stage.teams[team], board), self.stage.now)
            found[team, board.phase.slug, board.track.slug] = (quota.total, quota.today)
        return found

    def notices(self):
        """Who has which. Nobody reads theirs, so an undoing must leave no news behind."""
        rows = [(user, notices.current(user)) for user in User.objects.exclude(notices=None)]
        return sorted(
            (user.username, words.headline)
            for user, current in rows
            for _notice, words in notices.worded(user, current)
        )

    def downloads(self):
        viewer, corpus = self.stage.viewer(), self.stage.corpus_row()
        training = corpus.training and downloads.training(viewer, corpus).data
        return {"training": training, "bundle": exporting.bundle(viewer.task).data}

    def comparison(self, phase, a, b, **query):
        return self.api(f"compare/{phase}/news", a=a, b=b, **query)

    def comparison_page(self, phase, a, b, **query):
        return self.page(f"/tasks/{self.stage.slug}/compare/{phase}/news/", a=a, b=b, **query)


def runs_of(document):
    return [row for row in document["rows"] if row["role"] == "run"]
