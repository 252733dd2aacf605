"""Pairs each random program with what real passes make of it, and with mutations of either."""

import random
from dataclasses import dataclass

from support import compiler_for

from .mutations import mutated
from .programs import STATEMENTS, random_program
from .schedules import two_schedules

FLAVOURS = [*STATEMENTS, "schedules"]
_MARKER = "// -----\n"
_PASSES = ("canonicalize", "cse", "sccp", "canonicalize,cse")
_ON_LOOPS = (
    *("canonicalize", "loop-invariant-code-motion", "loop-invariant-code-motion,cse,canonicalize"),
    *("scf-for-loop-peeling", "scf-for-loop-peeling{peel-front}", "test-loop-unrolling{unroll-factor=2}"),
    *("scf-for-to-while", "convert-scf-to-cf", "scf-for-loop-range-folding"),
)
_ON_BUFFERS = (
    "canonicalize",
    "buffer-loop-hoisting",
    "promote-buffers-to-stack",
    "scf-for-to-while",
    "convert-scf-to-cf",
)


@dataclass(frozen=True)
class Pair:
    origin: str
    source: str
    target: str

    def __str__(self):
        return f"{self.origin}\n{self.source}becomes\n{self.target}"


def _compiled(texts, passes=""):
    """Each in generic form, or empty if the compiler rejects it."""
    flags = ["--split-input-file", "--mlir-print-op-generic", "--mlir-print-local-scope"]
    flags += [f"--pass-pipeline=builtin.module(func.func({passes}))"] * bool(passes)
    chunks = compiler_for("mlir-opt-22").run(_MARKER.join(texts), flags).output.split(_MARKER)
    if len(chunks) != len(texts):
        # It has crashed on one of them.
        return [_compiled([each], passes)[0] for each in texts]
    return [each.strip() and each.strip() + "\n" for each in chunks]


def _mutations(rng, texts, tries=4):
    """A valid one for each text, or else the text."""
    made = _compiled([mutated(rng, text) for text in texts for _ in range(tries)])
    return [next(filter(None, made[n * tries : (n + 1) * tries]), text) for n, text in enumerate(texts)]


def _rescheduled(rng, count):
    texts = _compiled([text for _ in range(count) for text in two_schedules(rng)])
    assert all(texts)
    sources, targets = texts[::2], texts[1::2]
    pairs = [Pair("another schedule", *each) for each in zip(sources, targets, strict=True)]
    changed = zip(sources, _mutations(rng, targets), strict=True)
    return pairs + [Pair("another schedule and a mutation", *each) for each in changed]


def _transformed(rng, flavour, count):
    sources = _compiled([random_program(rng, flavour) for _ in range(count)])
    assert all(sources)
    on_loops = _ON_BUFFERS if flavour == "buffers" else _ON_LOOPS
    chosen = [rng.choice(on_loops if '"scf.for"' in each else _PASSES) for each in sources]
    outputs = {
        passes: iter(_compiled([each for each, own in zip(sources, chosen, strict=True) if own == passes], passes))
        for passes in set(chosen)
    }
    targets = [next(outputs[passes]) or source for source, passes in zip(sources, chosen, strict=True)]
    pairs = []
    for source, passes, target, *changed in zip(
        sources, chosen, targets, _mutations(rng, sources), _mutations(rng, targets), strict=True
    ):
        pairs += [Pair(passes, source, target), Pair(f"{passes} and a mutation", source, changed[1])]
        pairs.append(Pair("a mutation", *rng.sample([source, changed[0]], 2)))
    return pairs


def random_pairs(flavour, count, seed):
    rng = random.Random(f"{flavour} {seed}")
    pairs = _rescheduled(rng, count) if flavour == "schedules" else _transformed(rng, flavour, count)
    return [each for each in pairs if each.source != each.target]
