"""The ops of linalg that have a body of their own: generic, map and reduce."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from itertools import count

from verify.generate.programs.builder import Block, Builder, Value, declared, listed, typed
from verify.generate.programs.cookbook import never_alone, recipe
from verify.generate.programs.plain_types import I1, INDEX, PlainType, Size
from verify.generate.programs.recipes.linalg_loops import (
    Loops,
    axes_of,
    emit_structured,
    ins_outs,
    main_operand,
    map_text,
    shuffled,
)
from verify.generate.programs.recipes.linalg_named import CONTRACTIONS
from verify.generate.programs.recipes.tensor import converted

never_alone("linalg", "yield fill_rng_2d winograd_filter_transform winograd_input_transform winograd_output_transform")

_SORTS = ("i", "index", "float")
_UNARY = ("arith.negf", "arith.negf", "math.absf", "math.exp", "math.sqrt", "math.floor")
_ON_FLOATS = "addf addf addf mulf mulf subf divf maximumf minimumf maxnumf minnumf"
_ON_INTEGERS = "addi addi addi muli muli subi andi ori xori maxsi minsi maxui minui divsi divui remsi shli"


def _binary_name(b: Builder, type_: PlainType) -> str:
    return "arith." + b.pick((_ON_FLOATS if type_.family == "float" else _ON_INTEGERS).split())


def _binary(b: Builder, left: Value, right: Value, name: str | None = None) -> Value:
    type_ = left.type
    if b.chance(0.25):
        left, right = right, left
    if name is None and b.chance(0.07):
        compare = (
            f"cmpf {b.pick(('ogt', 'olt', 'une'))}"
            if type_.family == "float"
            else f"cmpi {b.pick(('sgt', 'ult', 'eq'))}"
        )
        condition = b.one(f"arith.{compare}, {left}, {right} : {type_}", I1)
        return b.one(f"arith.select {condition}, {left}, {right} : {type_}", type_)
    return b.one(f"{name or _binary_name(b, type_)} {left}, {right} : {type_}", type_)


def _step(b: Builder, value: Value, terms: Sequence[Value]) -> Value:
    """One more op of a chain. It leaves the init alone, whose elements may be undefined."""
    if value.type.family == "float" and b.chance(0.5):
        return b.one(f"{b.pick(_UNARY)} {value} : {value.type}", value.type)
    return _binary(b, value, b.pick(terms) if b.chance(0.4) else b.fresh(value.type))


def _computed(b: Builder, inputs: Sequence[Value], init: Value, accumulates: bool) -> Value:
    """What a body yields for one init: a copy, a cast, one op, a multiply and accumulate, or a short chain."""
    type_ = init.type
    used = [each for each in inputs if b.chance(0.9)] or list(inputs[:1]) or [b.fresh(type_)]
    work = type_.element if b.chance(0.8) else used[0].type.element
    terms = [converted(b, each, work) for each in used]
    suffix = "f" if type_.family == "float" else "i"
    if accumulates and len(terms) == 2 and work == type_.element and b.chance(0.65):
        return _binary(b, init, _binary(b, terms[0], terms[1], f"arith.mul{suffix}"), f"arith.add{suffix}")
    value = reduce(lambda left, right: _binary(b, left, right), terms)
    for _ in range(b.pick((0, 0, 0, 1, 2) if accumulates or len(terms) > 1 else (0, 0, 1, 1, 2))):
        value = _step(b, value, terms)
    value = converted(b, value, type_.element)
    return _binary(b, init, value) if accumulates else value


def _body(
    b: Builder, inputs: Sequence[Value], inits: Sequence[Value], reads: Sequence[bool], indexed: Sequence[int] = ()
) -> Block:
    """`reads` says which inits it accumulates into, and `indexed` which loops it asks the position of."""
    with b.block(*(each.type.scalar for each in (*inputs, *inits))) as body:
        elements, olds = body.arguments[: len(inputs)], body.arguments[len(inputs) :]
        elements += [b.one(f"linalg.index {loop} : index", INDEX) for loop in indexed]
        results = [_computed(b, elements, old, is_read) for old, is_read in zip(olds, reads, strict=True)]
        results = [old if b.chance(0.02) else new for old, new in zip(olds, results, strict=True)]
        b.emit(f"linalg.yield {typed(results)}")
    return body


def _element(b: Builder, source: Value) -> str:
    return source.type.element if b.chance(0.8) else b.element(_SORTS)


def _access(b: Builder, shape: Sequence[Size]) -> tuple[list[str], dict[str, Size]]:
    """Index expressions that stay within `shape`, and the sizes of the loops that they name."""
    axes: list[str] = []
    loops: dict[str, Size] = {}
    names = (f"d{number}" for number in count())
    for size in shape:
        same = [loop for loop, own in loops.items() if own == size]
        if size and b.chance(0.25 if size == 1 else 0.02):
            axes.append(str(b.rng.randrange(size)))
        elif same and b.chance(0.04):
            axes.append(b.pick(same))
        elif size and b.chance(0.08):
            outer, inner, stride, window = next(names), next(names), b.pick((1, 1, 2)), b.rng.randint(1, min(size, 3))
            loops |= {outer: (size - window) // stride + 1, inner: window}
            axes.append(f"{outer} * {stride} + {inner}")
        else:
            loops[loop := next(names)] = size
            axes.append(f"{size - 1} - {loop}" if size and b.chance(0.02) else loop)
    return axes, loops


def _with_unit_axis(b: Builder, axes: list[str]) -> list[str]:
    """The axis `(0)` has size 1, unlike the source's axis `0`, which may be longer."""
    at = b.rng.randint(0, len(axes))
    return [*axes[:at], "(0)", *axes[at:]] if b.chance(0.08) else axes


