"""The meaning of each op on buffers, and of affine's index ops, agrees with `mlir-runner`.

Each case computes some numbers from constants. What the runner prints becomes a second function, which must be proved.
"""

import random
import re
from itertools import count, product
from math import prod

import pytest
from support.pairs import validated
from support.running import output_of

pytestmark = [pytest.mark.compiler, pytest.mark.slow]

LOWERING = [
    "--one-shot-bufferize",
    "--convert-bufferization-to-memref",
    "--memref-expand",
    "--expand-realloc",
    "--expand-strided-metadata",
    "--affine-expand-index-ops",
    "--lower-affine",
    "--convert-vector-to-scf=full-unroll",
    "--convert-scf-to-cf",
    "--convert-vector-to-llvm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]
GLOBALS = """memref.global "private" constant @table : memref<2x2xi32> = dense<[[5, 6], [7, 8]]>\n"""


def sized(sizes, element="i32"):
    return "".join(f"{size}x" for size in sizes) + element


def any_layout(rank):
    """The type that says nothing but the rank."""
    return f"memref<{sized('?' * rank)}, strided<[{', '.join('?' * rank)}], offset: ?>>"


class Case:
    """The body of a function, which returns all that it has `seen` as indices."""

    def __init__(self):
        self.lines, self.seen, self._numbers, self._constants = [], [], count(), {}

    def value(self, text):
        self.lines.append(f"%v{(number := next(self._numbers))} = {text}")
        return f"%v{number}"

    def indices(self, numbers):
        for number in numbers:
            if number not in self._constants:
                self._constants[number] = self.value(f"arith.constant {number} : index")
        return ", ".join(self._constants[number] for number in numbers)

    def see(self, name, type_="i32"):
        self.seen.append(name if type_ == "index" else self.value(f"arith.index_cast {name} : {type_} to index"))

    def see_elements(self, memref, type_, sizes, element="i32"):
        for place in product(*map(range, sizes)):
            self.see(self.value(f"memref.load {memref}[{self.indices(place)}] : {type_}"), element)

    def see_metadata(self, memref, type_, sizes):
        """But for the strides of unit axes, which may be any."""
        rank, numbers = len(sizes), ", ".join(["index"] * (1 + 2 * len(sizes)))
        name = f"%v{next(self._numbers)}"
        self.lines.append(
            f"{name}:{2 + 2 * rank} = memref.extract_strided_metadata {memref} : {type_} -> memref<i32>, {numbers}"
        )
        self.seen += [f"{name}#{1 + n}" for n in range(1 + 2 * rank) if n <= rank or sizes[n - rank - 1] > 1]

    def buffer(self, sizes, first=1, op="alloc", element="i32"):
        """With the numbers from `first` on."""
        type_ = f"memref<{sized(sizes, element)}>"
        memref = self.value(f"memref.{op}() : {type_}")
        for number, place in enumerate(product(*map(range, sizes)), first):
            stored = self.value(f"arith.constant {number} : {element}")
            self.lines.append(f"memref.store {stored}, {memref}[{self.indices(place)}] : {type_}")
        return memref, type_

    def vague(self, memref, type_, rank):
        return self.value(f"memref.cast {memref} : {type_} to {any_layout(rank)}")

    def function(self, name, lines=None, seen=None):
        types, results = ", ".join(["index"] * len(self.seen)), ", ".join(seen or self.seen)
        body = "\n".join([*(lines or self.lines), f"return {results} : {types}"])
        return f"func.func @{name}() -> ({types}) {{\n{body}\n}}\n"


def subview(case, rng, view, sizes):
    steps = [rng.choice([1, 1, 2, -1]) for _ in sizes]
    counts = [rng.randint(1, (size - 1) // abs(step) + 1) for size, step in zip(sizes, steps, strict=True)]
    lows = [rng.randint(0, size - 1 - (n - 1) * abs(step)) for size, n, step in zip(sizes, counts, steps, strict=True)]
    starts = [low + (n - 1) * (step < 0) for low, n, step in zip(lows, counts, steps, strict=True)]
    dropped = [n == 1 and rng.random() < 0.5 for n in counts]
    kept = [n for n, is_dropped in zip(counts, dropped, strict=True) if not is_dropped]
    listed = ", ".join("1" if is_dropped else case.indices([n]) for n, is_dropped in zip(counts, dropped, strict=True))
    lists = f"[{case.indices(starts)}] [{listed}] [{case.indices(steps)}]"
    return case.value(f"memref.subview {view}{lists} : {any_layout(len(sizes))} to {any_layout(len(kept))}"), kept


def transpose(case, rng, view, sizes):
    order, type_ = rng.sample(range(len(sizes)), len(sizes)), any_layout(len(sizes))
    before, after = (", ".join(f"d{axis}" for axis in axes) for axes in (sorted(order), order))
    return case.value(f"memref.transpose {view} ({before}) -> ({after}) : {type_} to {type_}"), [
        sizes[n] for n in order
    ]


def expand_and_collapse(case, rng, view, sizes):
    """Splits the first axis. Half the time it joins the two again."""
    rank, inner = len(sizes), rng.choice([n for n in range(1, sizes[0] + 1) if sizes[0] % n == 0])
    groups, split = [[0, 1], *([axis] for axis in range(2, rank + 1))], [sizes[0] // inner, inner, *sizes[1:]]
    type_ = any_layout(rank + 1).replace("?x?x", f"?x{inner}x", 1)
    shape = ", ".join(str(size) if axis == 1 else case.indices([size]) for axis, size in enumerate(split))
    view = case.value(f"memref.expand_shape {view} {groups} output_shape [{shape}] : {any_layout(rank)} into {type_}")
    if rng.random() < 0.5:
        return case.vague(view, type_, rank + 1), split
    return case.value(f"memref.collapse_shape {view} {groups} : {type_} into {any_layout(rank)}"), sizes


def chain_of_views(seed):
    """Reads through it, and then copies into it and reads the whole buffer."""
    case, rng = Case(), random.Random(seed)
    whole = sizes = rng.choice([[12], [4, 6], [2, 3, 4]])
    buffer, type_ = case.buffer(whole)
    view = case.vague(buffer, type_, len(sizes))
    for step in rng.sample([subview, transpose, expand_and_collapse, subview], 3):
        view, sizes = step(case, rng, view, sizes) if sizes else (view, sizes)
    case.see_metadata(view, any_layout(len(sizes)), sizes)
    case.see_elements(view, any_layout(len(sizes)), sizes)
    other, other_type = case.buffer(sizes, 100, "alloca")
    case.lines.append(f"memref.copy {other}, {view} : {other_type} to {any_layout(len(sizes))}")
    case.see_elements(buffer, type_, whole)
    return case


def viewing(text, result, sizes, whole=(4, 6), element="i32"):
    """`text` makes a view of `%m`, whose type is `T`, with the type `R`."""
    case = Case()
    buffer, type_ = case.buffer(whole, element=element)
    case.lines += [f"%c{number} = arith.constant {number} : index" for number in range(4)]
    case.lines += re.sub(r"\bR\b", result, re.sub(r"\bT\b", type_, text.replace("%m", buffer))).split(";")
    case.see_elements("%r", result, sizes, element)
    for axis in range(len(sizes)):
        case.see(case.value(f"memref.dim %r, %c{axis} : {result}"), "index")
    return case


STRIDED, TENSOR = "memref<2x2xi32, strided<[6, 1], offset: 7>>", "tensor<4x6xi32>"
VIEWS = [
    ("%r = memref.subview %m[1, 2] [3, 1] [1, 1] : T to R", "memref<3xi32, strided<[6], offset: 8>>", [3]),
    ("%r = memref.collapse_shape %m [[0, 1]] : T into R", "memref<24xi32>", [24]),
    ("%r = memref.expand_shape %m [[0], [1, 2]] output_shape [4, 2, 3] : T into R", "memref<4x2x3xi32>", [4, 2, 3]),
    (
        f"%s = memref.subview %m[1, 1] [2, 2] [1, 1] : T to {STRIDED};"
        f"%r = memref.reinterpret_cast %s to offset: [%c2], sizes: [2, %c3], strides: [1, 5] : {STRIDED} to R",
        "memref<2x?xi32, strided<[1, 5], offset: ?>>",
        [2, 3],
    ),
    (
        "%s = memref.alloca() : memref<2xindex>; %c8 = arith.constant 8 : index;"
        "memref.store %c8, %s[%c0] : memref<2xindex>; memref.store %c3, %s[%c1] : memref<2xindex>;"
        "%r = memref.reshape %m(%s) : (T, memref<2xindex>) -> R",
        "memref<?x?xi32>",
        [8, 3],
    ),
    (
        "%u = memref.cast %m : T to memref<*xi32>; %n = memref.rank %u : memref<*xi32>;"
        "%t = memref.cast %u : memref<*xi32> to T; %r = memref.subview %t[0, 0] [%n, 2] [1, 1] : T to R",
        "memref<?x2xi32, strided<[6, 1]>>",
        [2, 2],
    ),
    (
        "%a = memref.alloc() {alignment = 16} : T; memref.copy %m, %a : T to T; %r = memref.assume_alignment %a, 8 : T;"
        "memref.prefetch %r[%c1, %c1], read, locality<3>, data : T",
        "T",
        [2, 2],
    ),
    ("%r = memref.memory_space_cast %m : T to R; affine.prefetch %r[1, 2], read, locality<0>, data : R", "T", [2, 2]),
    ("%r = memref.get_global @table : R; memref.dealloc %m : T", "memref<2x2xi32>", [2, 2]),
    ("%r = bufferization.clone %m : T to R", "T", [4, 6]),
    (
        "%y = memref.alloca_scope -> i32 { %t = memref.alloca() : T; memref.copy %m, %t : T to T;"
        "%x = memref.load %t[%c1, %c2] : T; memref.alloca_scope.return %x : i32 };"
        "memref.store %y, %m[%c0, %c0] : T; %r = memref.cast %m : T to R",
        "T",
        [2, 2],
    ),
    (
        "%x = affine.load %m[%c3 floordiv 2, symbol(%c2) * 2 + 1] : T; affine.store %x, %m[%c3 mod 2, 0] : T;"
        "%v = affine.vector_load %m[%c1 + 1, 3] : T, vector<3xi32>;"
        "affine.vector_store %v, %m[0, %c1] : T, vector<3xi32>;"
        "%r = memref.cast %m : T to R",
        "memref<?x6xi32>",
        [4, 6],
    ),
    (
        f"%t = bufferization.to_tensor %m restrict : T to {TENSOR}; %x = tensor.extract %t[%c3, %c3] : {TENSOR};"
        f"%u = bufferization.alloc_tensor() copy(%t) : {TENSOR}; %w = tensor.insert %x into %u[%c0, %c1] : {TENSOR};"
        f"%e = bufferization.alloc_tensor() : {TENSOR};"
        f"%k = bufferization.materialize_in_destination %w in %e : ({TENSOR}, {TENSOR}) -> {TENSOR};"
        f"%r = bufferization.to_buffer %k read_only : {TENSOR} to R; bufferization.dealloc_tensor %t : {TENSOR}",
        "T",
        [2, 3],
    ),
    (
        "%t = bufferization.to_tensor %m restrict : T to tensor<4x6xi32>; %r = memref.alloc() : R;"
        "%s = tensor.extract_slice %t[1, 1] [2, 2] [2, 3] : tensor<4x6xi32> to tensor<2x2xi32>;"
        "bufferization.materialize_in_destination %s in writable %r : (tensor<2x2xi32>, R) -> ()",
        "memref<2x2xi32>",
        [2, 2],
    ),
    (
        "%x = memref.generic_atomic_rmw %m[%c1, %c1] : T { ^bb0(%o: i32):; %n = arith.muli %o, %o : i32;"
        "memref.atomic_yield %n : i32 }; memref.store %x, %m[%c0, %c0] : T; %r = memref.cast %m : T to R",
        "memref<4x?xi32>",
        [2, 2],
    ),
]
# MLIR cannot lower the kinds that multiply.
INTEGER_KINDS = ["assign", "addi", "andi", "ori", "xori", "maxs", "maxu", "mins", "minu"]
FLOAT_KINDS = ["addf", "maximumf", "minimumf", "maxnumf", "minnumf"]


def atomics():
    case = Case()
    for kind in (*INTEGER_KINDS, *FLOAT_KINDS):
        element, point = ("f32", ".5") if kind in FLOAT_KINDS else ("i32", "")
        type_, cell = f"memref<{element}>", case.value(f"memref.alloca() : memref<{element}>")
        old, new = (case.value(f"arith.constant {number}{point} : {element}") for number in (6, -3))
        case.lines.append(f"memref.store {old}, {cell}[] : {type_}")
        given = case.value(f"memref.atomic_rmw {kind} {new}, {cell}[] : ({element}, {type_}) -> {element}")
        for name in (given, case.value(f"memref.load {cell}[] : {type_}")):
            case.see(case.value(f"arith.bitcast {name} : {element} to i32"))
    return case


def index_ops():
    case, rng = Case(), random.Random(1)
    for _ in range(20):
        sizes = [rng.randint(2, 7) for _ in range(rng.randint(2, 4))]
        entries = [rng.choice([str(size), case.indices([size])]) for size in sizes]
        basis, types = ", ".join(entries[rng.randint(0, 1) :]), ", ".join(["index"] * len(sizes))
        offset, name = case.indices([rng.randrange(-prod(sizes), prod(sizes))]), f"%digits{len(case.seen)}"
        case.lines.append(f"{name}:{len(sizes)} = affine.delinearize_index {offset} into ({basis}) : {types}")
        case.seen += [f"{name}#{number}" for number in range(len(sizes))]
        flag, low = rng.choice([("disjoint", 0), ("", -9)])
        digits = case.indices([rng.randrange(low, size) for size in sizes])
        case.see(case.value(f"affine.linearize_index {flag} [{digits}] by ({basis}) : index"), "index")
    return case


def cases():
    whole = "memref<4x6xi32>"
    return [
        *map(chain_of_views, range(10)),
        *(viewing(text, whole if result == "T" else result, sizes) for text, result, sizes in VIEWS),
        viewing("%r = memref.view %m[%c3][%c2] : T to R", "memref<?x3xi8>", [2, 3], [12], "i8"),
        viewing("%r = memref.realloc %m(%c3) : T to R", "memref<?xi32>", [3], [5]),
        viewing("%r = memref.realloc %m : T to R", "memref<9xi32>", [5], [5]),
        atomics(),
        index_ops(),
    ]


OPS = sorted(
    {*re.findall(r"\b(?:memref|affine|bufferization)\.\w+(?![\w.])", "".join(each.function("f") for each in cases()))}
    - {"memref.atomic_yield"}
)


def test_meanings_agree_with_the_runner(tmp_path):
    all_cases, main = cases(), []
    for number, case in enumerate(all_cases):
        types = ", ".join(["index"] * len(case.seen))
        main.append(f"%r{number}:{len(case.seen)} = call @case{number}() : () -> ({types})")
        for place in range(len(case.seen)):
            main.append(f"%s{number}_{place} = arith.index_cast %r{number}#{place} : index to i64")
            main.append(f"vector.print %s{number}_{place} : i64")
    functions = "".join(case.function(f"case{number}") for number, case in enumerate(all_cases))
    module = GLOBALS + functions + "\n".join(["func.func @main() {", *main, "return }"])
    printed, pairs = iter(output_of(module, LOWERING).split()), []
    for case in all_cases:
        names = [f"%r{place}" for place in range(len(case.seen))]
        constants = [f"{name} = arith.constant {next(printed)} : index" for name in names]
        pairs.append((GLOBALS + case.function("f"), GLOBALS + case.function("f", constants, names)))
    # With the constants as the source, a case that is poison or undefined is refuted.
    results = validated(tmp_path, [(target, source) for source, target in pairs])
    failed = [
        (each["reason"], source)
        for each, (source, _) in zip(results, pairs, strict=True)
        if each["verdict"] != "proved"
    ]
    assert not failed
