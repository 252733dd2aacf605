"""The verifiers of the ops that have examples accept what the real compilers accept, on the examples' neighbours."""

import os
import random
from contextlib import suppress

import pytest
from support.examples import EXAMPLES, on_arguments, on_release, parts_of, text_of

from verify.base.context import Verifying, verifying
from verify.base.errors import Unsupported
from verify.base.restrictions import Restriction
from verify.dialects import registry
from verify.smt.terms.paths import PathEnds, StepKind, current
from verify.toolchain.batch import FUNCTION, run_batch

pytestmark = [pytest.mark.compiler, pytest.mark.slow]

EFFORT = int(os.getenv("VERIFY_TEST_EFFORT", "1"))
NEIGHBOURS = {"tosa": 12 * EFFORT, "linalg": 3 * EFFORT}
ELEMENTS = ["i1", "i8", "ui8", "i16", "i32", "i48", "f16", "bf16", "f32", "f8E5M2", "f8E4M3FN"]


def other_type(text, rng):
    sizes, element = parts_of(text)
    kind = rng.randrange(8)
    if kind < 4 and sizes and "*" not in sizes:
        axis = rng.randrange(len(sizes))
        sizes[axis] = rng.choice(["?", "?", "1", "0", "2" if sizes[axis] == "?" else str(int(sizes[axis]) + 1)])
    elif kind < 6:
        sizes = rng.choice([["*"], ["*"], *([sizes[1:], [*sizes, "1"]] if "*" not in sizes else [])])
    else:
        element = rng.choice(ELEMENTS)
    return "x".join([*sizes, element])


def changed(name, given, rng):
    match given:
        case bool():
            return not given
        case int():
            return rng.choice([given + 1, given - 1, given + 2, 0, -1, -2])
        case list() if given:
            at = rng.randrange(len(given))
            return [*given[:at], *[changed(name, given[at], rng)] * rng.choice([0, 2, *[1] * 10]), *given[at + 1 :]]
        case (type_, _):
            is_float = parts_of(type_)[1][0] == "f"
            other = [(type_, 1.0 if is_float else 1), (type_, 0.0 if is_float else 0)]
            return rng.choice([*other, ("1xi64", 1) if name in ("strides", "dilations") else other_type(type_, rng)])
        case str() if name == "acc_type":
            return rng.choice(ELEMENTS)
        case str() if not given.isupper():
            return other_type(given, rng)
    return given


def neighbour(example, rng):
    """It differs in a field or two, or has another element type throughout."""
    fields = {"result": example.result, **example.fields}
    if rng.randrange(8) == 0:
        old, new = parts_of(example.result)[1], rng.choice(ELEMENTS)
        for name, given in fields.items():
            type_ = given[0] if isinstance(given, tuple) else given
            if isinstance(type_, str) and name != "acc_type" and parts_of(type_)[1] == old:
                fields[name] = "x".join([*parts_of(type_)[0], new])
    for name in rng.choices(list(fields), k=rng.choice([1, 1, 2])):
        fields[name] = changed(name, fields[name], rng)
    result = fields.pop("result")
    if example.name.startswith("linalg."):
        # The parser of their custom syntax cannot take other numbers of operands, nor their verifiers other results.
        fields |= {
            name: example.fields[name]
            for name in ("inputs", "outputs")
            if len(fields.get(name, "")) != len(example.fields.get(name, ""))
        }
        result = fields["output"] if "output" in fields else fields["outputs"][0]
        if example.name.endswith("_q") and result.endswith("i1"):
            return example  # Release 19 runs into an `llvm_unreachable` as it builds the subtraction.
    return example._replace(result=result, fields=fields)


def instance(example, release):
    """Its IR, and whether we accept it. None if it crashes the verifier or has no model."""

    def run():
        with suppress(PathEnds, Unsupported):
            ops, accepted = on_arguments(example), True
            try:
                with verifying(Verifying.ANYTHING):
                    ops[-1].verify_fully()
            except PathEnds:
                accepted = False
                if (last := current().steps[-1]).kind is StepKind.CHECK or isinstance(last.note, Restriction):
                    return None
            return text_of(ops, FUNCTION), accepted

    return on_release(release, run)


@pytest.mark.parametrize("dialect", NEIGHBOURS)
def test_verifiers_agree_with_the_compiler(dialect, compiler):
    release, ours = compiler.release, {}
    if dialect not in compiler.dialects:
        pytest.skip("the build lacks the dialect")
    for number, example in enumerate(EXAMPLES):
        is_released = release in registry()[example.name].releases and not (
            release == "19" and "ignores_nan" in example.fields
        )
        if example.name.startswith(dialect) and is_released:
            text, accepted = instance(example, release)
            assert accepted, text
            rng = random.Random(f"{release} {number}")
            others = (instance(neighbour(example, rng), release) for _ in range(NEIGHBOURS[dialect]))
            ours |= {text: True} | dict(filter(None, others))
    assert 0.1 < sum(ours.values()) / len(ours) < 0.9
    real = run_batch(compiler, ours)
    differing = [f"we say {ours[text]} of {text}" for text in ours if isinstance(real[text], str) != ours[text]]
    assert not differing, "".join(sorted(differing, key=len)[:8])
