"""The rewrites in `pairs/`.

A chunk has a source, whose last function is `@f`. Each comment `// VERDICT: title` then starts another body for `@f`.
"""

import re
from typing import NamedTuple

from support import ROOT, tool, verify_json

FILES = sorted(path.stem for path in (ROOT / "tests" / "pairs").glob("*.txt"))
_VERDICT = re.compile(r"(?m)^// (proved|refuted|unknown|unsupported|vacuous): (.*)\n")


class Rewrite(NamedTuple):
    title: str
    verdict: str
    source: str
    target: str


def rewrites(name):
    for chunk in (ROOT / "tests" / "pairs" / f"{name}.txt").read_text(encoding="utf-8").split("// -----\n"):
        source, *rest = _VERDICT.split(chunk)
        start = source.index("{\n", source.index("func.func @f("))
        after = source[source.index("\n}\n", start) :]
        for verdict, title, body in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            yield Rewrite(
                title, verdict, source, f"{source[:start]}{{\n{body.rstrip()}{after}" if body.strip() else source
            )


def validated(folder, pairs, *options, compiler="mlir-opt-22"):
    """The JSON result for the `@f` of each pair of texts."""
    for name, texts in zip(("src.mlir", "tgt.mlir"), zip(*pairs, strict=True), strict=True):
        (folder / name).write_text("// -----\n".join(texts), encoding="utf-8")
    _, results = verify_json("tv", "src.mlir", "tgt.mlir", "--mlir-opt", tool(compiler), "-j1", *options, cwd=folder)
    own = [result for result in results if result["name"] == "f"]
    assert len(own) == len(pairs), [
        (each["location"], each["reason"]) for each in results if each["verdict"] == "error"
    ]
    return own
