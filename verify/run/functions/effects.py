"""Asks the compiler which of its ops have no effects, where we have no schema to tell us.

`--cse` merges two copies of an op across an unknown effect only if the op neither reads nor writes.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from attrs import evolve

from verify.asm.printing import op_text
from verify.asm.syntax import OpSyntax
from verify.frontends.functions.program import Program
from verify.frontends.functions.results import Pair
from verify.ods.snapshot import has_schema
from verify.toolchain.batch import run_batch
from verify.toolchain.compiler import Compiler

_FLAGS = ("--allow-unregistered-dialect", "--cse")
_BARRIER = '"unknown.effect"() : () -> ()\n'


def _probe(op: OpSyntax) -> str:
    """A function with two copies of `op`. Values are numbered afresh, so that like ops give one text."""
    inner = list(op.walk())
    own = {name for each in inner for name in each.results}
    own |= {name for each in inner for region in each.regions for block in region for name, _ in block.arguments}
    uses = (pair for each in inner for pair in zip(each.operands, each.operand_types, strict=True))
    free = {name: type_ for name, type_ in uses if name not in own}
    names = {name: f"%p{number}" for number, name in enumerate(free)}

    def renamed(each: OpSyntax) -> OpSyntax:
        regions = [[evolve(block, ops=list(map(renamed, block.ops))) for block in region] for region in each.regions]
        return evolve(each, operands=[names.get(name, name) for name in each.operands], regions=regions)

    copies = [evolve(renamed(op), results=[f"%{copy}{n}" for n in range(len(op.results))]) for copy in "rs"]
    results, types = ", ".join(name for copy in copies for name in copy.results), ", ".join(op.result_types * 2)
    arguments = ", ".join(f"{names[name]}: {type_}" for name, type_ in free.items())
    body = f'{op_text(copies[0])}{_BARRIER}{op_text(copies[1])}"func.return"({results}) : ({types}) -> ()'
    return f"func.func @probe({arguments}) -> ({types}) {{\n{body}\n}}"


def _ops_in_doubt(pairs: Sequence[Pair], compiler: Compiler) -> Iterator[tuple[Program, OpSyntax]]:
    entries = {
        entry: side.program
        for pair in pairs
        for side in (pair.source, pair.target)
        for entry in side.program.needed_by(side.entry)
    }
    for entry, program in entries.items():
        for op in entry.op.walk():
            if (
                op.results
                and not op.successors
                and not has_schema(op.name)
                and op.name.partition(".")[0] in compiler.dialects
            ):
                yield program, op


def ask_about_effects(pairs: Sequence[Pair], compiler: Compiler) -> None:
    """Notes the answers in the programs. An op that is not valid out of its place is taken to have effects."""
    asking: dict[str, list[tuple[Program, OpSyntax]]] = defaultdict(list)
    for program, op in _ops_in_doubt(pairs, compiler):
        asking[_probe(op)].append((program, op))
    for text, output in run_batch(compiler, asking, _FLAGS).items():
        for program, op in asking[text]:
            if isinstance(output, str) and 2 * output.count(f'"{op.name}"(') == text.count(f'"{op.name}"('):
                program.pure_ops.add(op)
