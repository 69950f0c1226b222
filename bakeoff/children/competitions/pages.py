"""Turns a competition's page, in HTML or Markdown or both, into plain Markdown."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass

import nh3
from markdown_it import MarkdownIt
from markdownify import ATX, markdownify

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
_PICTURE = re.compile(r"<(?:img|svg|video|iframe|embed|object)\b", re.IGNORECASE)
_UNSEEN = {"script", "style", "title", "svg", "template", "iframe"}


@dataclass(frozen=True)
class Converted:
    text: str
    had_html: bool = False
    #: How many images and embedded things were left out.
    pictures: int = 0


def converted(file: AnyFile, secret: Collection[copies.Mark]) -> Converted:
    if on_disk.size(file) > _LARGEST:
        raise InputError(_("It is over {size} MB.").format(size=_LARGEST // MIB))
    page = _converted(_text(file), file.name.lower().endswith((".html", ".htm")))
    if any(copies.is_copy(each, secret) for each in (file.data, page.text.encode())):
        raise InputError(_("It holds a copy of the reference data."))
    return page


def _text(file: AnyFile) -> str:
    """Unlike a run, a page may be empty or begin with HTML."""
    with suppress(UnicodeDecodeError):
        if b"\0" not in file.data:
            return file.data.decode("utf-8-sig")
    return read_text(File("", file.data))


def _converted(text: str, is_named_html: bool) -> Converted:
    parser = _NO_INDENTS if is_named_html else _MARKDOWN
    tokens = parser.parse(text)
    found = {each.type for token in tokens for each in (token, *(token.children or ()))} & _NOT_TEXT
    is_html = is_named_html and text.lstrip().startswith("<")
    if not (found or is_html):
        return Converted(text)
    html = text if is_html else parser.render(text)
    safe = nh3.clean(html, tags=nh3.ALLOWED_TAGS - {"img"}, clean_content_tags=_UNSEEN)
    safe = safe.replace("&nbsp;", " ")  # At the end of bold text it would be lost.
    markdown = markdownify(safe, heading_style=ATX, bullets="-", table_infer_header=True)
    return Converted(markdown, is_html or found != {"image"}, len(_PICTURE.findall(html)))
