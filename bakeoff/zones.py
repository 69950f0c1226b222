"""Time zones by name: "UTC", "AoE", a place such as "Asia/Shanghai", or one like "UTC+05:30"."""

from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

ANYWHERE_ON_EARTH = "AoE"

_FIXED = {"UTC": UTC, ANYWHERE_ON_EARTH: timezone(timedelta(hours=-12))}


def named(name: str) -> tzinfo:
    if name in _FIXED:
        return _FIXED[name]
    if name.startswith("UTC"):
        return datetime.strptime(name, "UTC%z").tzinfo or UTC
    return ZoneInfo(name)


def name_of(instant: datetime) -> str:
    """The zone that has this time's offset all year."""
    zone = timezone(instant.utcoffset() or timedelta())
    return next((name for name, fixed in _FIXED.items() if fixed == zone), str(zone))


def spell(instant: datetime, zone: str, *, seconds: bool = False) -> str:
    local = instant.astimezone(named(zone)).replace(tzinfo=None)
    return f"{local.isoformat(' ', 'seconds' if seconds else 'minutes')} {zone}"
