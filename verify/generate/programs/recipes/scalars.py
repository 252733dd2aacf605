"""The casts and constants of arith, index and complex. Their other ops, and those of math, need no recipe."""

from __future__ import annotations

from verify.generate.programs.builder import Builder
from verify.generate.programs.cookbook import never_alone, recipe
from verify.generate.programs.from_schemas import emit_generic, from_schema
from verify.generate.programs.plain_types import I1, SCALAR, family_of, width_of

never_alone("arith", "constant")
never_alone("complex", "constant")


@recipe("arith", "extsi extui extf scaling_extf")
def widening(b: Builder, name: str) -> None:
    from_schema(b, name, lambda old, new: width_of(old) < width_of(new))


@recipe("arith", "trunci truncf scaling_truncf")
def narrowing(b: Builder, name: str) -> None:
    from_schema(b, name, lambda old, new: width_of(old) > width_of(new))


@recipe("arith", "bitcast")
def bitcast(b: Builder, name: str) -> None:
    from_schema(b, name, lambda old, new: width_of(old) == width_of(new))


@recipe("arith", "index_cast index_castui")
@recipe("index", "casts castu")
def index_cast(b: Builder, name: str) -> None:
    from_schema(b, name, lambda old, new: (old == "index") != (new == "index"))


@recipe("arith", "select")
def select(b: Builder, name: str) -> None:
    """The values are chosen before the condition, which may be one bit for a whole vector."""
    first = b.existing(lambda type_: type_.element != "i1" or b.chance(0.3)) or b.operand(
        SCALAR, ("i", "index", "float")
    )
    is_whole = first.type.container == "memref" or b.chance(0.4)
    values = [first, b.value(first.type)]
    b.rng.shuffle(values)
    emit_generic(b, name, [b.value(I1 if is_whole else first.type.of("i1")), *values], [first.type], {})


@recipe("complex", "create")
def complex_create(b: Builder, name: str) -> None:
    real = b.operand(SCALAR, ("f16", "f32", "f64"))
    emit_generic(b, name, [real, b.value(real.type)], [real.type.of(f"complex<{real.type}>")], {})


@recipe("complex", "bitcast")
def complex_bitcast(b: Builder, name: str) -> None:
    source = b.operand(SCALAR, ("complex", "i32", "i64", "f64", "i128"))
    old = source.type.element
    sorts = ("i", "float") if family_of(old) == "complex" else ("complex",)
    emit_generic(b, name, [source], [source.type.of(b.element(sorts, lambda new: width_of(new) == width_of(old)))], {})
