"""Valid instances of the ops that models are made of. Few random ones are valid, and the solver is slow to make them.

In an example, a text is the type of a tensor, and a pair is a constant: its type and its elements.
"""

import re
from itertools import count
from typing import NamedTuple

from support.ops import context, function_of
from verify.asm.constants import read_constant
from verify.asm.printer import Printer
from verify.asm.types import read_type
from verify.base.releases import RELEASE, ordinal
from verify.dialects import registry
from verify.dialects.linalg.windows import Windowed
from verify.ir.ssa import Part, workspace
from verify.model.rewriter import create
from verify.smt.terms.models import Model
from verify.smt.terms.paths import run_concretely
from verify.symbolic.source import Input


class Example(NamedTuple):
    name: str
    result: str
    fields: dict

    def built(self, operand):
        """`operand` makes a value of a type that is given as its sizes and its element."""
        cls = registry()[self.name]

        def value(given):
            if isinstance(given, list):
                return list(map(value, given))
            if isinstance(given, tuple):
                return create("arith.constant", constant(given)).result
            return operand(*parts_of(given))

        def attribute(name, given):
            if name == "acc_type":
                return read_type(given)
            return constant(given) if isinstance(given, tuple) else given

        fields = {name: cls.ods.fields[name].default() for name in cls.signature} | {
            name: value(given) if cls.signature[name] is Part.OPERAND else attribute(name, given)
            for name, given in self.fields.items()
        }
        return cls([tensor_type(self.result)], **fields)


def parts_of(text):
    sizes = re.match(r"(?:[\d?*]+x)*", text)[0]
    return sizes.split("x")[:-1], text[len(sizes) :]


def tensor_type(text):
    return read_type(f"tensor<{text}>")


def constant(pair):
    type_, elements = pair
    if isinstance(elements, list):
        for size in map(int, parts_of(type_)[0][:0:-1]):
            elements = [elements[start : start + size] for start in range(0, len(elements), size)]
    text = str(elements).replace("'", "")
    return read_constant(f"dense<{text}> : tensor<{type_}>", {})


def _zero_points(names, element, *points):
    return {
        name: (f"1x{element}", float(point) if element[0] == "f" else point)
        for name, point in zip(names.split(), points or (0, 0), strict=True)
    }


def _convolutions(element, wide, total, *points):
    shared = {"acc_type": total, **_zero_points("input_zp weight_zp", element, *points)}
    flat = {"pad": [1, 0, 2, 1], "stride": [2, 1], "dilation": [1, 2]}
    deep = {"pad": [1, 0, 0, 1, 0, 0], "stride": [1, 2, 1], "dilation": [1, 1, 2]}
    for name, result, source, weight, bias, window in [
        ("conv2d", "2x3x2x3", "2x5x3x2", "3x2x3x2", 3, flat),
        ("conv3d", "1x3x2x2x2", "1x3x3x4x2", "2x2x2x2x2", 1, deep),
        ("depthwise_conv2d", "1x3x2x6", "1x5x3x2", "2x3x2x3", 6, flat),
        ("transpose_conv2d", "1x4x5x2", "1x3x3x2", "2x2x3x2", 2, {"out_pad": [1, -1, 0, 0], "stride": [1, 1]}),
        ("transpose_conv2d", "1x7x5x2", "1x3x2x2", "2x3x2x2", 2, {"out_pad": [-1, 1, 0, 0], "stride": [2, 3]}),
    ]:
        operands = {"input": f"{source}x{element}", "weight": f"{weight}x{element}", "bias": f"{bias}x{wide}"}
        yield name, f"{result}x{wide}", operands | shared | window


def _computing():
    window = {"kernel": [3, 2], "stride": [2, 1], "pad": [1, 2, 0, 1]}
    for element, wide, total, *points in [("f32",) * 3, ("f16", "f16", "f32"), ("i8", "i32", "i32", -7, 100)]:
        yield from _convolutions(element, wide, total, *points)
        factors = {"a": f"2x2x3x{element}", "b": f"2x3x4x{element}"}
        yield "matmul", f"2x2x4x{wide}", factors | _zero_points("a_zp b_zp", element, *points)
        image = {"input": f"2x4x3x2x{element}", **window}
        averaging = {"acc_type": total, **_zero_points("input_zp output_zp", element, *points)}
        yield "avg_pool2d", f"2x3x3x2x{element}", image | averaging
        yield "max_pool2d", f"2x3x3x2x{element}", image
    for element in ("i8", "f32"):
        for name in ("sum", "product", "prod", "max", "min"):
            yield f"reduce_{name}", f"4x1x3x{element}", {"input": f"4x3x3x{element}", "axis": 1}
        yield "argmax", "4x3xi32", {"input": f"4x5x3x{element}", "axis": 1}
    for name, result in [("reduce_max", "1x12xf32"), ("reduce_min", "1x12xf32"), ("argmax", "12xi32")]:
        yield name, result, {"input": "3x12xf32", "axis": 0, "ignores_nan": True}
    for name in ("all", "any"):
        yield f"reduce_{name}", "12x1xi1", {"input": "12x2xi1", "axis": 1}
    for name in ("cos", "erf", "exp", "log", "rsqrt", "sigmoid", "sin", "tanh"):
        yield name, "2x3xf32", {"input1": "2x3xf32"}
    yield "pow", "2x3xf32", {"input1": "2x1xf32", "input2": "2x3xf32"}
    yield "clz", "4x3xi32", {"input1": "4x3xi32"}


