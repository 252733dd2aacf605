"""Which releases have each float format."""

from __future__ import annotations

from verify.base.releases import ALL_RELEASES, MAIN, Releases, since

_LATE: dict[str, Releases] = {
    **dict.fromkeys(("f4E2M1FN", "f6E2M3FN", "f6E3M2FN", "f8E3M4", "f8E8M0FNU"), since(20)),
    "f8E5M3FNU": (MAIN,),
}


def releases_with(format_name: str) -> Releases:
    return _LATE.get(format_name, ALL_RELEASES)
