"""Follows a site's links, visiting each sort of page once."""

from urllib.parse import parse_qs, urlsplit

from django.urls import resolve

from tests.routes import SLOW

_DEPEND_ON_WHO_LOOKS = ("home", "task", "run", "team", "my-team", "my-runs")


def pages(page, start, seen):
    """Leaves `page` on each sort of page not yet in `seen`, and yields its address."""
    seen -= {sort for sort in seen if sort[0] in _DEPEND_ON_WHO_LOOKS}
    waiting = [start]
    while waiting:
        address = urlsplit(waiting.pop(0))
        match = resolve(address.path)
        sort = (match.url_name, match.kwargs.get("part"), *sorted(parse_qs(address.query)))
        if sort in seen or address.path.startswith("/api/") or len(sort) > 4:
            continue
        seen.add(sort)
        if match.url_name in SLOW:
            continue
        response = page.request.get(address.geturl())
        assert response.status in (200, 403), address.geturl()
        if "html" in response.headers["content-type"]:
            page.goto(address.geturl())
            if match.url_name in ("my-runs", "runs"):  # From here a run's page has more on it.
                seen.discard(("run", None))
            links = page.eval_on_selector_all("a[href]", "links => links.map(link => link.href)")
            waiting += [link for link in links if urlsplit(link).netloc == address.netloc]
            yield address.geturl()
