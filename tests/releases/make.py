"""Pins the release that is checked out: `python -m tests.releases.make`."""

import json
import lzma
import tempfile
import zipfile
from importlib.metadata import version
from pathlib import Path

from tests.releases.served import FOLDER, ServedSite

_RUNS = ("primary", "all", "post-evaluation")
_SURFACE = """
    import json
    from tests.releases import surface
    print(json.dumps(surface.current()))
"""
_ADDRESSES = """
    import json
    from tests.releases import states
    print(json.dumps(states.addresses()))
"""


def main():
    release = FOLDER / version("bakeoff")
    release.mkdir()  # What has been pinned is never made again.
    with tempfile.TemporaryDirectory() as folder, ServedSite(folder) as site:
        site.serve("--demo")
        for slug in ("demo-campaign", "demo-segmentation", "demo-summarization"):
            site.command("task", "export", slug, release / f"{slug}.zip")
        site.python(f"from tests.releases import states; states.add({str(release)!r})")
        site.wait_until_idle()
        site.command("backup", Path(folder, "backup.zip"))
        _recompress(Path(folder, "backup.zip"), release / "backup.zip")
        answers = json.dumps(_answers(site)).encode()
        (release / "answers.json.xz").write_bytes(lzma.compress(answers))
        openapi = site.visitor.get("/api/v1/openapi.json").raise_for_status().content
        (release / "openapi.json.xz").write_bytes(lzma.compress(openapi))
        surface = json.dumps(json.loads(site.python(_SURFACE)), indent=0, sort_keys=True)
        (release / "surface.json").write_text(f"{surface}\n")


def _answers(site):
    methods, pages = json.loads(site.python(_ADDRESSES))
    boards = {}
    for slugs, offered in methods.items():
        choices = ["", *(f"&significance={method}" for method in offered)]
        queries = [f"runs={runs}{choice}" for runs in _RUNS for choice in choices]
        boards[slugs] = {
            query: {person: site.board(slugs, query, person) for person in ("organizer", "visitor")}
            for query in queries
        }
    return {"boards": boards, "pages": pages}


def _recompress(source, target):
    """The same members, byte for byte. LZMA stores the replicates of repeated runs only once."""
    with zipfile.ZipFile(source) as given, zipfile.ZipFile(target, "w") as smaller:
        for name in given.namelist():
            smaller.writestr(zipfile.ZipInfo(name), given.read(name), zipfile.ZIP_LZMA)


if __name__ == "__main__":
    main()
