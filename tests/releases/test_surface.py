"""Nothing that an earlier release offered is gone, and nothing optional has become required."""

import json
import lzma

import pytest

from tests.releases import schemas, surface

BOARD = "/api/v1/tasks/{task}/leaderboards/{phase}/{track}/{corpus}"


def openapi(release):
    return json.loads(lzma.decompress((release / "openapi.json.xz").read_bytes()))


def test_pages_commands_settings_task_files_and_the_library_keep_all_they_had(release):
    pinned = json.loads((release / "surface.json").read_text())
    assert surface.breaks(pinned, surface.current()) == []


def test_the_api_keeps_all_it_had(release, client):
    served = client.get("/api/v1/openapi.json").json()
    assert surface.breaks(schemas.of_api(openapi(release)), schemas.of_api(served)) == []


def query(name, required):
    return {"in": "query", "name": name, "required": required, "schema": {}}


@pytest.mark.parametrize(
    ("change", "found"),
    [
        (lambda read, shapes: read["parameters"].append(query("page", False)), None),
        (lambda read, shapes: shapes["Leaderboard"]["required"].append("matrix"), None),
        (lambda read, shapes: read["parameters"].append(query("page", True)), "now required"),
        (lambda read, shapes: read["parameters"][-1].update(required=True), "now required"),
        (lambda read, shapes: read["parameters"].pop(), "gone"),
        (lambda read, shapes: read["responses"].pop("304"), "gone"),
        (lambda read, shapes: shapes["Row"]["properties"].pop("team"), "gone"),
        (lambda read, shapes: shapes["Row"]["required"].remove("rank"), "gone"),
        (lambda read, shapes: shapes["Runs"]["enum"].remove("all"), "gone"),
    ],
)
def test_additions_to_the_api_pass_and_losses_and_demands_do_not(release, change, found):
    changed = openapi(release)
    change(changed["paths"][BOARD]["get"], changed["components"]["schemas"])
    breaks = surface.breaks(schemas.of_api(openapi(release)), schemas.of_api(changed))
    assert {each.partition(":")[0] for each in breaks} == {found} - {None}
