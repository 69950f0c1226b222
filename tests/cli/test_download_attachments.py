from django.core.files.storage import default_storage

from bakeoff.models import Attachment
from tests.cli.command import in_process, succeed
from tests.cli.test_remote import home, site, stranger  # noqa: F401
from tests.world import GOLD


def test_download_checks_attachments_and_only_prints_links(site, home, stranger):  # noqa: F811
    given = GOLD.replace(" ", "").replace("\n", "\r\n")
    attached = [{"name": name, "file": f"{name}/data.zip"} for name in ("dev", "kit")]
    site.start(
        {"data": {"news": {"gold": "gold.txt", "input": "input.txt"}}},
        {"dev/data.zip": "dev", "kit/data.zip": "kit", "input.txt": given},
        corpora=[
            {"slug": "news", "attachments": [*attached, {"name": "More", "url": stranger.url}]}
        ],
    )
    kit = Attachment.objects.get(name="kit")
    *paths, link = succeed("download", "cws").stdout.splitlines()
    assert [(home / path).read_bytes() for path in paths[1:]] == [given.encode(), b"dev", b"kit"]
    assert link.endswith(stranger.url) and not stranger.tokens
    with default_storage.open(kit.file.key, "wb") as stream:
        stream.write(b"rot")
    (home / paths[-1]).unlink()
    failed = in_process("download", "cws")
    assert failed.returncode == 1 and "does not match" in failed.stderr
    assert [path.name for path in (home / "cws/news").iterdir()] == ["data.zip"]
