"""The arguments that calls are tried on, as the text that both sides read.

Each pool maps a text to its tags. Arguments that share a tag, such as a width or a rank, are often tried together.
"""

import random
import re
from itertools import permutations, product
from math import prod

from verify.ir.float_formats import releases_with
from verify.smt.terms.float_encodings import ENCODINGS

DYNAMIC, INT64_MAX = -(1 << 63), (1 << 63) - 1

_random = random.Random(0)


def untagged(items):
    return dict.fromkeys(map(str, items), ())


# Numbers


def integer_corners(low, high):
    return untagged(number for number in (0, 1, -1, low, high) if low <= number)


def integers(low, high):
    near_powers = [sign * (1 << bits) + step for bits in (3, 7, 15, 31, 32, 63) for sign in (1, -1) for step in (-1, 0)]
    others = [2, 3, -2, 6, 31, 32, 63, 64, 65, low + 1, *near_powers, *(_random.randint(low, high) for _ in range(4))]
    return integer_corners(low, high) | untagged(number for number in others if low <= number <= high)


WIDTHS = {str(width): (f"i{width}",) for width in (0, 1, 2, 7, 8, 9, 32, 63, 64, 65, 128)}
SIZES = untagged((0, 1, 2, 4, INT64_MAX, DYNAMIC))
KEYS = untagged((1, -1, -2, 1 << 31, (1 << 31) - 1, INT64_MAX - 1, INT64_MAX, DYNAMIC))
SMALL = untagged((-1, 0, 1, 2, 3, 4))


def _apints(values_at):
    widths = (0, 1, 2, 8, 32, 64, 65, 128)
    return {f"{value % (1 << width)} : i{width}": (f"i{width}",) for width in widths for value in values_at(width)}


APINT_CORNERS = _apints(lambda width: (0, 1, -1, 1 << width >> 1, (1 << width >> 1) - 1))
APINTS = APINT_CORNERS | _apints(
    lambda width: (2, 3, -2, -7, width - 1, width, 1 << 63, (1 << 64) - 1, 1 << 64, _random.getrandbits(width))
)

DOUBLES = untagged((0.0, -0.0, 1.0, -1.5, 0.1, 65520.0, 16777217.0, 1e-45, 5e-324, 1e300, "inf", "-inf", "nan"))

FLOAT_FORMATS = {"f16": (16, 10), "bf16": (16, 7), "f32": (32, 23), "f64": (64, 52)}
"""The bits of each, and how many of them hold the fraction."""