def _generalized(b: Builder) -> None:
    """Most generics of real programs were a named op once, and have since had their axes permuted."""
    layout = b.pick(CONTRACTIONS.values()).split(" ")
    loops = shuffled(b, dict.fromkeys(layout[2] + layout[0] + layout[1]), 0.2)
    axes = [shuffled(b, each, 0.3) for each in layout]
    source = main_operand(b, _SORTS, [len(axes[0])])
    space = Loops(b, source, axes[0])
    inputs, init = [source, space.input(axes[1])], space.init(axes[2], is_read=True)
    _emit_generic(b, loops, axes[2], axes, inputs, [init], _body(b, inputs, [init], [True]))


def _emit_generic(
    b: Builder,
    loops: Sequence[str],
    parallel: Sequence[str],
    axes: Sequence[Sequence[str]],
    inputs: Sequence[Value],
    inits: Sequence[Value],
    body: Block,
) -> None:
    maps = listed(map_text(loops, own) for own in axes)
    kinds = listed('"parallel"' if loop in parallel else '"reduction"' for loop in loops)
    text = f"{{indexing_maps = [{maps}], iterator_types = [{kinds}]}} {ins_outs(inputs, inits)}"
    emit_structured(b, f"linalg.generic {text} {body.labelled_text}", inits)


