import pytest
from django.utils import timezone

from bakeoff.domain import bulk
from bakeoff.models import Entry
from tests.world import GOOD


@pytest.mark.parametrize("batch", [1, 2, 250])
def test_each_row_gets_its_own_value_and_no_other_row_changes(world, monkeypatch, batch):
    monkeypatch.setattr(bulk, "_BATCH", batch)
    *chosen, other = (
        world.upload(user, GOOD, track)
        for user in (world.alice, world.bob)
        for track in ("closed", "open")
    )
    now, rows = timezone.now(), Entry.objects.order_by("pk")
    bulk.update_each(Entry, "official", {run.entry_id: run.pk for run in chosen})
    bulk.update_each(Entry, "preference", {r.entry_id: [r.pk, 0] for r in chosen}, noted_at=now)
    assert list(rows.values_list("pk", "official", "preference", "noted_at")) == [
        *((run.entry_id, run.pk, [run.pk, 0], now) for run in chosen),
        (other.entry_id, None, [], None),
    ]
