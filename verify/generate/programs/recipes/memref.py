"""Valid instances of the ops of memref that allocate, access and copy."""

from __future__ import annotations

from verify.generate.programs.builder import Builder, Value, listed, typed, types_of
from verify.generate.programs.cookbook import never_alone, recipe
from verify.generate.programs.from_schemas import emit_generic
from verify.generate.programs.plain_types import INDEX, MEMREF, PlainType
from verify.generate.programs.recipes.accesses import DATA, buffer, indices, load_from, notes, store_to, subscripted
from verify.generate.programs.recipes.loop_bodies import add_ops, arrow, branch_body, ingredient
from verify.ir.schema import SEGMENT_SIZES

never_alone("memref", "alloca_scope.return atomic_yield dma_start dma_wait get_global global")

_KINDS = {
    "float": ("addf", "mulf", "assign", "maximumf", "minimumf", "maxnumf", "minnumf"),
    "i": ("addi", "muli", "assign", "andi", "ori", "maxs", "maxu", "mins", "minu"),
}


def _alignment(b: Builder, name: str) -> dict[str, str]:
    """Releases spell it differently, so the ops that take it are given in the generic form."""
    is_given = "alignment" in b.schemas[name].attributes and b.chance(0.15)
    return {"alignment": f"{b.pick((1, 4, 8, 64))} : i64"} if is_given else {}


def _allocation(b: Builder, name: str, type_: PlainType | None = None) -> Value:
    """Mostly something is written to it, since to read it before then says little."""
    known = [each.type for each in b.visible if each.type.container == MEMREF]
    type_ = type_ or (b.pick(known) if known and b.chance(0.5) else b.new_type(MEMREF, DATA, range(4)))
    if None in (type_.offset, *(type_.strides or ())):
        type_ = type_.shaped(type_.shape)
    sizes = [b.size_value(None) for size in type_.shape if size is None]
    earlier = [each for each in b.visible if each.type == type_]
    [memref] = emit_generic(
        b, name, sizes, [type_], {SEGMENT_SIZES: f"array<i32: {len(sizes)}, 0>"} | _alignment(b, name)
    )
    if b.chance(0.4):
        b.emit(f"memref.copy {b.pick(earlier) if earlier else b.argument(type_)}, {memref} : {type_} to {type_}")
    elif 0 not in type_.shape and b.chance(0.7):
        store_to(b, memref, b.value(type_.scalar))
    return memref


@recipe("memref", "alloc alloca")
def alloc(b: Builder, name: str) -> None:
    memref = _allocation(b, name)
    if 0 not in memref.type.shape and b.chance(0.4):
        add_ops(b, (0, 1))
        b.emit(f"memref.load {subscripted(b, memref)} : {memref.type}", memref.type.scalar)


@recipe("memref", "dealloc")
def dealloc(b: Builder, name: str) -> None:
    """Mostly it ends the whole life of a buffer, which only a region can keep from later ops."""
    if b.chance(0.25):
        memref = b.operand(MEMREF, DATA)
        b.emit(f"{name} {memref} : {memref.type}")
        return
    notes(b)
    with b.block() as life:
        memref = _allocation(b, "memref.alloc")
        add_ops(b, (0, 1, 1))
        if 0 not in memref.type.shape and b.chance(0.7):
            value = load_from(b, memref)
            store_to(b, b.argument(memref.type), value)
        b.emit(f"{name} {memref} : {memref.type}")
    # The ops join the block around, though their results stay hidden.
    b.emit("".join(life.lines).rstrip())


@recipe("memref", "realloc")
def realloc(b: Builder, name: str) -> None:
    source = _allocation(b, "memref.alloc", PlainType(b.element(DATA), MEMREF, (b.size(),)))
    size = b.pick((b.size(), b.size(), None, source.type.shape[0]))
    result = source.type.shaped([size])
    operands = [source, b.size_value(None)] if size is None else [source]
    emit_generic(b, name, operands, [result], _alignment(b, name))


@recipe("memref", "alloca_scope")
def alloca_scope(b: Builder, name: str) -> None:
    notes(b)
    with b.block() as body:
        if b.chance(0.6):
            _allocation(b, "memref.alloca")
        yielded = branch_body(b, body, None)
        b.emit(f"{name}.return {typed(yielded)}")
    b.emit(f"{name}{arrow(yielded)} {body.text}", *(each.type for each in yielded))


