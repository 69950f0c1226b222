"""A Chinese reader of the demo meets no English of ours."""

import re
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import parse_qs, urljoin, urlsplit
from zoneinfo import available_timezones

import polib
from django.urls import resolve

from bakeoff.demo import loading, reviewers, segmenters, summarizers
from bakeoff.domain.leaderboards import release
from bakeoff.models import Corpus, StoredFile, Submission, Team, Track, User
from tests.web.tabs import signed_in

ROOT = Path(__file__).parent.parent / "bakeoff"
CHINESE = {"Accept-Language": "zh-hans"}
PHRASE = re.compile(r"(?<![\w./@=-])[A-Za-z]{3,}(?: [A-Za-z]+)*(?![\w./@=-]?[A-Za-z\d])", re.ASCII)
PLACEHOLDER = re.compile(r"\{[^{}]*\}|%\(\w+\)\w|<[^<>]*>")
#: The names of formats, programs and zones, which have no Chinese.
PROPER = {"Bakeoff", "English", "Markdown", "LaTeX", "Lsum"}
SIGNATURE = re.compile(r"[a-z]+\\?\|[!-~]+")
#: The routes that show items, those that differ from task to task, and from reader to reader.
QUOTE_DATA = {"analysis", "board-errors", "compare", "test-set", "run"}
BY_KIND = QUOTE_DATA - {"run"} | {"task", "boards", "board", "upload", "edit-scoring", "results"}
BY_READER = {"task", "boards", "board", "my-team", "team", "my-runs", "run", "upload"}


class Text(HTMLParser):
    """What a page says, to the eye or to a screen reader, and where it links."""

    VERBATIM = {"code", "pre", "textarea", "script", "style"}

    def __init__(self, html):
        super().__init__()
        self.said, self.links, self._verbatim = [], [], 0
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        given = dict(attrs)
        self._verbatim += tag in self.VERBATIM
        self.said += [given.get(x) or "" for x in ("title", "aria-label", "placeholder", "alt")]
        self.links += [given["href"]] if tag == "a" and given.get("href") else []

    def handle_endtag(self, tag):
        self._verbatim -= tag in self.VERBATIM

    def handle_data(self, data):
        self.said += [] if self._verbatim else [data]


def crawl(client, start, seen):
    """Each sort of page and export that is not yet `seen`, with its route and what it says."""
    waiting = [start]
    while waiting:
        address = urlsplit(waiting.pop(0))
        if address.netloc or address.path.startswith("/api/") or address.path.endswith(".zip"):
            continue
        match, query = resolve(address.path), [*parse_qs(address.query)]
        task = match.kwargs.get("task") if match.url_name in BY_KIND and not query else None
        sort = (match.url_name, task, match.kwargs.get("part"), Path(address.path).suffix, *query)
        if sort in seen or query[1:]:
            continue
        seen.add(sort)
        response = client.get(address.geturl(), headers=CHINESE)
        assert response.status_code < 500, address.geturl()
        if response.status_code == 302:
            waiting.append(urljoin(address.path, response.url))
        elif "html" in response["Content-Type"]:
            text = Text(response.text)
            waiting += [urljoin(address.path, link) for link in text.links]
            yield match.url_name, address.geturl(), text.said
        elif "markdown" in response["Content-Type"]:
            table = SIGNATURE.sub("", response.getvalue().decode())
            yield match.url_name, address.geturl(), [table]


def terms():
    """The Latin that the translations keep on purpose, and the names of time zones."""
    catalog = polib.pofile(ROOT / "locale/zh_Hans/LC_MESSAGES/django.po").translated_entries()
    texts = [each.msgstr or each.msgstr_plural[0] for each in catalog]
    texts = [PLACEHOLDER.sub("", each) for each in texts]
    texts += [zone.replace("_", " ") for zone in available_timezones()]
    return PROPER | {phrase for text in texts for phrase in PHRASE.findall(text)}


def names():
    """Those that the demo's teams and data give. A plot may show any part of one."""
    found = [*Track.objects.values_list("slug"), *Corpus.objects.values_list("slug")]
    for model in (Team, Submission, StoredFile):
        found += model.objects.values_list("name")
    return " ".join(["food service", *(name for (name,) in found)])


def test_the_demo_has_no_english_but_its_data_and_its_teams_names(cast, client, monkeypatch):
    for systems in (reviewers, segmenters, summarizers):
        monkeypatch.setattr(systems, "_SYSTEMS", systems._SYSTEMS[:3:2])
    loading.load()
    cast.work()
    cast.slug, cast.organizer = "demo-segmentation", User.objects.get(username="demo-organizer")
    release.release(cast.viewer(), cast.phase, anonymous=True)
    seen = set()
    pages = [*crawl(signed_in(cast.organizer), "/", seen)]
    seen = {sort for sort in seen if sort[0] not in BY_READER or sort[1] not in (None, cast.slug)}
    participant = User.objects.get(username="demo-participant")
    pages += crawl(signed_in(participant), cast.task.get_absolute_url(), seen)
    pages += crawl(client, "/", {sort for sort in seen if sort[0] != "home"})

    files = (ROOT / "demo/data").glob("*/*/*")
    data = " ".join(" ".join(path.read_text(encoding="utf-8").split()) for path in files)
    kept, typed = terms(), names()
    english = {
        phrase: address
        for route, address, said in pages
        for phrase in {each for text in said for each in PHRASE.findall(text)} - kept
        if not (phrase.isupper() or phrase in typed or (route in QUOTE_DATA and phrase in data))
    }
    assert english == {}
    assert QUOTE_DATA | {"board", "results", "team", "audit-log", "account_login"} <= {
        route for route, _address, _said in pages
    }
    assert any(re.search("队伍 [A-Z2-7]{6}", text) for *_place, said in pages for text in said)
