"""Finds the links of a page, and makes them lead to the files beside it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from urllib.parse import urljoin, urlsplit

from lxml import html

from bakeoff.reports.static_site.places import is_on_site

_LINKING = {"a": "href", "link": "href", "img": "src", "script": "src"}
_PARSER = html.HTMLParser(encoding="utf-8", huge_tree=True)


class Page:
    """The HTML that the site gave for the `path`."""

    def __init__(self, source: bytes, path: str) -> None:
        self._root, self._path = html.document_fromstring(source, _PARSER), path

    def addresses(self) -> Iterator[str]:
        """Those on the site that it refers to."""
        return (address for _element, address in self._links() if address and is_on_site(address))

    def relinked(self, beside: Callable[[str, str], str | None]) -> bytes:
        """Without all that needs a server.

        `beside` gives the relative address of the file for an address and a language, if any.
        """
        for form in self._root.xpath("//form"):
            form.drop_tree()
        for element in self._root.xpath("//*[@hx-get]"):
            for name in [name for name in element.attrib if name.startswith("hx-")]:
                del element.attrib[name]
        for element, address in list(self._links()):
            if not is_on_site(address):
                if element.tag != "a" and not address.startswith("data:"):
                    _unlink(element)
                elif address.startswith("//"):  # From a folder it would mean a file.
                    element.set("href", f"https:{address}")
            elif found := address and beside(address, element.get("hreflang", "")):
                fragment = urlsplit(address).fragment
                element.set(_LINKING[element.tag], f"{found}#{fragment}" if fragment else found)
            else:
                _unlink(element)
        return html.tostring(self._root, doctype="<!doctype html>", encoding="utf-8")

    def _links(self) -> Iterator[tuple[html.HtmlElement, str]]:
        """Each with its whole address, which is empty if what was typed makes none."""
        for element in self._root.iter(*_LINKING):
            written = element.get(_LINKING[element.tag])
            if written is not None and not written.startswith("#"):
                address = ""
                with suppress(ValueError):
                    address = urljoin(self._path, written)
                yield element, address


def _unlink(element: html.HtmlElement) -> None:
    """A link's words stay, as do those that describe an image. A button goes."""
    if element.tag == "img":
        element.text = element.get("alt", "")
    elif element.tag != "a" or "button" in element.classes:
        element.drop_tree()
        return
    element.drop_tag()