def _hints(b: Builder, name: str) -> dict[str, str]:
    return {"nontemporal": "true"} if b.chance(0.06) else _alignment(b, name) if b.chance(0.4) else {}


@recipe("memref", "load")
def load(b: Builder, name: str) -> None:
    memref = buffer(b)
    emit_generic(b, name, [memref, *indices(b, memref)], [memref.type.scalar], _hints(b, name))


@recipe("memref", "store")
def store(b: Builder, name: str) -> None:
    memref = buffer(b)
    emit_generic(b, name, [ingredient(b, memref.type.scalar), memref, *indices(b, memref)], [], _hints(b, name))


@recipe("memref", "prefetch")
def prefetch(b: Builder, name: str) -> None:
    memref = buffer(b)
    hints = f"{b.pick(('read', 'write'))}, locality<{b.rng.randrange(4)}>, {b.pick(('data', 'instr'))}"
    b.emit(f"{name} {subscripted(b, memref)}, {hints} : {memref.type}")


@recipe("memref", "atomic_rmw")
def atomic_rmw(b: Builder, name: str) -> None:
    memref = buffer(b, ("i", "float"))
    type_ = memref.type.scalar
    # `xori` is as new as the alignment of a load.
    has_xor = type_.family == "i" and "alignment" in b.schemas["memref.load"].attributes
    kind = b.pick(_KINDS[type_.family] + ("xori",) * has_xor)
    b.emit(f"{name} {kind} {b.value(type_)}, {subscripted(b, memref)} : ({type_}, {memref.type}) -> {type_}", type_)


@recipe("memref", "generic_atomic_rmw")
def generic_atomic_rmw(b: Builder, name: str) -> None:
    memref = buffer(b, ("i", "float"))
    type_, access = memref.type.scalar, subscripted(b, memref)
    with b.block(type_) as body:
        value = body.arguments[0] if b.chance(0.85) else b.value(type_)
        for _ in range(b.pick((0, 1, 1, 2))):
            value = b.combined(value, b.value(type_))
        b.emit(f"memref.atomic_yield {value} : {type_}")
    b.emit(f"{name} {access} : {memref.type} {body.labelled_text}", type_)


@recipe("memref", "copy")
def copy(b: Builder, name: str) -> None:
    first = b.operand(MEMREF, DATA)
    plain = first.type.shaped(first.type.shape)
    second = b.existing(lambda type_: type_.shaped(type_.shape) == plain, 0.5)
    if second is None or (second == first and b.chance(0.8)):
        second = b.argument(b.pick((plain, first.type)))
    source, target = b.rng.sample((first, second), 2)
    b.emit(f"{name} {source}, {target} : {source.type} to {target.type}")


@recipe("memref", "dim")
def dim(b: Builder, name: str) -> None:
    memref = b.operand(MEMREF, DATA, range(1, 5))
    axis = b.run_time_index() if b.chance(0.12) else b.index(b.rng.randrange(memref.type.rank))
    b.emit(f"{name} {memref}, {axis} : {memref.type}", INDEX)


@recipe("memref", "rank")
def rank(b: Builder, name: str) -> None:
    memref = b.operand(MEMREF, DATA)
    b.emit(f"{name} {memref} : {memref.type}", INDEX)


@recipe("memref", "extract_aligned_pointer_as_index")
def pointer(b: Builder, name: str) -> None:
    memref = b.operand(MEMREF, DATA)
    b.emit(f"{name} {memref} : {memref.type} -> index", INDEX)


@recipe("memref", "assume_alignment")
def assume_alignment(b: Builder, name: str) -> None:
    memref = b.operand(MEMREF, DATA)
    results = [memref.type] * len(b.schemas[name].results)
    b.emit(f"{name} {memref}, {b.pick((1, 2, 4, 16, 64))} : {memref.type}", *results)


@recipe("memref", "distinct_objects")
def distinct_objects(b: Builder, name: str) -> None:
    first = b.operand(MEMREF, DATA)
    memrefs = [first, *(b.argument(first.type) for _ in range(b.pick((0, 1, 1, 2))))]
    b.emit(f"{name} {listed(memrefs)} : {types_of(memrefs)}", *(each.type for each in memrefs))
