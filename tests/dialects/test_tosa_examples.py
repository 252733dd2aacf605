"""The meanings of the tosa ops that have examples, against `mlir-runner` and the compiler's lowerings."""

import random
from math import prod

import pytest
from support import first
from support.examples import TOSA, constant, functions, on_release, parts_of
from test_read_ops import not_proved, verdicts
from test_tosa_meanings import PIPELINE, built, comparable, executed

from verify.dialects import registry
from verify.ir.ssa import workspace
from verify.model.rewriter import create

pytestmark = [pytest.mark.compiler, pytest.mark.slow]

EXAMPLES = [example for example in TOSA if "22" in registry()[example.name].releases]
OPS = {example.name for example in EXAMPLES}
APPROXIMATED = [f"tosa.{name}" for name in ("cos", "erf", "exp", "log", "pow", "rsqrt", "sigmoid", "sin", "tanh")]
"""The runner's library may round these otherwise, so only their lowering is compared."""
LOWERING = "tosa-optional-decompositions,tosa-to-scf,tosa-to-linalg-named,tosa-to-linalg,tosa-to-tensor"


def elements(rng, example, element, count):
    """The lowering of a maximum is wrong on infinities, so there are none. It is given some NaNs."""
    if element == "i1":
        return [rng.choice(["true", "false"]) for _ in range(count)]
    if element[0] == "i":
        half = 1 << (int(element[1:]) - 1)
        return [rng.choice([rng.randrange(-half, half), rng.randrange(-half, half), -half, 3]) for _ in range(count)]
    nans = ["0x7FC00000"] * (element == "f32" and ("max" in example.name or "min" in example.name))
    share = 0.6 if "ignores_nan" in example.fields else 0.1
    return [nans[0] if nans and rng.random() < share else rng.randint(-4000, 4000) / 1024 for _ in range(count)]


def on_constants(case, example):
    def operand(sizes, element):
        values = elements(case.rng, example, element, prod(map(int, sizes)))
        return create("arith.constant", constant(("x".join([*sizes, element]), values))).result

    op = example.built(operand)
    workspace().inserted.append(op)
    return op


def test_meanings_agree_with_the_runner():
    def compare():
        examples = [example for example in EXAMPLES if example.name not in APPROXIMATED]
        cases = [built(random.Random(number), on_constants, each) for number, each in enumerate(examples)]
        pipeline = PIPELINE.replace("tosa-to-linalg-named,tosa-to-linalg,tosa-to-tensor", LOWERING)
        outcomes = executed([case[0] for case in cases], pipeline)
        return [
            ("\n".join(body), (sizes, ours), (real_sizes, [comparable(bits, type_) for bits in real]))
            for (body, type_, sizes, ours), (real_sizes, real) in zip(cases, outcomes, strict=True)
        ]

    differing = [case for case in on_release("22", compare) if case[1] != case[2]]
    assert not differing, "\n".join(f"{ours} and {real} for\n{text}" for text, ours, real in differing)


def has_an_exact_lowering(example):
    """That of a maximum starts from a finite float. Two others take the solver too long."""
    is_extremum = example.name in ("tosa.reduce_max", "tosa.reduce_min", "tosa.argmax", "tosa.max_pool2d")
    if is_extremum and parts_of(example.fields["input"])[1][0] == "f":
        return False
    is_slow = example.fields.get("mode") == "BILINEAR" or (example.name == "tosa.avg_pool2d" and "i8" in example.result)
    # It multiplies elements of the input by zeros that pad the filter.
    return not is_slow and not (example.name == "tosa.transpose_conv2d" and max(example.fields["stride"]) > 1)


def test_lowerings_are_proved(tmp_path):
    examples = list(filter(has_an_exact_lowering, EXAMPLES))
    pipeline = f"builtin.module(func.func({LOWERING},tosa-to-arith{{include-apply-rescale=true}}))"
    results = verdicts(tmp_path, functions(examples), f"--pass-pipeline={pipeline}")
    assert (len(results), not_proved(results)) == (len(examples), [])


@pytest.mark.parametrize("root", ["tosa.reduce_max", "tosa.reverse"])
@pytest.mark.parametrize(("test", "verdict"), [("== 1", "proved"), ("!= 1", "refuted")])
def test_a_rule_may_drop_an_op_along_an_axis_of_one_element(root, test, verdict):
    rule = f"""
@fold("{root}")
def rule(op):
    source = op.operands[0]
    if source.type == op.type and op.type.has_rank and op.type.rank > 0 and op.type.element_type == integer_type(8):
        return source if op.type.shape[op.axis] {test} else None
"""
    result = first(rule, max_rank=2)
    assert result.verdict == verdict, result.reason
