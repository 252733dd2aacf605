"""The elementwise ops and reductions of tosa, on the element types that the specification gives each."""

from __future__ import annotations

from verify.generate.programs.builder import Builder, Value
from verify.generate.programs.cookbook import never_alone, recipe
from verify.generate.programs.literals import boundary_integer
from verify.generate.programs.plain_types import SCALAR, TENSOR, PlainType, width_of
from verify.generate.programs.recipes.tosa_operands import (
    ANY,
    FLOATS,
    INTEGERS,
    NARROW,
    NUMBERS,
    case_of,
    emit,
    known_shapes,
    numbers,
    tensor_of,
    tensor_operand,
    zero_point,
)

never_alone("tosa", "const const_shape custom cond_if while_loop yield variable variable_read variable_write")
never_alone("tosa", "variable.read variable.write fft2d rfft2d fully_connected dim")
never_alone("tosa", "cast_from_block_scaled cast_to_block_scaled matmul_t_block_scaled")
never_alone("tosa", "add_shape sub_shape mul_shape div_ceil_shape div_floor_shape mod_shape max_shape min_shape")
never_alone("tosa", "concat_shape slice_shape exp2_shape log2_ceil_shape log2_floor_shape")

_WIDE = ("i32", *FLOATS)
_SORTS = {
    f"tosa.{name}": sorts
    for names, sorts in {
        "ceil floor cos sin erf exp log pow reciprocal rsqrt sigmoid tanh": FLOATS,
        "abs add sub maximum minimum equal greater greater_equal reduce_sum": _WIDE,
        "bitwise_not bitwise_and bitwise_or bitwise_xor": INTEGERS,
        "logical_left_shift logical_right_shift arithmetic_right_shift": INTEGERS,
        "logical_not logical_and logical_or logical_xor reduce_all reduce_any": ("i1",),
        "clz intdiv int_div": ("i32",),
        "reduce_max reduce_min": NUMBERS,
        "reduce_product reduce_prod": FLOATS,
        "argmax": NARROW,
        "identity": ANY,
    }.items()
    for name in names.split()
}
_FLOAT_BOUNDS = ("-inf", "-6.0", "-2.0", "-1.0", "-0.5", "-0.0", "0.0", "0.5", "1.0", "2.0", "3.0", "6.0", "inf")
_INFINITIES = {"f32": 0x7F800000, "f16": 0x7C00, "bf16": 0x7F80}


def _flag(is_set: bool) -> str:
    return str(is_set).lower()


@recipe("tosa", "abs bitwise_not ceil clz cos erf exp floor identity log logical_not reciprocal rsqrt sigmoid sin tanh")
def unary(b: Builder, name: str) -> None:
    source = tensor_operand(b, _SORTS[name])
    emit(b, name, [source], source.type)


@recipe("tosa", "negate")
def negate(b: Builder, name: str) -> None:
    source = tensor_operand(b, NUMBERS)
    before = zero_point(b, source.type.element)
    after = before if b.chance(0.4) else zero_point(b, source.type.element)
    emit(b, name, [source], source.type, input1_zp=before, output_zp=after)


def _partner(b: Builder, type_: PlainType) -> PlainType:
    """Either of the two may be broadcast along an axis."""
    if b.chance(0.5):
        return type_
    shape = [b.pick((size, 1, (b.size() or 1) if size in (1, None) else size)) for size in type_.shape]
    known = [
        each
        for each in known_shapes(b)
        if len(each) == type_.rank and all(len({*pair} - {1, None}) < 2 for pair in zip(each, type_.shape, strict=True))
    ]
    return tensor_of(type_.element, b.pick(known) if known and b.chance(0.3) else shape)


def _broadcast(element: str, *values: Value) -> PlainType:
    axes = zip(*(each.type.shape for each in values), strict=True)
    return tensor_of(element, [max(sizes, key=lambda size: 1.5 if size is None else size) for sizes in axes])


