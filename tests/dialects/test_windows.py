"""linalg's convolutions, pools and softmax, against the generic ops that the compiler makes of them."""

import pytest
from test_read_ops import not_proved, verdicts

from verify.dialects import registry
from verify.dialects.linalg.windows import Windowed

pytestmark = pytest.mark.compiler

WINDOWED = [name for name, op in registry().items() if issubclass(op, Windowed)]
OPS = [*WINDOWED, "linalg.softmax"]


def function(name, shapes, elements, steps):
    types = [
        f"tensor<{''.join(f'{size}x' for size in shape)}{element}>" if shape else element
        for shape, element in zip(shapes, elements, strict=True)
    ]
    values = [f"%a{number}" for number in range(len(types))]
    attributes = ", ".join(f"{key} = dense<{own}> : tensor<{len(own)}xi64>" for key, own in steps.items())
    operands = f"ins({', '.join(values[:-1])} : {', '.join(types[:-1])}) outs({values[-1]} : {types[-1]})"
    arguments = ", ".join(f"{value}: {type_}" for value, type_ in zip(values, types, strict=True))
    body = f"%0 = {name} {{{attributes}}} {operands} -> {types[-1]}\nreturn %0 : {types[-1]}"
    return f"func.func @{name}({arguments}) -> {types[-1]} {{\n{body}\n}}\n"


def of_any_size(name):
    """No two of its strides and dilations are equal, so one that is used for another shows."""
    op = registry()[name]
    operands, count = op.axes()[1], len(op.sliding_axes())
    steps = {"strides": [2, 3, 4][:count], "dilations": [5, 1, 6][:count]} if "strides" in op.signature else {}
    elements = [*["i8"] * (len(operands) - 1), "i16"]
    return function(name, ["?" * len(axes) for axes in operands], elements, steps)


@pytest.mark.slow
def test_each_is_the_generic_that_the_compiler_makes_of_it(tmp_path):
    results = verdicts(tmp_path, list(map(of_any_size, WINDOWED)), "--linalg-generalize-named-ops")
    assert (len(results), not_proved(results)) == (len(WINDOWED), [])


def test_softmax_is_what_the_compiler_decomposes_it_to(tmp_path):
    def softmax(type_, axis):
        body = f"%0 = linalg.softmax dimension({axis}) ins(%x : {type_}) outs(%y : {type_}) -> {type_}"
        return f"func.func @f{axis}(%x: {type_}, %y: {type_}) -> {type_} {{\n{body}\nreturn %0 : {type_}\n}}\n"

    script = """module attributes {transform.with_named_sequence} {
      transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
        %0 = transform.structured.match ops{["linalg.softmax"]} in %root : (!transform.any_op) -> !transform.any_op
        %1 = transform.structured.decompose_interface %0 : (!transform.any_op) -> !transform.any_op
        transform.yield
      }
    }
    """
    text = softmax("tensor<2x16x32xf32>", 2) + softmax("tensor<?x?xf16>", 0) + script
    results = [each for each in verdicts(tmp_path, [text], "--transform-interpreter") if each["name"][0] == "f"]
    assert (len(results), not_proved(results)) == (2, [])
