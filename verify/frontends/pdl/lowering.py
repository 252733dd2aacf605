"""Has the compiler lower PDL to `pdl_interp`, and takes each pattern's part out of the one matcher that they share."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import count

from attrs import evolve, frozen

from verify.asm.lexical import BadFile
from verify.asm.syntax import BlockSyntax, OpSyntax, items, parse, unquoted
from verify.toolchain.batch import Piece, run_together
from verify.toolchain.compiler import Completed, ToolError
from verify.toolchain.sources import STDIN, PatternSource

MAX_PATTERNS = 10_000
ANY_INTEGER = "!transfer.integer"
"""xdsl-smt's name for any signless integer type."""

_FLAGS = (
    "--allow-unregistered-dialect",
    "--mlir-print-op-generic",
    "--mlir-print-debuginfo",
    "--mlir-print-local-scope",
)
_LOWERING = "--convert-pdl-to-pdl-interp"
_PATTERN = re.compile(r'^( *)"pdl\.pattern"\(\) <\{.*?\}> (\(\{\n(?s:.*?)\n\1\}\).*)', re.MULTILINE)
_PLACE = re.compile(rf'"(?:{STDIN}|within split at {STDIN}:(\d+) offset )":(\d+)(?=:)')
"""Some releases count from the start of a split."""


@frozen(eq=False)
class Test:
    """A terminator of the matcher, and which of its cases must hold. One that is no switch has one case."""

    op: OpSyntax
    case: int

    @property
    def kind(self) -> str:
        return self.op.name.removeprefix("pdl_interp.").replace("switch_", "check_")

    @property
    def description(self) -> str:
        """As near to the pattern's own words as the lowered ops allow."""
        names = {"check_attribute": "constantValue", "check_type": "type", "check_types": "types"}
        name = names.get(self.kind, "count" if self.kind.endswith("count") else "name")
        has_one = name in self.op.properties or "caseValues" in self.op.properties
        return f"{self.kind} {self.expected(name)}" if has_one else f"{self.kind} {', '.join(self.op.operands)}"

    def expected(self, name: str) -> str:
        cases = self.op.properties.get("caseValues")
        if cases is None:
            return self.op.properties[name]
        # Counts are a dense vector, which is a splat if there is one.
        listed = items(re.sub(r"^dense<\[?(.*?)\]?> : .*|^\[(.*)\]$", r"\1\2", cases))
        return listed[self.case]


@frozen(eq=False)
class Program:
    """One pattern in `pdl_interp`: the tests that lead to its match, and its rewriter."""

    root: str
    definitions: dict[str, OpSyntax]
    """The op that gives each value of the matcher."""
    tests: list[Test]
    match: OpSyntax
    rewriter: BlockSyntax


def number(text: str) -> int:
    return int(text.partition(" ")[0])


def _prepared(generic: str) -> str:
    """Each pattern's benefit becomes its number, which survives the lowering and changes nothing in it."""
    text = "\n".join(
        f'"pdl.pattern"() <{{benefit = {n} : i16}}> {found[2]}' for n, found in enumerate(_PATTERN.finditer(generic))
    )
    # The rewriter makes a constant type anew, so each of these needs a name to be told from the others.
    serial = count()
    text = re.sub(rf"= {re.escape(ANY_INTEGER)}(?=}})", lambda _: f"= {ANY_INTEGER}<{next(serial)}>", text)
    # Only an op of a loaded dialect infers its result types, and the name of an attribute loads one.
    dialects = sorted(set(re.findall(r'\bopName = "(\w+)\.', text)))
    loaded = f"#loaded = {{{', '.join(f'{dialect}.loaded' for dialect in dialects)}}}"
    # A module that is left implicit would be located in the batch that the text is run in.
    return f'{loaded}\n"builtin.module"() ({{\n^body:\n{text}\n}}) : () -> () loc(unknown)'