def _floats(magnitudes):
    found = {}
    for name, (width, fraction) in FLOAT_FORMATS.items():
        sign, unit = 1 << width - 1, 1 << fraction
        for bits in magnitudes(unit, one=(sign // 2 - 1) // unit * unit, top=sign - unit):
            found |= {f"0x{bits % sign | each:X} : {name}": (name,) for each in (0, sign)}
    return found


FLOAT_CORNERS = _floats(lambda unit, one, top: (0, one, top, top + 1, top + unit // 2))
FLOATS = FLOAT_CORNERS | _floats(
    lambda unit, one, top: (
        *(1, unit, top - 1, top + unit - 1, one - unit, one + 1, one + unit // 2),
        *(one + exponent * unit for exponent in (7, 8)),
        *(_random.getrandbits(80) for _ in range(2)),
    )
)


# Lists


def _lists(lists):
    return {";".join(map(str, each)): (f"rank {len(each)}",) for each in lists}


def _drawn(items, count, longest):
    drawn = (_random.choices(items, k=_random.randint(1, longest)) for _ in range(count))
    return _lists([(), *((item,) for item in items), *drawn])


LISTS = _drawn((0, 1, 1, 2, 3, -1, DYNAMIC, INT64_MAX), 30, 4)
FEW_LISTS = _lists([(), (1,), (0, 2), (2, 2), (3, -1, 1), (1, 258, 0, 1)])
SHAPES = _drawn((0, 1, 1, 1, 2, 2, 4, 8, DYNAMIC, DYNAMIC), 120, 4)
AXES = _lists([*(each for size in range(4) for each in permutations(range(size))), (1,), (0, 0), (0, 2), (-1, 0)])
INDICES = _lists([*(each for size in range(3) for each in product((0, 1, 2), repeat=size)), (-1,), (4,), (0, 0, 0)])

_WITH_A_SYMBOL = ("", "3", "d0", "s0", "d0, s0", "d0 + s0", "d0 floordiv s0", "5 mod s0, d0", "d0 ceildiv -2")
MAPS = {
    f"affine_map<({', '.join(f'd{n}' for n in range(dims))}) -> ({', '.join(results)})>": (f"rank {dims}",)
    for dims in range(3)
    for size in range(3)
    for results in product(["0", "3", *(f"d{n}" for n in range(dims)), *["d0 * 2"] * (dims > 0)], repeat=size)
} | {f"affine_map<(d0)[s0] -> ({results})>": ("rank 1",) for results in _WITH_A_SYMBOL}

# Types and attributes

_LAYOUTS = {
    "": ("", "strided<[]>", "strided<[], offset: ?>"),
    "4x": ("", "strided<[1]>", "strided<[1], offset: 2>", "strided<[?]>", "strided<[-1], offset: 3>"),
    "2x3x": ("", "strided<[3, 1]>", "strided<[4, 1], offset: ?>", "strided<[1, 2]>"),
    "2x?x3x": ("", "strided<[?, 3, 1]>"),
    "2x1x3x": ("strided<[3, 7, 1]>",),
    "2x0x3x": ("", "strided<[0, 3, 1]>"),
    "4294967296x4294967295x": ("",),
}
MEMREFS = {
    f"memref<{', '.join(filter(None, (f'{shape}i8', layout, space)))}>": (f"rank {shape.count('x')}",)
    for shape, layouts in _LAYOUTS.items()
    for layout in layouts
    for space in ("", "1")[: 1 + (shape == "4x")]
}

OPAQUE = "!other.type"
_INTEGERS = ("i0", "i1", "i7", "i8", "i32", "i64", "i128", "si1", "si8", "ui8", "si128", "ui128", "index")
_STORED_FLOATS = [form.name for form in ENCODINGS if "22" in releases_with(form.name)]
NUMBERS = (*_INTEGERS, *FLOAT_FORMATS, "f8E4M3FN", "f8E8M0FNU")
ELEMENTS = (*NUMBERS, "complex<f32>", "complex<i8>", OPAQUE)
CONTAINERS = (
    "tensor<{}>",
    "tensor<0x{}>",
    "tensor<4x{}>",
    "tensor<2x2x{}>",
    "tensor<?x{}>",
    "tensor<?x2x{}>",
    "tensor<*x{}>",
    'tensor<4x{}, "a">',
    "vector<{}>",
    "vector<4x{}>",
    "vector<[4]x{}>",
    "memref<4x{}>",
    "memref<?x{}>",
    "memref<*x{}>",
)
_RARE_CONTAINERS = (
    "tensor<1x{}>",
    "tensor<0x?x{}>",
    "tensor<?x4x?x{}>",
    'tensor<4x{}, "b">',
    'tensor<?x{}, "a">',
    "tensor<4294967296x4294967296x{}>",
    "vector<2x2x{}>",
    "vector<2x[2]x{}>",
    "memref<4x{}, strided<[2]>>",
    "memref<4x{}, 1>",
    "memref<*x{}, 1>",
)


def _type(container, element):
    text, sizes = container.format(element), re.findall(r"(\d+|\?)]?x", container)
    return text, (element, text, container, f"rank {len(sizes)}")


TYPES = dict(
    [
        *(_type("{}", element) for element in (*ELEMENTS, "i16", *_STORED_FLOATS)),
        *(_type(container, element) for container in CONTAINERS for element in ("i1", "i8", "index", "f32")),
        *(_type("tensor<4x{}>", element) for element in ELEMENTS),
        *(_type("vector<4x{}>", element) for element in NUMBERS),
        *(_type(container, element) for container in CONTAINERS[3:7] for element in ("i0", "complex<f32>", OPAQUE)),
        _type("memref<4x{}>", "complex<f32>"),
        *(_type(container, "i8") for container in _RARE_CONTAINERS),
    ]
)
SCALARS = {text: tags for text, tags in TYPES.items() if "{}" in tags}


def _numbers_of(element):
    if element in FLOAT_FORMATS:
        return [text.partition(" ")[0] for text, tags in FLOAT_CORNERS.items() if element in tags]
    if element in _STORED_FLOATS:
        return ["0x0", "1.0"]
    if element == OPAQUE:
        return ['"v1"', '"v2"']
    if element.startswith("complex"):
        return [f"({number},{number})" for number in _numbers_of(element[8:-1])[:2]]
    width = 64 if element == "index" else int(element.lstrip("sui"))
    half = 1 << width >> 1
    low = 0 if element[0] == "u" else -half
    return [n for n in dict.fromkeys((0, 1, -1, 2, 3, low, low + 2 * half - 1)) if low <= n < low + max(2 * half, 1)]


def _constants():
    for type_, (element, _, container, _) in TYPES.items():
        numbers, sizes = _numbers_of(element), list(map(int, re.findall(r"(\d+)]?x", container)))
        if container == "{}":
            yield from ((str(number), type_) for number in numbers if "complex" not in element and element != OPAQUE)
        elif not re.search(r"[?*]|\d{3}|, [s1]", container):
            yield from ((f"dense<{number}>", type_) for number in numbers[: 3 if sizes == [4] else 1])
            if prod(sizes) == 4 and "[" not in container and element != "i0":
                a, b = numbers[0], numbers[-1]
                yield f"dense<{[[a, b], [b, b]] if sizes == [2, 2] else [a, b, b, b]}>".replace("'", ""), type_
    for element in ("i8", "index", "f32"):
        yield f"sparse<[[1]], [{_numbers_of(element)[2]}]>", f"tensor<4x{element}>"
    yield "sparse<>", "tensor<4xi8>"
    yield "dense<>", "tensor<0xi8>"
    yield "dense<[3, 2, 1, 1]>", "tensor<4xi8>"
    yield from ((f"dense_resource<{name}>", "tensor<4xi8>") for name in RESOURCES)


RESOURCES = {"ones": "0x0100000001010101", "varied": "0x0100000001020304"}
FOREIGN = "array<i8>"
COMPLEX = "[1.0 : f32, 0.0 : f32]"
CONSTANTS = {f"{contents} : {type_}": TYPES[type_] for contents, type_ in _constants()}
ATTRIBUTES = CONSTANTS | untagged(["#ub.poison", FOREIGN]) | {COMPLEX: TYPES["complex<f32>"]}

# Values and ops. Each is a function, and stands for its last op or else its argument.


def function(parameters, *ops):
    """An op called `other.use` stands for any further use of its operands."""
    return f"func.func @f({parameters}) {{ {' '.join(ops)} return }}"


def _is_buildable(type_):
    return not re.match(r"[su]i", type_) and OPAQUE not in type_


ARGUMENTS = {function(f"%x: {type_}"): tags for type_, tags in TYPES.items()}
VALUES = {
    **ARGUMENTS,
    **{function("", f"%0 = arith.constant {text}"): tags for text, tags in CONSTANTS.items() if _is_buildable(tags[1])},
    **{function("", f"%0 = ub.poison : {type_}"): TYPES[type_] for type_ in ("i8", "index", "f32", "tensor<4xi8>")},
    function("", "%0 = index.constant 1"): TYPES["index"],
}
INDEX_VALUES = {text: tags for text, tags in VALUES.items() if "index" in tags[1:2]}
INDEX_VALUES[function("%y: index")] = TYPES["index"]

MIXED = untagged((0, 1, 2, -1, INT64_MAX, *INDEX_VALUES))
MIXED_LISTS = _drawn((0, 0, 1, 1, 1, 2, 2, 4, -1, INT64_MAX, *list(INDEX_VALUES)[:3]), 40, 2)


def _op(parameters, *ops):
    return function(parameters, *ops[:-1], ops[-1] if ops[-1][0] in '%"' else f"%root = {ops[-1]}")


_TWO_I8, _TWO_F32 = "%x: i8, %y: i8", "%x: f32, %y: f32"
_OTHER_USE = '"other.use"({}) : (i8) -> ()'

ARITH_OPS = untagged(
    [
        *(_op(_TWO_I8, f"arith.addi %x, %y overflow<{flags}> : i8") for flags in ("none", "nsw", "nuw", "nsw, nuw")),
        *(_op(_TWO_I8, f"arith.cmpi {predicate}, %x, %y : i8") for predicate in ("eq", "slt", "uge")),
        *(_op(_TWO_I8, f"arith.divsi %x, %y {flag} : i8") for flag in ("", "exact")),
        *(_op(_TWO_I8, "%0 = arith.addi %x, %y : i8", _OTHER_USE.format(name)) for name in ("%0", "%x")),
        *(_op(_TWO_F32, f"arith.addf %x, %y fastmath<{flags}> : f32") for flags in ("none", "nnan,nsz", "fast")),
        *(_op(_TWO_F32, f"arith.truncf %x {mode} : f32 to f16") for mode in ("", "downward", "fastmath<nsz>")),
        *(_op("", f"arith.constant {text}") for text in ("-1 : i8", "true", "3 : index", "1.0 : f32")),
        _op("", f"arith.constant {1 << 64} : i128"),
        _op("", "arith.constant dense<0> : tensor<4xi8>"),
        _op(_TWO_F32, "arith.cmpf ult, %x, %y : f32"),
        _op(_TWO_I8, "arith.xori %x, %x : i8"),
        _op(_TWO_I8, "arith.extsi %x : i8 to i32"),
        _op(_TWO_I8, "%0 = arith.addi %x, %y : i8", "arith.muli %0, %x : i8"),
        _op(_TWO_I8, "%0 = arith.constant 1 : i8", "arith.muli %0, %x : i8"),
        _op(_TWO_I8, "%0 = ub.poison : i8", "arith.muli %0, %x : i8"),
        _op("%x: index", "%0 = index.constant 1", "arith.muli %0, %x : index"),
        _op("%x: index", "%0 = arith.constant 1 : index", "arith.muli %0, %x : index"),
        _op("%x: index, %y: index", "index.cmp sgt(%x, %y)"),
        _op(f"%c: i1, {_TWO_I8}", "arith.select %c, %x, %y : i8"),
        _op(_TWO_I8, "%0, %1 = arith.addui_extended %x, %y : i8, i1", _OTHER_USE.format("%0")),
    ]
)

_SOME_TENSORS = ("tensor<4x2xi8>", "tensor<?x2xi8>", "tensor<4x?xi8>", "tensor<*xi8>", 'tensor<?x2xi8, "a">')
_SIZES = "%m: index, %n: index"


def _pad(*body):
    header = "tensor.pad %x low[1] high[%m] { ^bb0(%i: index):"
    return _op(
        f"%x: tensor<4xindex>, {_SIZES}", f"{header} {' '.join(body)} : index }} : tensor<4xindex> to tensor<?xindex>"
    )


def _relayouts(unpacked, packed, layout):
    types, constant = f"tensor<{unpacked}xi8>, tensor<{packed}xi8>".split(", "), "%two = arith.constant 2 : index"
    parameters = f"%x: {types[0]}, %y: {types[1]}, %p: i8, {_SIZES}"
    yield _op(parameters, constant, f"linalg.pack %x padding_value(%p : i8) {layout} into %y : {' -> '.join(types)}")
    yield _op(parameters, constant, f"linalg.unpack %y {layout} into %x : {' -> '.join(types[::-1])}")


def _generic(inputs, output, maps, iterators, *body):
    operands = [f"%x{number}" for number in range(len(inputs))]
    dims = ", ".join(f"d{number}" for number in range(len(iterators)))
    listed = ", ".join(f"affine_map<({dims}) -> ({results})>" for results in maps)
    ins = f"ins({', '.join(operands)} : {', '.join(inputs)})" * bool(inputs)
    arguments = ", ".join(f"%a{number}: i8" for number in range(len(maps)))
    return _op(
        ", ".join(map(": ".join, zip([*operands, "%y"], [*inputs, output], strict=True))),
        f"linalg.generic {{indexing_maps = [{listed}], iterator_types = {iterators}}} {ins} outs(%y : {output})"
        f" {{ ^bb0({arguments}): {' '.join(body)} : i8 }} -> {output}".replace("'", '"'),
    )


SHAPED_OPS = untagged(
    [
        *(_op(f"%x: {a}", f"tensor.cast %x : {a} to {b}") for a, b in product(_SOME_TENSORS, repeat=2)),
        *(
            _op(_SIZES, f"tensor.empty({sizes}) : tensor<{shape}xi8>")
            for sizes, shape in (("", 4), ("%m, %n", "?x2x?"))
        ),
        _op(f"%x: i8, {_SIZES}", "tensor.splat %x[%n] : tensor<2x?xi8>"),
        _op(_SIZES, "tensor.generate %m { ^bb0(%i: index): tensor.yield %n : index } : tensor<?xindex>"),
        _op(_TWO_I8, "tensor.from_elements %x, %y, %x : tensor<3xi8>"),
        _op("", "tensor.from_elements : tensor<0xi8>"),
        *(
            _op("", *(f"%{n} = {text}" for n, text in enumerate(pair)), "tensor.from_elements %0, %1 : tensor<2xi8>")
            for pair in product(("arith.constant 1 : i8", "arith.constant 2 : i8", "ub.poison : i8"), repeat=2)
        ),
        _pad("tensor.yield %n"),
        _pad("tensor.yield %i"),
        _pad("%c = arith.constant 1 : index", "tensor.yield %c"),
        *(
            _op(
                f"%x: tensor<4x4x4xi8>, {_SIZES}",
                f"tensor.extract_slice %x[0, %m, 1] [{sizes}] [1, 1, %n] : tensor<4x4x4xi8> to tensor<{shape}i8>",
            )
            for sizes, shape in (("1, 1, 2", "1x2x"), ("1, %n, 1", "?x"), ("1, 1, 1", ""), ("2, 1, 2", "2x1x2x"))
        ),
        *_relayouts("4", "2x2", "inner_dims_pos = [0] inner_tiles = [2]"),
        *_relayouts("5", "3x2", "inner_dims_pos = [0] inner_tiles = [2]"),
        *_relayouts("?", "?x2", "inner_dims_pos = [0] inner_tiles = [2]"),
        *_relayouts("5", "3x?", "inner_dims_pos = [0] inner_tiles = [%two]"),
        *(
            op
            for outer in (0, 2, 3, "?")
            for op in _relayouts("4", f"{outer}x?", "inner_dims_pos = [0] inner_tiles = [%n]")
        ),
        *_relayouts("6x4x5", "4x5x3x?x2", "outer_dims_perm = [1, 2, 0] inner_dims_pos = [1, 0] inner_tiles = [%n, 2]"),
        _generic(["tensor<4xi8>"], "tensor<?xi8>", ["d0", "d0"], ["parallel"], "linalg.yield %a0"),
        _generic(["tensor<?xi8>"], "tensor<4xi8>", ["d0", "d0"], ["parallel"], "linalg.yield %a1"),
        _generic([], "tensor<i8>", [""], [], "%0 = arith.addi %a0, %a0 : i8", "linalg.yield %0"),
        _generic(
            ["i8", "tensor<3x?xi8>"],
            "tensor<?xi8>",
            ["", "d1, d0", "d0"],
            ["parallel", "reduction"],
            "%0 = arith.addi %a1, %a2 : i8",
            "linalg.yield %0",
        ),
    ]
)

OPS = ARITH_OPS | SHAPED_OPS