@recipe("linalg", "generic")
def generic(b: Builder, name: str, with_index: bool = False) -> None:
    if not with_index and b.chance(0.2):
        _generalized(b)
        return
    source = main_operand(b, _SORTS)
    axes, sizes = _access(b, source.type.shape)
    space = Loops(b, source, axes)
    space.sizes |= sizes | {"(0)": 1}
    loops = [
        f"d{number}" for number in range(len(sizes) + b.pick((0, 0, 0, 1, 1, 2) if len(sizes) < 3 else (0, 0, 0, 0, 1)))
    ]
    loops, share = shuffled(b, loops, 0.3), b.pick((0, 0, 0, 0.4, 0.5))
    parallel = [loop for loop in loops if not b.chance(share)]

    def some_loops() -> list[str]:
        return _with_unit_axis(b, shuffled(b, [loop for loop in loops if b.chance(0.7)], 0.4))

    written = [_with_unit_axis(b, shuffled(b, parallel, 0.25)) for _ in range(b.pick((1, 1, 1, 1, 1, 2, 2, 3)))]
    read = [
        axes,
        *(b.pick((axes, loops, written[0], some_loops(), some_loops(), [])) for _ in range(b.pick((0, 0, 1, 1, 1, 2)))),
    ]
    if parallel == loops and b.chance(0.07):
        read = []
    # The size of each loop must be that of some axis.
    if missing := [loop for loop in loops if all(loop not in own for own in (*read, *written))]:
        read.append(shuffled(b, [loop for loop in loops if loop in missing or b.chance(0.4)], 0.3))
    inputs = [source] * bool(read)
    for own in read[1:]:
        element = _element(b, source)
        inputs.append(b.value(PlainType(element)) if not own and b.chance(0.7) else space.input(own, element))
    order = b.permutation(len(read)) if b.chance(0.3) else range(len(read))
    inputs, read = [inputs[at] for at in order], [read[at] for at in order]
    reads = [b.chance(0.12 if parallel == loops else 0.95) for _ in written]
    inits = [space.init(own, _element(b, source), is_read) for own, is_read in zip(written, reads, strict=True)]
    if not inputs and written[0] == axes:
        inits[0] = source
    has_index = with_index or (bool(loops) and b.chance(0.1 if inputs else 0.6))
    indexed = [b.pick(range(len(loops))) for _ in range(has_index * b.pick((1, 1, 2)))]
    _emit_generic(b, loops, parallel, [*read, *written], inputs, inits, _body(b, inputs, inits, reads, indexed))


@recipe("linalg", "index")
def index(b: Builder, name: str) -> None:
    generic(b, name, with_index=True)


@recipe("linalg", "map")
def map_(b: Builder, name: str) -> None:
    source = main_operand(b, _SORTS)
    shape = source.type.shape
    others = [b.value(source.type.shaped(shape).of(_element(b, source))) for _ in range(b.pick((0, 1, 1, 2)))]
    inputs, axes = [source, *others] if b.chance(0.93) else [], axes_of(source)
    init = Loops(b, source, axes, exact=True).init(axes, _element(b, source)) if inputs else source
    with b.block(*(each.type.scalar for each in inputs)) as body:
        positions = (
            [b.one(f"linalg.index {b.rng.randrange(len(shape))} : index", INDEX)] if shape and b.chance(0.1) else []
        )
        old = Value(f"%old{b.depth}", init.type.scalar)
        b.emit(f"linalg.yield {typed([_computed(b, [*body.arguments, *positions], old, accumulates=False)])}")
    # The body is given the init's element from MLIR 22 on, which also dropped the transposed matmuls.
    arguments = body.arguments + [old] * ("linalg.matmul_transpose_a" not in b.schemas)
    emit_structured(b, f"{name} {ins_outs(inputs, [init])} ({declared(arguments)}) {body.text}", [init], arrow=False)


@recipe("linalg", "reduce")
def reduce_(b: Builder, name: str) -> None:
    source = main_operand(b, _SORTS, range(b.chance(0.95), 5))
    axes = axes_of(source)
    reduced = sorted(b.permutation(len(axes))[: b.pick((0, 1, 1, 1, 1, 1, 2, 2, 3))])
    kept, space = [loop for axis, loop in enumerate(axes) if axis not in reduced], Loops(b, source, axes, exact=True)
    inputs = [source, *(space.input(axes, _element(b, source)) for _ in range(b.chance(0.2)))]
    inits = [space.init(kept, _element(b, each), is_read=True) for each in inputs]
    body = _body(b, inputs, inits, [b.chance(0.97) for _ in inits])
    text = f"{ins_outs(inputs, inits)} dimensions = {reduced} ({declared(body.arguments)}) {body.text}"
    emit_structured(b, f"{name} {text}", inits, arrow=False)
