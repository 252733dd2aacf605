"""Plants slips of one token in the folds, one at a time, and asks `--since` what is new."""

from __future__ import annotations

import random
import re
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from attrs import frozen

from bench.measuring import heading, row
from bench.upstream.checkout import ARITH, INDEX, edited, is_decided, results_of
from verify.cpp.source.macros import LITERAL

_SEED = 1
# Each word may stand for the other, and the code still compiles.
_PAIRS = """
    getLhs getRhs, getTrueValue getFalseValue, m_Zero m_One, m_PosZeroFloat m_NegZeroFloat, isZero isOne,
    sdiv udiv, srem urem, sext zext, ashr lshr, slt ult, sle ule, sgt ugt, sge uge, smax umax, smin umin, mulhs mulhu,
    sadd_ov ssub_ov, maximum minimum, maxnum minnum, isMaxValue isMinValue, isMaxSignedValue isMinSignedValue,
    true false, == !=, && ||, + -
"""
_OTHER = {a: b for pair in map(str.split, _PAIRS.split(",")) for a, b in (pair, pair[::-1])}
_TOKEN = re.compile(r"\w+|(?<=\s)(?:==|!=|&&|\|\||\+|-)(?=\s)")
_NOT_CODE = re.compile(rf"//.*|/\*(?s:.*?)\*/|{LITERAL}|\bassert\s*\((?s:.*?);")
_ENTRY_POINT = re.compile(r"(?ms)^[^\s/][^\n;]*\b\w+Op::(?:fold|canonicalize)\([^{]*\{(?:[^\n]*\}$|.*?^\})")


@frozen
class Slip:
    file: Path
    start: int
    token: str

    def planted_in(self, text: str) -> str:
        return text[: self.start] + _OTHER[self.token] + text[self.start + len(self.token) :]


def _slips(file: Path) -> Iterator[Slip]:
    code = _NOT_CODE.sub(lambda found: re.sub(".", " ", found[0]), file.read_text(encoding="utf-8"))
    for function in _ENTRY_POINT.finditer(code):
        tokens = _TOKEN.finditer(code, function.start(), function.end())
        yield from (Slip(file, found.start(), found[0]) for found in tokens if found[0] in _OTHER)


def _outcome(slip: Slip, text: str) -> str:
    with edited(slip.file, slip.planted_in(text)):
        results = results_of("check", slip.file, "--since", "HEAD")
    if any(fault["change"] == "new" for result in results for fault in result["faults"]):
        return "a new fault"
    return (
        "no new fault" if results and all(map(is_decided, results)) else ", ".join(each["verdict"] for each in results)
    )


def run(count: int = 100) -> None:
    outcomes, seconds = Counter[str](), []
    heading("Slip that gives no new fault", "Line", "Outcome")
    for slip in random.Random(_SEED).sample([*_slips(ARITH), *_slips(INDEX)], count):
        text = slip.file.read_text(encoding="utf-8")
        start = time.perf_counter()
        outcomes[outcome := _outcome(slip, text)] += 1
        seconds.append(time.perf_counter() - start)
        if outcome != "a new fault":
            change = f"`{slip.token}` to `{_OTHER[slip.token]}`".replace("|", "\\|")
            row(change, f"{slip.file.name}:{text.count(chr(10), 0, slip.start) + 1}", outcome)
    heading("Outcome", "Slips")
    for pair in outcomes.most_common():
        row(*pair)
    print(f"\n`--since` took a median of {median(seconds):.1f} s, and at most {max(seconds):.1f} s.")