def _pair(b: Builder, first: Value) -> list[Value]:
    pair = [first, b.value(_partner(b, first.type))]
    return pair if b.chance(0.7) else pair[::-1]


@recipe("tosa", "add sub maximum minimum pow intdiv int_div equal greater greater_equal")
@recipe("tosa", "bitwise_and bitwise_or bitwise_xor logical_and logical_or logical_xor")
def binary(b: Builder, name: str) -> None:
    pair = _pair(b, tensor_operand(b, _SORTS[name]))
    compares = name in ("tosa.equal", "tosa.greater", "tosa.greater_equal")
    emit(b, name, pair, _broadcast("i1" if compares else pair[0].type.element, *pair))


@recipe("tosa", "logical_left_shift logical_right_shift arithmetic_right_shift")
def shift(b: Builder, name: str) -> None:
    source = tensor_operand(b, _SORTS[name])
    type_, width = _partner(b, source.type), width_of(source.type.element)
    is_constant = type_.is_static and b.chance(0.4)
    amount = b.constant(type_, b.pick((0, 1, width - 1, b.rng.randrange(width)))) if is_constant else b.value(type_)
    emit(b, name, [source, amount], _broadcast(type_.element, source, amount), round=_flag(b.chance(0.5)))


@recipe("tosa", "mul")
def multiply(b: Builder, name: str) -> None:
    pair = _pair(b, tensor_operand(b, NUMBERS))
    type_ = pair[0].type
    amount = b.pick((0, 0, 0, 1, 2, 31, b.rng.randrange(64))) if type_.element == "i32" else 0
    result = _broadcast("i32" if type_.family == "i" else type_.element, *pair)
    if "shift" in b.schemas[name].attributes:
        emit(b, name, pair, result, shift=f"{amount} : i8")
    elif type_.element == "i32" and b.chance(0.1):
        emit(b, name, pair, result, shift=b.value(tensor_of("i8", (1,))))
    else:
        emit(b, name, pair, result, shift=numbers(b, "i8", [amount]))


@recipe("tosa", "select")
def select(b: Builder, name: str) -> None:
    first = tensor_operand(b, ANY)
    if first.type.element == "i1" and b.chance(0.7):
        condition, pair = first, _pair(b, b.value(first.type.of(b.element(ANY))))
    else:
        pair = _pair(b, first)
        condition = b.value(_partner(b, _broadcast("i1", *pair)))
    emit(b, name, [condition, *pair], _broadcast(pair[0].type.element, condition, *pair))


@recipe("tosa", "cast")
def cast(b: Builder, name: str) -> None:
    source = tensor_operand(b, ANY)
    old = source.type.element

    def is_allowed(new: str) -> bool:
        both = {old, new}
        return both != {"f16", "bf16"} and ("i1" not in both or both.isdisjoint(FLOATS))

    may_stay = b.chance(0.1)
    emit(b, name, [source], source.type.of(b.element(ANY, lambda new: is_allowed(new) and (may_stay or new != old))))


def _float_bound(text: str, element: str) -> str:
    if "inf" not in text:
        return text
    return hex(_INFINITIES[element] | text.startswith("-") << width_of(element) - 1)


@recipe("tosa", "clamp")
def clamp(b: Builder, name: str) -> None:
    source = tensor_operand(b, NARROW)
    element = source.type.element
    if source.type.family == "float":
        pair = sorted(b.rng.choices(_FLOAT_BOUNDS, k=2), key=float)
        ends, own = ["-inf", "inf"], [b.chance(0.8), b.chance(0.8)]
        low, high = (_float_bound((pair if own[side] else ends)[side], element) for side in (0, 1))
    else:
        half = 1 << width_of(element) - 1
        least, most = sorted(boundary_integer(b.rng, element) for _ in range(2))
        low, high = str(least if b.chance(0.8) else -half), str(most if b.chance(0.8) else half - 1)
    emit(b, name, [source], source.type, min_val=f"{low} : {element}", max_val=f"{high} : {element}")


