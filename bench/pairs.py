"""The pairs of programs in the project's tests, in a form that lets any of them share two files."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from attrs import evolve, frozen

from bench.trees import ROOT

CASES = ROOT / "tests" / "cases" / "wrong"
FILES = sorted((ROOT / "tests" / "pairs").glob("*.txt"))
_VERDICT = re.compile(r"(?m)^// (proved|refuted|unknown|unsupported|vacuous): (.*)\n")
_GLOBAL_NAME = re.compile(r"[@#!][A-Za-z_][\w$.]*")
_ALIAS = re.compile(r"(?m)^([#!]\w+) *=")


@frozen
class Pair:
    title: str
    source: str
    target: str
    function: str = "f"
    """The one that is rewritten. Any others are there to be called."""
    verdict: str | None = None
    """The one that its file states."""

    def numbered(self, number: int) -> Pair:
        """Its symbols and aliases get names that no pair with another number has."""
        aliases = _ALIAS.findall(f"{self.source}\n{self.target}")

        def renamed(name: re.Match[str]) -> str:
            return f"{name[0]}_{number}" if name[0].startswith("@") or name[0] in aliases else name[0]

        source, target = (_GLOBAL_NAME.sub(renamed, text) for text in (self.source, self.target))
        return evolve(self, source=source, target=target, function=f"{self.function}_{number}")


def _cases() -> Iterator[Pair]:
    for case in sorted(CASES.iterdir()):
        for name in ("tgt.mlir", "ok.mlir"):
            yield Pair(f"{case.name}/{name}", *((case / each).read_text("utf-8") for each in ("src.mlir", name)))


def rewrites(file: Path) -> Iterator[Pair]:
    """A chunk has a source. Each comment with a verdict then starts another body for its `@f`, or none for the same."""
    for chunk in file.read_text("utf-8").split("// -----\n"):
        source, *rest = _VERDICT.split(chunk)
        start = source.index("{\n", source.index("func.func @f("))
        before, after = source[:start], source[source.index("\n}\n", start) :]
        for verdict, title, body in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            target = f"{before}{{\n{body.rstrip()}{after}" if body.strip() else source
            yield Pair(f"{file.name}: {title}", source, target, verdict=verdict)


def own_pairs() -> list[Pair]:
    pairs = [*_cases(), *(pair for file in FILES for pair in rewrites(file))]
    return [pair.numbered(number) for number, pair in enumerate(pairs)]


def written(pairs: Sequence[Pair], folder: Path) -> tuple[Path, Path]:
    """One module of all the sources, and one of all the targets."""
    source, target = folder / "src.mlir", folder / "tgt.mlir"
    source.write_text("\n".join(pair.source for pair in pairs), "utf-8")
    target.write_text("\n".join(pair.target for pair in pairs), "utf-8")
    return source, target