def _edges(terminator: OpSyntax) -> Iterator[tuple[str, Test | None]]:
    """Each successor, with the test that must pass. The others lead on to further patterns."""
    successors = items(terminator.successors)
    is_switch = "caseValues" in terminator.properties
    for position, label in enumerate(successors):
        passes = position > 0 if is_switch else position == 0 and len(successors) == 2
        yield label, Test(terminator, position - is_switch) if passes else None


def _matches(blocks: list[BlockSyntax]) -> Iterator[tuple[OpSyntax, list[Test]]]:
    """A block is also reached after other patterns' tests, so its own are those of the path with the fewest."""
    waiting = {block.label: block for block in blocks}
    queue: deque[tuple[str, list[Test]]] = deque([(blocks[0].label, [])])
    while queue:
        label, tests = queue.popleft()
        if (block := waiting.pop(label, None)) is None:
            continue
        if block.ops[-1].name == "pdl_interp.record_match":
            yield block.ops[-1], tests
        for successor, test in _edges(block.ops[-1]):
            if test:
                queue.append((successor, [*tests, test]))
            else:
                queue.appendleft((successor, tests))


def _programs(lowered: str) -> dict[int, Program]:
    functions = [op for top in parse(lowered).ops for op in top.walk() if op.name == "pdl_interp.func"]
    bodies = {unquoted(function.properties["sym_name"]): function.regions[0] for function in functions}
    blocks = bodies["matcher"]
    definitions = {result: op for block in blocks for op in block.ops for result in op.results}
    return {
        number(match.properties["benefit"]): Program(
            blocks[0].arguments[0][0],
            definitions,
            tests,
            match,
            bodies[match.properties["rewriter"].rpartition("@")[2]][0],
        )
        for match, tests in _matches(blocks)
    }


def _as_if_alone(piece: Piece) -> Completed:
    """A file's lines, and its key in the cache, must not depend on the files before it."""

    def place(found: re.Match[str]) -> str:
        return f'"{STDIN}":{max(int(found[1] or 1) + int(found[2]) - piece.first_line, 0)}'

    return evolve(piece.ran, output=_PLACE.sub(place, piece.ran.output))


def lower_ahead(files: Sequence[tuple[PatternSource, str]]) -> None:
    """Does the runs of `lowered` for all of them in two. One that fails is left to it, for a message of its own."""
    # A location that is written out could not be told from one in the batch.
    files = [(source, text) for source, text in files if STDIN not in text]
    for flags in (_FLAGS, (*_FLAGS, _LOWERING)):
        pieces = run_together(files[0][0].compiler, [text for _, text in files], flags) if files else []
        following = []
        for (source, text), piece in zip(files, pieces, strict=True):
            if piece.ran.succeeded or piece.is_alone:
                ran = _as_if_alone(piece) if flags is _FLAGS else piece.ran
                source.ran_ahead[text, flags] = evolve(ran, output=f"{ran.output.strip()}\n")
                following += [(source, _prepared(ran.output))] if _PATTERN.search(ran.output) else []
        files = following


def lowered(source: PatternSource, text: str) -> Iterator[tuple[OpSyntax, Program | None]]:
    """Each `pdl.pattern`. One that has to search among the users of a value has no program."""
    generic = source.output_of(source.compiled(text, _FLAGS), "the compiler")
    patterns = [op for top in parse(generic).ops for op in top.walk() if op.name == "pdl.pattern"]
    if len(patterns) > MAX_PATTERNS:
        raise BadFile(1, f"a file has at most {MAX_PATTERNS} patterns")
    if patterns:
        done = source.compiled(_prepared(generic), (*_FLAGS, _LOWERING))
        if f"Unknown command line argument '{_LOWERING}'" in done.errors:
            raise ToolError(f"{source.compiler.path} lacks {_LOWERING}, which PDL needs; name another with --mlir-opt")
        programs = _programs(source.output_of(done, "the compiler"))
        yield from ((pattern, programs.get(n)) for n, pattern in enumerate(patterns))