@recipe("tosa", "reduce_all reduce_any reduce_max reduce_min reduce_sum reduce_product reduce_prod argmax")
def reduction(b: Builder, name: str) -> None:
    source = tensor_operand(b, _SORTS[name], range(1, 5))
    shape, axis = list(source.type.shape), b.rng.randrange(source.type.rank)
    shape[axis : axis + 1] = [] if name == "tosa.argmax" else [1]
    result = tensor_of("i32" if name == "tosa.argmax" else source.type.element, shape)
    emit(b, name, [source], result, axis=f"{axis} : i32")


@recipe("tosa", "table")
def table(b: Builder, name: str) -> None:
    source = tensor_operand(b, ("i8", "i16"))
    element = source.type.element
    size = 256 if element == "i8" else 513
    if b.chance(0.3):
        entries = numbers(b, element, [boundary_integer(b.rng, element) for _ in range(size)])
    else:
        entries = b.value(PlainType(element, TENSOR, (size,)))
    emit(b, name, [source, entries], source.type.of("i8" if element == "i8" else "i32"))


def _scale(b: Builder, width: int) -> tuple[int, int]:
    """A multiplier and a shift whose factor is mostly near 1."""
    half = 1 << width - 2
    multiplier = b.pick((half, half, 2 * half - 1, b.rng.randrange(half, 2 * half), b.rng.randrange(4)))
    return multiplier, b.pick((width - 2, width - 2 + b.rng.randint(-3, 8), b.rng.randint(2, 62)))


@recipe("tosa", "apply_scale")
def apply_scale(b: Builder, name: str) -> None:
    source = b.operand(SCALAR, ("i32",)) if b.chance(0.7) else tensor_operand(b, ("i32",), static=True)
    types = (source.type, source.type.of("i8"))
    rest = [
        b.constant(type_, number) if b.chance(0.7) else b.value(type_)
        for type_, number in zip(types, _scale(b, 32), strict=True)
    ]
    twice = b.chance(0.5)
    mode = case_of(b, name, "rounding_mode", "DOUBLE_ROUND" if twice else "SINGLE_ROUND")
    emit(b, name, [source, *rest], source.type, rounding_mode=mode, double_round=_flag(twice))


@recipe("tosa", "rescale")
def rescale(b: Builder, name: str) -> None:
    source = tensor_operand(b, INTEGERS)
    old, new = source.type.element, b.element(INTEGERS)
    channels = source.type.shape[-1] if source.type.rank and b.chance(0.3) else None
    width = b.pick((32, 32, 16))
    scales = [_scale(b, width) for _ in range(channels or 1)]
    multiplier, amount = (
        numbers(b, element, items) if b.chance(0.9) else b.value(tensor_of(element, (len(items),)))
        for element, items in zip((f"i{width}", "i8"), zip(*scales, strict=True), strict=True)
    )
    # At most one side is unsigned, and neither beside 32 bits.
    unsigned = None if "i32" in (old, new) else b.pick((None, None, "input", "output"))

    def offset(element: str, side: str) -> Value:
        is_centred = (element, unsigned) == ("i16", side) and b.chance(0.5)
        return numbers(b, element, [-32768]) if is_centred else zero_point(b, element)

    emit(
        b,
        name,
        [source],
        source.type.of(new),
        multiplier=multiplier,
        shift=amount,
        input_zp=offset(old, "input"),
        output_zp=offset(new, "output"),
        scale32=_flag(width == 32),
        rounding_mode=case_of(
            b, name, "rounding_mode", "DOUBLE_ROUND" if width == 32 and b.chance(0.4) else "SINGLE_ROUND"
        ),
        per_channel=_flag(channels is not None),
        input_unsigned=_flag(unsigned == "input"),
        output_unsigned=_flag(unsigned == "output"),
    )
