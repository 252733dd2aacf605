"""Our op verifiers accept what the real compilers accept."""

import re

import pytest
from support import RandomModel

from verify.dialects import registry
from verify.ir.context import Context, Verifying, entered, verifying
from verify.ir.operation import Operation
from verify.ir.printer import Printer
from verify.ir.releases import ordinal
from verify.ir.source import Fresh
from verify.prove.results import Example, Program
from verify.run.reproducer import function_text
from verify.smt.paths import PathEnds, StepKind, current, run_concretely

MATCHABLE = [name for name, op in registry().items() if op.arbitrary.__func__ is not Operation.arbitrary.__func__]
EACH = 12


def instance(cls, seed, release):
    """Random IR, and whether we accept it. None if it is no op at all, or would crash the verifier."""

    def run():
        with entered(Context(registry())):
            try:
                op = cls.arbitrary(Fresh())
                if release == "19" and cls.name == "linalg.generic" and not op.operands:
                    return None  # It crashes the verifier there, which is not modelled: no pattern meets such an op.
                accepted = True
                try:
                    with verifying(Verifying.ANYTHING):
                        op.verify()
                except PathEnds:
                    accepted = False
                    if current().steps[-1].kind is StepKind.CHECK:
                        return None
                printer = Printer()
                printer.print(op)
            except PathEnds:
                return None
            arguments = tuple((printer.name(value), str(value.type)) for value in printer.arguments)
            results = tuple((printer.name(value), str(value.type)) for value in op.results)
            return function_text(
                f"f{seed}", Example(arguments, Program(tuple(printer.lines), results), None, {})
            ), accepted

    return run_concretely(run, RandomModel({("seed", ()): seed, ("release", ()): ordinal(release)})).result


@pytest.mark.parametrize("name", MATCHABLE)
def test_verifier_agrees_with_the_compiler(name, compiler):
    cls = registry()[name]
    if compiler.release not in cls.releases or (compiler.release == "main" and name.startswith("index.")):
        pytest.skip("no model of the op for this release")
    chosen = {True: {}, False: {}}
    for seed in range(1500):
        if (
            (made := instance(cls, seed, compiler.release))
            and len(chosen[made[1]]) < EACH
            and "resource" not in made[0]
        ):
            chosen[made[1]][f"f{seed}"] = made[0]
        if min(map(len, chosen.values())) == EACH or (seed > 60 and len(chosen[True]) == EACH):
            break
    assert len(chosen[True]) >= 3
    texts = chosen[True] | chosen[False]
    ran = compiler.run("// -----\n".join(texts.values()), ["--split-input-file"])
    assert not ran.signal
    accepted = set(re.findall(r"@(f\d+)", ran.output))
    assert [texts[key] for key in texts if (key in accepted) != (key in chosen[True])] == []