def _scaling():
    for mode in ("SINGLE_ROUND", "DOUBLE_ROUND"):
        shifts = ("8xi8", [2, 7, 30, 31, 32, 33, 40, 62])
        yield "apply_scale", "8xi32", {"value": "8xi32", "multiplier": "8xi32", "shift": shifts, "rounding_mode": mode}
    flags = {"scale32": True, "per_channel": True, "input_unsigned": False, "output_unsigned": False}
    scales = {"multiplier": ("3xi32", [1 << 30, 1234567890, 7]), "shift": ("3xi8", [30, 33, 4])}
    narrow = {"input": "4x3xi8", **_zero_points("input_zp output_zp", "i8", -5, -100)}
    yield "rescale", "4x3xi8", narrow | scales | flags | {"rounding_mode": "DOUBLE_ROUND"}
    single = {"multiplier": ("1xi16", 20000), "shift": ("1xi8", 15), "rounding_mode": "SINGLE_ROUND"}
    yield "rescale", "4x3xi8", narrow | single | {name: not value for name, value in flags.items()}


def _moving():
    source = {"input1": "4x3xi32"}
    yield "identity", "4x3xi32", source
    yield "reverse", "4x3xi32", source | {"axis": 1}
    yield "slice", "3x4xi32", {"input1": "5x6xi32", "start": [1, 2], "size": [3, 4]}
    yield "slice", "?x4xi32", {"input1": "5x6xi32", "start": [2, 1], "size": [-1, 4]}
    yield "tile", "8x9xi32", source | {"multiples": [2, 3]}
    yield "pad", "7x5xi32", source | {"padding": [1, 2, 0, 2], "pad_const": "1xi32"}
    yield "concat", "4x6xi32", {"input1": ["4x3xi32", "4x1xi32", "4x2xi32"], "axis": 1}
    indices = {"indices": ("2x3xi32", [3, 0, 1, 2, 1, 0])}
    yield "gather", "2x3x2xi32", {"values": "2x4x2xi32"} | indices
    yield "scatter", "2x4x2xi32", {"values_in": "2x4x2xi32", "input": "2x3x2xi32"} | indices
    yield "table", "4x3xi8", {"input1": "4x3xi8", "table": "256xi8"}
    yield "table", "4x3xi32", {"input1": "4x3xi16", "table": "513xi16"}
    for mode, element, wide, offset in [("NEAREST_NEIGHBOR", "i8", "i8", -1), ("BILINEAR", "i8", "i32", 1)]:
        grid = {"scale": [4, 2, 3, 1], "offset": [offset, 0], "border": [offset, 1], "mode": mode}
        yield "resize", f"1x5x5x2x{wide}", {"input": f"1x3x2x2x{element}"} | grid


def _windowed(name):
    op = registry()[name]
    operands, sliding = op.axes()[1], op.sliding_axes()
    # No two strides or dilations are equal, so one that is used for another shows.
    steps = {"strides": [2, 3, 4], "dilations": [5, 1, 6]} if "strides" in op.signature else {}
    sizes = dict(zip("ncfgmdhwxyz", [1, 2, 3, 4, 5, 2, 3, 4, 3, 2, 2], strict=True))
    for number, axis in enumerate(sliding):
        stride, dilation = (own[number] for own in steps.values()) if steps else (1, 1)
        sizes[axis] = (sizes[axis.lower()] - 1) * stride + (sizes["xyz"["DHW".index(axis)]] - 1) * dilation + 1
    *inputs, output = ("".join(f"{sizes[axis]}x" for axis in axes) for axes in operands)
    fields = {key: (f"{len(sliding)}xi64", own[: len(sliding)]) for key, own in steps.items()}
    fields |= {"inputs": [f"{shape}i8" for shape in inputs], "outputs": [f"{output}i16"]}
    return Example(name, f"{output}i16", fields)


TOSA = [Example(f"tosa.{name}", *rest) for name, *rest in (*_computing(), *_scaling(), *_moving())]
WINDOWED = [_windowed(name) for name, op in registry().items() if issubclass(op, Windowed)]
SOFTMAX = Example("linalg.softmax", "2x3xf32", {"input": "2x3xf32", "output": "2x3xf32", "dimension": 1})
EXAMPLES = [*TOSA, *WINDOWED, SOFTMAX]
WITH_EXAMPLES = {example.name for example in EXAMPLES}


def on_release(release, action):
    def run():
        with context():
            return action()

    return run_concretely(run, Model({(RELEASE.key, ()): ordinal(release)})).result


def on_arguments(example):
    """The op, each of whose operands is an argument unless it is a constant, after the ops of those constants."""
    numbers = count()
    workspace().inserted = constants = []
    op = example.built(lambda sizes, element: Input(tensor_type("x".join([*sizes, element])), f"a{next(numbers)}"))
    return [*constants, op]


def text_of(ops, name):
    printer = Printer()
    for op in ops:
        printer.print(op)
    return function_of(printer, ops[-1], name)


def functions(examples):
    """As release 22 has them. Each is named for its op."""
    return on_release("22", lambda: [text_of(on_arguments(each), each.name) for each in examples])
