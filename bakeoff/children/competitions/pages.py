"""Turns a competition's page, in HTML or Markdown or both, into plain Markdown."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import nh3
from markdown_it import MarkdownIt
from markdownify import ATX, MarkdownConverter

from bakeoff.children import on_disk
from bakeoff.children.competitions import copies
from bakeoff.children.on_disk import AnyFile
from scoring import File, InputError
from scoring.files import read_text
from scoring.files.file import MIB
from scoring.language import gettext as _

#: Images that are written into the page make it large.
_LARGEST = 16 * MIB
_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
#: In a file that is named as HTML, indented lines are not code.
_NO_INDENTS = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("code")
_NOT_TEXT = {"html_block", "html_inline", "image"}
_MEDIA = re.compile(r"<(?:svg|video|iframe|embed|object)\b", re.IGNORECASE)
_UNSEEN = {"script", "style", "title", "svg", "template", "iframe"}
_SCHEMES = {"http", "https", "ftp", "ftps", "mailto", "tel", "data"}


@dataclass(frozen=True)
class Converted:
    text: str
    had_html: bool = False
    #: How many drawings and embedded things were left out.
    media: int = 0
    #: The addresses of its images.
    images: Sequence[str] = ()


class _Converter(MarkdownConverter):
    """It keeps the images that have `names`, in tables and headings too."""

    def __init__(self, names: Mapping[str, str]) -> None:
        super().__init__(heading_style=ATX, bullets="-", table_infer_header=True)
        self.names = names
        self.addresses: dict[str, None] = {}

    def convert_img(self, el: Any, text: str, parent_tags: set[str]) -> str:
        address = el.get("src", "").strip()
        if address:
            self.addresses[address] = None
        words = " ".join(re.sub(r"[][\\|`<]", " ", el.get("alt", "")).split())
        return f"![{words}]({self.names[address]})" if address in self.names else ""


def converted(
    file: AnyFile, secret: Collection[copies.Mark], names: Mapping[str, str] | None = None
) -> Converted:
    """Of its images it keeps those that are given `names`, by their addresses."""
    if on_disk.size(file) > _LARGEST:
        raise InputError(_("It is over {size} MB.").format(size=_LARGEST // MIB))
    page = _converted(_text(file), file.name.lower().endswith((".html", ".htm")), names or {})
    for each in (file, File("", page.text.encode())):
        require_no_copy(each, secret)
    return page


def require_no_copy(file: AnyFile, secret: Collection[copies.Mark]) -> None:
    if copies.is_copy(file.data, secret):
        raise InputError(_("It holds a copy of the reference data."))


def _text(file: AnyFile) -> str:
    """Unlike a run, a page may be empty or begin with HTML."""
    with suppress(UnicodeDecodeError):
        if b"\0" not in file.data:
            return file.data.decode("utf-8-sig")
    return read_text(File("", file.data))


def _converted(text: str, is_named_html: bool, names: Mapping[str, str]) -> Converted:
    parser = _NO_INDENTS if is_named_html else _MARKDOWN
    tokens = parser.parse(text)
    found = {each.type for token in tokens for each in (token, *(token.children or ()))} & _NOT_TEXT
    is_html = is_named_html and text.lstrip().startswith("<")
    if not (found or is_html):
        return Converted(text)
    html = text if is_html else parser.render(text)
    safe = nh3.clean(html, clean_content_tags=_UNSEEN, url_schemes=_SCHEMES)
    safe = safe.replace("&nbsp;", " ")  # At the end of bold text it would be lost.
    converter = _Converter(names)
    markdown, had_html = converter.convert(safe), is_html or found != {"image"}
    return Converted(markdown, had_html, len(_MEDIA.findall(html)), list(converter.addresses))
