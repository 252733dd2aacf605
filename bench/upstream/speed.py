"""What checking one file costs."""

from __future__ import annotations

from bench.measuring import VERIFY, heading, measured, row
from bench.upstream.checkout import ARITH, edited, forget_cache


def run() -> None:
    heading(f"{ARITH.name}, with two workers", "Cost")
    command = VERIFY, "check", "-j", 2
    row("cold", measured(*command, ARITH, runs=1, statuses=(1,), before=forget_cache))
    row("unchanged", measured(*command, ARITH, statuses=(1,)))
    head, mark, rest = ARITH.read_text(encoding="utf-8").partition("AddIOp::fold")
    with edited(ARITH, head + mark + rest.replace("m_Zero", "m_One", 1)):
        since = measured(*command, "--since", "HEAD", statuses=(1,), before=forget_cache)
    row("`--since` after an edit to `AddIOp::fold`, with no cache", since)
