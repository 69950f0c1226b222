"""All that is shown of a frozen phase's results."""

import re

from django.utils.html import strip_tags

from tests.domain.stateful.reader import runs_of
from tests.domain.stateful.stage import TEAMS, TRACKS

#: The machine renames things "Renamed1", "Renamed2" and so on, and never gives a name twice.
RENAMED = "Renamed"
#: Pages are slow, so they are read again only when one of these tables has changed.
_SETUP = ["Task", "Phase", "Track", "Corpus", "TestSet", "Team", "Team_barred_from"]


class Results:
    """Made just after a freeze, to compare all that comes later with."""

    def __init__(self, reader, phase, tables, boards):
        self.reader, self.phase = reader, phase
        self.setup = [tables[name] for name in _SETUP]
        self.names = {reader.stage.named_row(what).name for what in [*TEAMS, *TRACKS, "news"]}
        self.rows = [row for track in TRACKS for row in runs_of(boards[phase, track, "primary"])]
        self.records, self.pages = self._records(boards), self._pages()

    def check(self, tables, boards):
        assert self._records(boards) == self.records
        setup = [tables[name] for name in _SETUP]
        if setup != self.setup:
            assert self._pages() == self.pages
        self.setup = setup

    def _records(self, boards):
        phase = self.reader.stage.phase_row(self.phase)
        official = self.reader.stage.viewer().runs().filter(post_evaluation=False)
        official = official.filter(entry__board__test_set__phase=phase)
        found = {
            "rules": (phase.opens, phase.closes, phase.primary),
            "runs": list(official.values("pk", "name", "resources", "standing", "entry")),
        }
        for (slug, track, view), document in boards.items():
            if slug == self.phase:
                found[track, view] = (
                    self._later(document) if view == "post-evaluation" else document
                )
        return found

    def _later(self, document):
        """What stays of the post-evaluation table while its rows come and go."""
        teams = " ".join(row["team"] for row in runs_of(document))
        return document["metric"], document["significance"], self._new_names(teams)

    def _pages(self):
        reader, task, found = self.reader, f"/tasks/{self.reader.stage.slug}", {}
        for track in TRACKS:
            export = f"{task}/leaderboards/{self.phase}/{track}/news/export.md"
            found[track, "export"] = reader.page(export).getvalue().decode()
            later = reader.page(export, runs="post-evaluation").getvalue().decode()
            found[track, "post-evaluation export"] = self._new_names(later)
        if not self.rows:
            return found
        first, last = self.rows[0], self.rows[-1]
        comparison = reader.comparison_page(self.phase, first["id"], last["id"])
        verdict = re.sub(r"(?s)<select.*?</select>", "", comparison.text)  # The choices may grow.
        team = reader.page(f"{task}/teams/{first['team_id']}/").text
        phase = reader.stage.phase_row(self.phase)
        grid = re.search(rf'(?s)aria-labelledby="phase-{phase.pk}".*?</table>', team)[0]
        run = reader.page(f"/runs/{first['id']}/").text
        return found | {
            "significant": comparison.context["finding"].significant,
            "comparison": (_scores(verdict), self._new_names(comparison.text)),
            "grid": (_scores(grid), self._new_names(grid)),
            "run": (_scores(run), self._new_names(run)),
        }

    def _new_names(self, text):
        return set(re.findall(rf"{RENAMED}\d+", text)) - self.names


def _scores(html):
    return re.findall(r"\b[01]\.\d{3,}", strip_tags(html))
