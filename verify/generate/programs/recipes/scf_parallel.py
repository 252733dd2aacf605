"""Valid instances of the loops of scf whose trips run at once. They are free of races."""

from __future__ import annotations

from verify.generate.programs.builder import Builder, Value, listed, typed
from verify.generate.programs.cookbook import recipe
from verify.generate.programs.plain_types import INDEX, SCALAR, TENSOR, PlainType
from verify.generate.programs.recipes.accesses import DATA, notes
from verify.generate.programs.recipes.loop_bodies import (
    add_reading_ops,
    arrow,
    assigned,
    ingredient,
    span_of,
    store_at_counters,
)
from verify.generate.programs.recipes.scf import Range, loop_range, note_counter


def _ranges(b: Builder, counts: tuple[int, ...] = (1, 1, 1, 2, 2, 3)) -> list[Range]:
    ranges = [loop_range(b, INDEX, natural=True) for _ in range(b.pick(counts))]
    notes(b)
    return ranges


def _reduction(b: Builder, type_: PlainType) -> str:
    """Its op commutes, as the order of the trips is open."""
    names = (
        ("addf", "mulf", "maximumf") if type_.family == "float" else ("addi", "addi", "muli", "xori", "maxsi", "andi")
    )
    with b.block(type_, type_) as block:
        result = b.one(f"arith.{b.pick(names)} {listed(b.rng.sample(block.arguments, 2))} : {type_}", type_)
        b.emit(f"scf.reduce.return {result} : {type_}")
    return block.labelled_text


def _parallel(b: Builder, ranges: list[Range], inits: list[Value], outer: list[Value]) -> None:
    with b.block(*[INDEX] * len(ranges)) as body:
        for counter, range_ in zip(body.arguments, ranges, strict=True):
            note_counter(b, counter, range_)
        own = [*outer, *body.arguments]
        if not inits and len(own) < 3 and b.chance(0.2):
            _parallel(b, _ranges(b, (1,)), [], own)
        else:
            add_reading_ops(b, body)
            parts = [ingredient(b, each.type) for each in inits]
            if not inits or b.chance(0.2):
                store_at_counters(b, body, own)
            if inits:
                b.emit(f"scf.reduce({typed(parts)}) {listed(_reduction(b, each.type) for each in parts)}")
    lower, upper, step = map(listed, zip(*ranges, strict=True))
    head = f"scf.parallel ({listed(body.arguments)}) = ({lower}) to ({upper}) step ({step})"
    b.emit(f"{head}{f' init ({listed(inits)}){arrow(inits)}' * bool(inits)} {body.text}", *(v.type for v in inits))


@recipe("scf", "parallel")
def parallel(b: Builder, name: str) -> None:
    inits = [b.operand(SCALAR, DATA) for _ in range(b.pick((0, 0, 1, 1, 2)))]
    ranges = _ranges(b)
    _parallel(b, ranges, inits, [])
    if b.chance(0.25):
        _parallel(b, ranges, [b.value(each.type) for each in inits], [])


def _mixed(b: Builder, value: Value) -> str:
    """The least integer marks a dynamic entry, so it cannot be a static one."""
    return str(value if value.number in (None, -(1 << 63)) or b.chance(0.2) else value.number)


def _tile_insertion(b: Builder, shared: Value, own: list[Value], ranges: list[Range]) -> str:
    """A tile starts at the counters and is no longer than the steps, so that no two overlap."""
    whole = shared.type
    sizes = [b.pick((1, step.number or 1)) for _, _, step in ranges]
    tile = whole.shaped([*sizes, *whole.shape[len(own) :]])
    offsets = [*own, *[0] * (whole.rank - len(own))]
    where = f"[{listed(offsets)}] [{listed(tile.shape)}] [{listed([1] * whole.rank)}]"
    if b.chance(0.6):
        source = shared if b.chance(0.6) else b.argument(whole)
        part = b.one(f"tensor.extract_slice {source}{where} : {whole} to {tile}", tile)
        part = b.combined(part, b.fresh(tile)) if b.chance(0.8) else part
    else:
        part = b.one(f"tensor.splat {ingredient(b, tile.scalar)} : {tile}", tile)
    return f"tensor.parallel_insert_slice {part} into {shared}{where} : {tile} into {whole}\n"


@recipe("scf", "forall")
def forall(b: Builder, name: str) -> None:
    ranges, outputs = _ranges(b, (1, 1, 1, 2, 2)), list[Value]()
    for _ in range(b.pick((0, 1, 1, 1, 2))):
        ends = [max(span_of(*(v.number for v in each))[1], 0) + (each[2].number or 1) for each in ranges]
        shape = [None if end > 16 or b.chance(0.15) else end + b.pick((0, 0, 0, 1)) for end in ends]
        outputs.append(b.value(PlainType(b.element(), TENSOR, (*shape, *b.pick(((), (), (), (2,)))))))
    # The ops of the body come first and cannot see the outputs, since to read the tile of another trip is a race.
    with b.block(*[INDEX] * len(ranges), *(each.type for each in outputs)) as body:
        own, shared = body.arguments[: len(ranges)], body.arguments[len(ranges) :]
        del body.arguments[len(ranges) :]
        for counter, range_ in zip(own, ranges, strict=True):
            note_counter(b, counter, range_)
        add_reading_ops(b, body)
        insertions = "".join(_tile_insertion(b, each, own, ranges) for each in shared if b.chance(0.92))
        if not insertions:
            store_at_counters(b, body, own)
        b.emit(f"scf.forall.in_parallel {{\n{insertions}}}")
    lower, upper, step = (listed(_mixed(b, value) for value in each) for each in zip(*ranges, strict=True))
    head = f"{name} ({listed(own)}) = ({lower}) to ({upper}) step ({step})"
    head += f" shared_outs({assigned(shared, outputs)}){arrow(outputs)}" * bool(outputs)
    b.emit(f"{head} {body.text}", *(each.type for each in outputs))
