"""Organizers' Markdown, and how it names their images."""

import posixpath
import re
from collections.abc import Container, Iterable, Iterator
from urllib.parse import unquote

from django.utils.text import slugify
from markdown_it import MarkdownIt
from markdown_it.token import Token

from bakeoff.models import Task

MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])

_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp")
_LONGEST_STEM = 60
_ELSEWHERE = re.compile(r"/|[a-z][a-z0-9+.-]*:", re.IGNORECASE)


def image_name(path: str) -> str:
    """“Figs/Flow chart.PNG” is “figs-flow-chart.png”. Without an image's suffix it is empty."""
    stem, dot, suffix = path.lower().rpartition(".")
    if dot + suffix not in _SUFFIXES:
        return ""
    words = slugify(re.sub(r"[./\\]", "-", stem), allow_unicode=True)
    return (words[-_LONGEST_STEM:].strip("-_") or "image") + dot + suffix


def path_of(address: str) -> str:
    """The path that an address in Markdown gives, if it is relative."""
    return "" if _ELSEWHERE.match(address) else unquote(re.split("[?#]", address)[0])


def shortened(address: str, task: Task) -> str:
    """The address of one of the task's images, as a browser copies it, becomes the name alone."""
    found = re.fullmatch(rf"(?:https?://[^/]+)?{task.get_absolute_url()}images/([^/]+)", address)
    return found[1] if found else address


def meant(address: str, names: Container[str]) -> str | None:
    """Which of these images it names: by its whole path, or else without the folders."""
    path = path_of(address).replace("\\", "/")
    candidates = image_name(path), image_name(posixpath.basename(path))
    return next((name for name in candidates if name in names), None)


def inline(tokens: Iterable[Token]) -> Iterator[Token]:
    return (child for token in tokens for child in token.children or ())


def image_addresses(source: str) -> list[str]:
    """Of the images that it shows, each once."""
    tokens = inline(MARKDOWN.parse(source)) if "![" in source else ()
    return list(dict.fromkeys(str(each.attrs["src"]) for each in tokens if each.type == "image"))


def of_task(task: Task) -> Iterator[tuple[str, str]]:
    """All of its Markdown, each text with the title under which it stands."""
    yield task.title, task.description
    for titled in (task.pages.all(), task.announcements.all()):
        yield from ((each.title, each.body) for each in titled)
    yield from ((track.name, track.rules) for track in task.tracks.all())
    for corpus in task.corpora.all():
        yield from ((corpus.name, text) for text in (corpus.description, corpus.licence))
