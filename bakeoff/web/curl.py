"""The curl command that sends what an upload form holds, for those who install nothing."""

import re
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from django.conf import settings
from django.http import HttpRequest

from bakeoff.domain.questions.shown import PREFIX
from bakeoff.models import Question, Task, Team
from bakeoff.text import without_controls


@dataclass(frozen=True)
class Command:
    line: str
    #: The file that it sends, which stands for the reader's own.
    file: str
    #: The words in it that stand for something still to be chosen, each with what it may be.
    blanks: Mapping[str, list[str]]


def for_run(
    request: HttpRequest, task: Task, held: Mapping[str, str], team: Team | None
) -> Command:
    """`held` is what the form holds. A `team` is the one that an organizer uploads for."""
    draft = _Draft(task, held)
    draft.choose("phase", [each.slug for each in task.phases.all()])
    draft.choose("track", [each.slug for each in task.tracks.all()])
    draft.choose("corpus", [each.slug for each in task.corpora.all()])
    if team:
        draft.fields.append(f"team={team.pk}")
    return draft.finish(request, "submissions", "run.txt")


def for_archive(request: HttpRequest, task: Task, held: Mapping[str, str]) -> Command:
    draft = _Draft(task, held)
    draft.choose("phase", [each.slug for each in task.phases.all()])
    if held.get("track"):
        draft.choose("track", [each.slug for each in task.tracks.all()])
    return draft.finish(request, "archives", "runs.zip")


def _quoted(word: str) -> str:
    """shlex's way with an apostrophe is hard to read, and PowerShell would split the word there."""
    if "'" in word and not re.search(r'["“”„$`\\!]', word):
        return f'"{word}"'
    return shlex.quote(word)


class _Draft:
    def __init__(self, task: Task, held: Mapping[str, str]) -> None:
        self._task, self._held = task, held
        self._blanks: dict[str, list[str]] = {}
        self.fields: list[str] = []

    def choose(self, name: str, known: list[str]) -> None:
        """A board is never guessed: a run on the wrong one would use up quota."""
        chosen = known[0] if len(known) == 1 else self._held.get(name)
        self.fields.append(f"{name}={chosen if chosen in known else self._blank(name, known)}")

    def finish(self, request: HttpRequest, route: str, file: str) -> Command:
        site = settings.SITE_URL or request.build_absolute_uri("/").rstrip("/")
        words = [f"{site}/api/v1/tasks/{self._task.slug}/{route}"]
        for field in self.fields:
            words += ["-F", field]
        for field in self._typed():
            # -F would take a value that starts with @ or < for a file to read.
            words += ["--form-string", without_controls(field, " ")]
        words += ["-F", f"file=@{file}"]
        quoted = " ".join(map(_quoted, words))
        line = f'curl -H "Authorization: Bearer $TOKEN" {quoted}'
        return Command(line, file, self._blanks)

    def _typed(self) -> Iterator[str]:
        for name in ("name", "resources", "field", "id_field"):
            if value := self._held.get(name, "").strip():
                yield f"{name}={value}"
        for question in self._task.questions.filter(about=Question.About.RUN):
            value = self._held.get(PREFIX + question.slug, "").strip()
            if not value and question.required:
                value = self._blank(f"your-{question.slug}", question.offered)
            if value:
                yield f"answer={question.slug}={value}"

    def _blank(self, name: str, known: list[str]) -> str:
        self._blanks[name.upper()] = known
        return name.upper()
