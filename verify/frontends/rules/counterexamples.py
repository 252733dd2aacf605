"""Writes down a concrete run of a rule that breaks a claim."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import asdict, evolve

from verify.asm.literals import joined, lane_text, nested
from verify.asm.printer import UNDEFINED, Printer
from verify.base.context import Context, Test, ir_context
from verify.base.faults import Claim, Fault
from verify.frontends.rules.application import Application
from verify.frontends.rules.examples import example_of
from verify.frontends.rules.results import Counterexample, Example
from verify.frontends.rules.variant import Variant
from verify.ir.types import Type
from verify.prove.confirmation import ConcreteRun
from verify.semantics.comparison import Comparison
from verify.semantics.memrefs import MemRef
from verify.semantics.refinement import Compared, Violation
from verify.semantics.tensors import Lane, Position, Shape, Tensor

_MAX_SHOWN_ELEMENTS = 64


def example_from(run: ConcreteRun[Application]) -> Example:
    with run.trial.reopened():
        return example_of(run.trial.statement, Printer())


def counterexample_from(run: ConcreteRun[Application]) -> Counterexample:
    variant, finding, printer = run.problem, run.finding(), Printer()
    assert isinstance(variant, Variant)
    reason, execution = finding.reason, list[str]()
    with run.trial.reopened():
        example = example_of(run.trial.statement, printer)
        if finding.kind is Fault.MISCOMPILE and run.difference and run.trial.comparison:
            reason = _reason(run.difference)
            execution += _execution(printer, run.trial.statement, run.trial.comparison, run.difference)
    finding = evolve(
        finding, reason=reason, is_masked=bool(variant.dropped) and _is_masked(variant, run, finding.claim)
    )
    shown = asdict(finding, recurse=False)
    found = Counterexample(**shown, example=example, execution=tuple(execution), dropped=variant.dropped)
    state = run.trial.context
    return evolve(found, calls=state.calls, branches=_branches(state, variant.location.file)) if state.calls else found


def _branches(state: Context, file: str) -> tuple[Test, ...]:
    """Those of the functions that are still running, and of the helpers in the rule's own file."""
    own = (
        each
        for each in state.tests
        if state.calls[: len(each.calls)] == each.calls or (each.site and each.site.file == file)
    )
    return tuple(evolve(each, text=" ".join(each.text.split())) for each in dict.fromkeys(own))


def _is_masked(variant: Variant, run: ConcreteRun[Application], claim: str) -> bool:
    """Whether another guard that the release lacks fails first."""
    dropped = variant.dropped | variant.subject.lacked_by(run.release)
    if dropped == variant.dropped:
        return False
    shipped = ConcreteRun(evolve(variant, dropped=dropped), run.model, run.release, claim).violation
    return shipped is None or shipped.claim != claim


def _reason(violation: Violation) -> str:
    got = violation.text
    if element := violation.element:
        new, old = (lane_text(lane, element.output.type.element) for lane in (element.new, element.old))
        got = f"{new} for {old}"
    return f"{violation.claim}; got {got}" if got else str(violation.claim)


def _contents(tensor: Tensor, type_: Type) -> str:
    sizes = [size.term.param for size in tensor.shape.exact_sizes()]
    if isinstance(tensor, MemRef):
        return f"a view with the sizes {sizes}, the offset {tensor.offset} and the strides [{joined(tensor.strides)}]"
    if not 0 < tensor.shape.count.term.param <= _MAX_SHOWN_ELEMENTS:
        return f"a tensor of shape {'x'.join(map(str, sizes))}"
    return nested([lane_text(tensor.at(position), type_.element) for position in tensor.shape.positions()], sizes)


def _place(position: Position, shape: Shape) -> str:
    return f"[{joined(position.coordinates_in(shape))}]" if shape.rank else ""


def _taken_from(printer: Printer, lane: Lane) -> str:
    """Empty if it comes from inside an op's meaning, which is not printed."""
    if (origin := lane.origin) is None or (name := printer.name(origin.value)) == UNDEFINED:
        return ""
    return f" from {name}{_place(origin.position, origin.shape)}"


def _first_difference(printer: Printer, element: Compared) -> str:
    output = element.output
    old, new = (
        lane_text(lane, output.type.element) + _taken_from(printer, lane) for lane in (element.old, element.new)
    )
    place = _place(element.position, output.before.shape)
    return f"they first differ at {place}: the source has {old}, and the target {new}"


def _execution(
    printer: Printer, application: Application, comparison: Comparison, violation: Violation
) -> Iterator[str]:
    if ir_context().index_width < 64:
        yield "a 32-bit index"
    for value in printer.arguments:
        world = comparison.world
        held = world.unknowns[value.name][1] if value.name in world.memrefs else comparison.source_run[value]
        yield f"{printer.name(value)} = {_contents(held, value.type)}"
    types = [value.type for value in comparison.blocks[0].yielded]
    if application.replaced_user is None or application.replaced_user.exists:
        yield f"the source gives {', '.join(map(_contents, comparison.before, types)) or 'nothing'}"
    else:
        yield "%runs = false, so the source is defined"
    if violation.claim is Claim.DEFINED:
        yield f"the target is undefined: {violation.text}"
    else:
        yield f"the target gives {', '.join(map(_contents, comparison.after, types)) or 'nothing'}"
    if violation.element and violation.element.output.before.shape.rank:
        yield _first_difference(printer, violation.element)
