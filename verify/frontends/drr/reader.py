"""Reads the patterns of a `.td` file, and runs one."""

from __future__ import annotations

from attrs import evolve, frozen

from verify.base.errors import RuleError, Unsupported
from verify.base.releases import since
from verify.cpp.api.natives import Natives
from verify.cpp.api.ops import as_value
from verify.frontends.drr.building import Built, listed
from verify.frontends.drr.definitions import Definition
from verify.frontends.drr.matching import Constraint, OpMatch, repeats_agree
from verify.frontends.drr.result_dags import ResultReader
from verify.frontends.drr.source_dags import SourceReader
from verify.frontends.drr.symbols import Bound, Declared
from verify.frontends.rules.pattern import Pattern
from verify.ir.ssa import Operation, Value
from verify.ods.records import Record, Records
from verify.toolchain.sources import PatternSource


@frozen(eq=False)
class _Rewrite:
    source: OpMatch
    constraints: list[Constraint]
    auxiliary: list[Built]
    replacing: list[Built]
    supplemental: list[Built]
    compares_repeats_first: bool
    """If not, a constraint also runs on operands that have one name and differ."""

    def apply(self, root: Operation, natives: Natives) -> list[Value] | None:
        captures = self.source.match_op(root, natives)
        if captures is None or (self.compares_repeats_first and not repeats_agree(captures)):
            return None
        bound = Bound(root, natives)
        for name, read in captures:
            bound.bind(name, read)
        if not all(constraint.holds(bound) for constraint in self.constraints) or not repeats_agree(captures):
            return None
        for each in self.auxiliary:
            each.build(bound)
        values = [as_value(value) for each in self.replacing for value in listed(each.build(bound))]
        for each in self.supplemental:
            each.build(bound)
        return values


def _pattern(record: Record, release: str) -> Pattern:
    pattern = Pattern("" if record.is_anonymous else record.name, record.location, release)
    declared = Declared()
    ops: list[Definition] = []
    sources, results = SourceReader(declared, ops), ResultReader(declared, ops)
    try:
        source = sources.op(record["sourcePattern"])
        rewrite = _Rewrite(
            source,
            [sources.constraint(dag) for dag in record["constraints"]],
            *results.results(record["resultPatterns"], source.definition.result_count),
            [results.dag(dag) for dag in record["supplementalPatterns"]],
            compares_repeats_first=release in since(22),
        )
    except (RuleError, Unsupported) as problem:
        return evolve(pattern, problem=problem)
    return evolve(pattern, ops=tuple(op.name for op in ops), apply=rewrite.apply)


def read_drr(source: PatternSource, records: Records) -> list[Pattern]:
    patterns = [_pattern(record, source.compiler.modelled_as) for record in records.instances_of("Pattern")]
    return sorted(
        patterns, key=lambda each: (each.location.file != source.shown, each.location.file, each.location.line)
    )
