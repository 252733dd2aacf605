"""The meaning of each op of the vector dialect agrees with `mlir-runner`.

Each case is run on constants. What the runner prints becomes a second function, which the case must refine.
"""

import random
import re
from itertools import count, product
from math import prod

import pytest
from support import compiler_for
from support.pairs import validated
from support.running import output_of

from verify.asm.literals import nested

pytestmark = [pytest.mark.compiler, pytest.mark.slow]

INTEGER_KINDS = ["add", "mul", "minui", "minsi", "maxui", "maxsi", "and", "or", "xor"]
FLOAT_KINDS = ["add", "mul", "minnumf", "maxnumf", "minimumf", "maximumf"]
KINDS = [*((kind, "i32") for kind in INTEGER_KINDS), *((kind, "f32") for kind in FLOAT_KINDS)]
FEW_KINDS = [("add", "i32"), ("maxui", "i32"), ("mul", "f32"), ("minimumf", "f32")]


def contraction(loops, kind="add"):
    """`loops` has the letters that index each operand."""
    operands = loops.split(",")
    letters = sorted(set("".join(operands)))
    maps = ", ".join(f"affine_map<({', '.join(letters)}) -> ({', '.join(each)})>" for each in operands)
    kinds = ", ".join('"parallel"' if letter in operands[2] else '"reduction"' for letter in letters)
    return f"vector.contract {{indexing_maps = [{maps}], iterator_types = [{kinds}], kind = #vector.kind<{kind}>}}"


def mapped(results):
    return f"permutation_map = affine_map<(a, b, c) -> ({results})>"


# `<2x3xi32>` is a vector. `$TYPE` is a random operand, `$N` an index, and `$TYPE=[...]` a given constant.
# After `=>` come the types of the results. A memref operand is read back as a further one.
CASES = [
    "vector.broadcast $i32 : i32 to <2x3xi32> => <2x3xi32>",
    "vector.broadcast $<2x1xi32> : <2x1xi32> to <2x2x3xi32> => <2x2x3xi32>",
    "vector.step : <5xindex> => <5xindex>",
    "vector.from_elements $i32, $i32, $i32, $i32, $i32, $i32 : <2x3xi32> => <2x3xi32>",
    "vector.to_elements $<2x2xi32> : <2x2xi32> => i32 i32 i32 i32",
    "vector.extract $<2x3x4xi32>[1, 2] : <4xi32> from <2x3x4xi32> => <4xi32>",
    "vector.extract $<2x3xi32>[1, $2] : i32 from <2x3xi32> => i32",
    "vector.insert $<4xi32>, $<2x3x4xi32>[1, 0] : <4xi32> into <2x3x4xi32> => <2x3x4xi32>",
    "vector.insert $i32, $<2x3xi32>[0, $1] : i32 into <2x3xi32> => <2x3xi32>",
    "vector.extract_strided_slice $<4x3x2xi32> {offsets = [1, 2], sizes = [2, 1], strides = [1, 1]}"
    " : <4x3x2xi32> to <2x1x2xi32> => <2x1x2xi32>",
    "vector.insert_strided_slice $<2x2xi32>, $<2x3x4xi32> {offsets = [1, 0, 1], strides = [1, 1]}"
    " : <2x2xi32> into <2x3x4xi32> => <2x3x4xi32>",
    "vector.transpose $<2x3x4xi32>, [1, 2, 0] : <2x3x4xi32> to <3x4x2xi32> => <3x4x2xi32>",
    "vector.shuffle $<3x2xi32>, $<2x2xi32> [4, 0, 3, 2] : <3x2xi32>, <2x2xi32> => <4x2xi32>",
    "vector.shuffle $<i32>, $<i32> [1, 0, 1] : <i32>, <i32> => <3xi32>",
    "vector.interleave $<2x3xi32>, $<2x3xi32> : <2x3xi32> -> <2x6xi32> => <2x6xi32>",
    "vector.deinterleave $<2x6xi32> : <2x6xi32> -> <2x3xi32> => <2x3xi32> <2x3xi32>",
    "vector.shape_cast $<2x3x4xi32> : <2x3x4xi32> to <4x1x6xi32> => <4x1x6xi32>",
    "vector.shape_cast $<2x1x6x2xi32> : <2x1x6x2xi32> to <2x2x3x2x1xi32> => <2x2x3x2x1xi32>",
    "vector.bitcast $<2x4xi8> : <2x4xi8> to <2x1xi32> => <2x1xi32>",
    "vector.bitcast $<2xf32> : <2xf32> to <8xi8> => <8xi8>",
    "vector.bitcast $<3xi16> : <3xi16> to <2xi24> => <2xi24>",
    "vector.bitcast $<2xi8> : <2xi8> to <16xi1> => <16xi1>",
    "vector.create_mask $2, $7 : <3x4xi1> => <3x4xi1>",
    "vector.create_mask $-1 : <4xi1> => <4xi1>",
    "vector.constant_mask [2, 3] : <3x4xi1> => <3x4xi1>",
    "vector.fma $<2x2xf32>, $<2x2xf32>, $<2x2xf32> : <2x2xf32> => <2x2xf32>",
    "vector.fma $<1xf32>=[4097.0], $<1xf32>=[4097.0], $<1xf32>=[-16785408.0] : <1xf32> => <1xf32>",
    "vector.outerproduct $<1xf32>=[4097.0], $<1xf32>=[4097.0], $<1x1xf32>=[-16785408.0]"
    " : <1xf32>, <1xf32> => <1x1xf32>",
    "vector.outerproduct $<2xi32>, $<3xi32> : <2xi32>, <3xi32> => <2x3xi32>",
    "vector.outerproduct $<3xi32>, $i32, $<3xi32> : <3xi32>, i32 => <3xi32>",
    "vector.mask $<2x3xi1> { vector.outerproduct $<2xi32>, $<3xi32>, $<2x3xi32> : <2xi32>, <3xi32> }"
    " : <2x3xi1> -> <2x3xi32> => <2x3xi32>",
    *(f"vector.reduction ({kind}), $<4x{t}>, ${t} : <4x{t}> into {t} => {t}" for kind, t in KINDS),
    *(f"vector.reduction ({kind}), $<3x{t}> : <3x{t}> into {t} => {t}" for kind, t in FEW_KINDS),
    *(
        f"vector.mask $<3xi1>=[0,1,1] {{ vector.reduction ({kind}), $<3x{t}> : <3x{t}> into {t} }}"
        f" : <3xi1> -> {t} => {t}"
        for kind, t in KINDS
        # The lowering starts this one from the negative number nearest to zero, and not from an infinity.
        if kind != "maximumf"
    ),
    *(
        f"vector.multi_reduction ({kind}), $<2x3x2x{t}>, $<3x{t}> [0, 2] : <2x3x2x{t}> to <3x{t}> => <3x{t}>"
        for kind, t in FEW_KINDS
    ),
    "vector.mask $<2x3xi1> { vector.multi_reduction (add), $<2x3xi32>, $<2xi32> [1] : <2x3xi32> to <2xi32> }"
    " : <2x3xi1> -> <2xi32> => <2xi32>",
    *(
        f"vector.scan (add), $<2x3xi32>, $<{other}xi32> {{inclusive = {inclusive}, reduction_dim = {axis}}}"
        f" : <2x3xi32>, <{other}xi32> => <2x3xi32> <{other}xi32>"
        for inclusive, (axis, other) in product(("true", "false"), enumerate((3, 2)))
    ),
    f"{contraction('ik,kj,ij')} $<2x3xf32>, $<3x2xf32>, $<2x2xf32> : <2x3xf32>, <3x2xf32> into <2x2xf32> => <2x2xf32>",
    f"{contraction('ki,jk,ji')} $<3x2xi8>, $<4x3xi8>, $<4x2xi32> : <3x2xi8>, <4x3xi8> into <4x2xi32> => <4x2xi32>",
    f"{contraction('ij,ji,')} $<2x3xi32>, $<3x2xi32>, $i32 : <2x3xi32>, <3x2xi32> into i32 => i32",
    f"{contraction('ik,k,i', 'maxsi')} $<2x3xi32>, $<3xi32>, $<2xi32> : <2x3xi32>, <3xi32> into <2xi32> => <2xi32>",
    f"vector.mask $<2x4x3xi1> {{ {contraction('ik,kj,ij')} $<2x3xi32>, $<3x4xi32>, $<2x4xi32>"
    " : <2x3xi32>, <3x4xi32> into <2x4xi32> } : <2x4x3xi1> -> <2x4xi32> => <2x4xi32>",
    *(
        case.replace("BASE", f"{container}<2x3x4xi32>")
        for container in ("tensor", "memref")
        for written in ["BASE" * (container == "tensor")]
        for case in (
            "vector.transfer_read $BASE[$1, $1, $2], $i32 : BASE, <3x3xi32> => <3x3xi32>",
            "vector.transfer_read $BASE[$1, $2, $3], $i32 : BASE, <i32> => <i32>",
            f"vector.transfer_read $BASE[$0, $2, $1], $i32, $<3x4xi1> {{{mapped('c, 0, a')}}}"
            " : BASE, <4x2x3xi32> => <4x2x3xi32>",
            f"vector.transfer_read $BASE[$0, $0, $1], $i32, $<2x3x2xi1> {{{mapped('b, c, a')}}}"
            " : BASE, <3x2x2xi32> => <3x2x2xi32>",
            "vector.mask $<4xi1>=[1,0,1,0] { vector.transfer_read $BASE[$1, $0, $1], $i32 {in_bounds = [true]}"
            " : BASE, <4xi32> } : <4xi1> -> <4xi32> => <4xi32>",
            f"vector.transfer_write $<3x3xi32>, $BASE[$0, $1, $2] : <3x3xi32>, BASE => {written}",
            f"vector.transfer_write $<3x2x2xi32>, $BASE[$0, $1, $1], $<2x3x2xi1> {{{mapped('b, c, a')}}}"
            f" : <3x2x2xi32>, BASE => {written}",
            "vector.gather $BASE[$1, $2, $1][$<4xi32>=[2,-1,9,0]], $<4xi1>=[1,1,0,1], $<4xi32>"
            " : BASE, <4xi32>, <4xi1>, <4xi32> into <4xi32> => <4xi32>",
            "vector.scatter $BASE[$1, $2, $1][$<4xi32>=[2,-1,2,0]], $<4xi1>=[1,1,0,1], $<4xi32>"
            f" : BASE, <4xi32>, <4xi1>, <4xi32> {written and '-> BASE'} => {written}",
        )
    ),
    *(
        case.replace("BASE", "memref<2x5xi32>")
        for case in (
            "vector.load $BASE[$1, $1] : BASE, <3xi32> => <3xi32>",
            "vector.store $<3xi32>, $BASE[$0, $2] : BASE, <3xi32> =>",
            "vector.maskedload $BASE[$0, $2], $<4xi1>=[1,0,1,0], $<4xi32>"
            " : BASE, <4xi1>, <4xi32> into <4xi32> => <4xi32>",
            "vector.maskedstore $BASE[$0, $2], $<4xi1>=[0,1,1,0], $<4xi32> : BASE, <4xi1>, <4xi32> =>",
            "vector.expandload $BASE[$0, $2], $<4xi1>=[1,0,1,1], $<4xi32>"
            " : BASE, <4xi1>, <4xi32> into <4xi32> => <4xi32>",
            "vector.compressstore $BASE[$1, $2], $<4xi1>=[1,0,1,1], $<4xi32> : BASE, <4xi1>, <4xi32> =>",
        )
    ),
]
OLDER_CASES = [
    "vector.splat $i32 : <2x3xi32> => <2x3xi32>",
    "vector.extractelement $<4xi32>[$2 : index] : <4xi32> => i32",
    "vector.extractelement $<i32>[] : <i32> => i32",
    "vector.insertelement $i32, $<4xi32>[$3 : index] : <4xi32> => <4xi32>",
]
OPS = sorted({name for case in (*CASES, *OLDER_CASES) for name in re.findall(r"(?<!#)vector\.\w+", case)})

LOWERING = [
    "--lower-vector-mask",
    "--one-shot-bufferize",
    "--lower-vector-multi-reduction",
    "--test-vector-scan-lowering",
    "--convert-vector-to-scf=full-unroll",
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-vector-to-llvm=vector-contract-lowering=outerproduct",
    "--convert-scf-to-cf",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]
OLDER_LOWERING = ["--convert-vector-to-llvm", "--convert-to-llvm", "--reconcile-unrealized-casts"]


def parts(type_):
    """Its sizes, and its element type."""
    *sizes, element = re.split(r"(?<=\d)x", re.sub(r"^\w+<|>$", "", type_))
    return list(map(int, sizes)), element


def constant(type_, numbers):
    sizes, element = parts(type_)
    texts = [str(float(each)) if element == "f32" else str(int(each)) for each in numbers]
    return f"arith.constant {f'dense<{nested(texts, sizes)}>' if '<' in type_ else texts[0]} : {type_}"


class Case:
    """A function whose results are scalars: each element of the op's results, and of its memref."""

    def __init__(self, text):
        self.text, self._rng, self._numbers = text, random.Random(text), count()
        self.lines, self.scalars, self._memrefs, self.callees = [], [], [], set()
        op, _, types = re.sub(r"(?<![\w-])<(?=[\dif])", "vector<", text).partition(" =>")
        op = re.sub(r"\((\w+)\),", r"<\1>,", op)
        op = re.sub(r"\$(\w+<\w+>|-?\w+)(?:=\[(.*?)\])?", self._operand, op)
        results = [(f"%r{number}", type_) for number, type_ in enumerate(types.split())]
        self.lines.append(f"{', '.join(name for name, _ in results)} = {op}" if results else op)
        for name, type_ in (*results, *self._memrefs):
            self._take_apart(self._hidden(name, type_), type_)

    def _define(self, text):
        self.lines.append(f"%v{(number := next(self._numbers))} = {text}")
        return f"%v{number}"

    def _hidden(self, name, type_):
        """A call keeps the compiler from folding the op, so that its lowering is what runs."""
        if type_.startswith(("tensor", "memref")):
            return name
        callee = f'@"{type_}"'
        self.callees.add(f"func.func private {callee}(%x: {type_}) -> {type_} {{ return %x : {type_} }}\n")
        return self._define(f"func.call {callee}({name}) : ({type_}) -> {type_}")

    def _operand(self, found):
        type_ = found[1]
        if type_.lstrip("-").isdigit():
            return self._hidden(self._define(constant("index", [type_])), "index")
        sizes, element = parts(type_)
        choices = {"i1": (0, 1, 1), "f32": (-4, -3, -2, 2, 3, 5)}.get(element, range(-99, 100))
        numbers = found[2].split(",") if found[2] else self._rng.choices(choices, k=prod(sizes))
        if not type_.startswith("memref"):
            return self._hidden(self._define(constant(type_, numbers)), type_)
        self._memrefs.append((name := self._define(f"memref.alloca() : {type_}"), type_))
        for point, number in zip(product(*map(range, sizes)), numbers, strict=True):
            value, place = self._define(constant(element, [number])), self._indices(point)
            self.lines.append(f"memref.store {value}, {name}[{place}] : {type_}")
        return name

    def _indices(self, point):
        return ", ".join(self._define(constant("index", [index])) for index in point)

    def _take_apart(self, name, type_):
        sizes, element = parts(type_)
        for point in product(*map(range, sizes)):
            if type_.startswith("vector"):
                scalar = self._define(f"vector.extract {name}{list(point)} : {element} from {type_}")
            elif "<" in type_:
                op = "tensor.extract" if type_.startswith("tensor") else "memref.load"
                scalar = self._define(f"{op} {name}[{self._indices(point)}] : {type_}")
            else:
                scalar = name
            cast = {"f32": "fptosi", "index": "index_cast"}.get(element, "extsi")
            self.scalars.append(self._define(f"arith.{cast} {scalar} : {element} to i64"))

    def function(self, lines):
        types = ", ".join(["i64"] * len(self.scalars))
        return "\n".join(
            [f"func.func @f() -> ({types}) {{", *lines, f"return {', '.join(self.scalars)} : {types}", "}\n"]
        )

    def printing(self, name):
        prints = (f"vector.print {scalar} : i64" for scalar in self.scalars)
        return "\n".join([f"func.func @{name}() {{", *self.lines, *prints, "return }"])


@pytest.mark.parametrize(
    ("texts", "tool", "flags"),
    [(CASES, "mlir-opt-22", LOWERING), (OLDER_CASES, "mlir-opt-19", OLDER_LOWERING)],
    ids=["22", "19"],
)
def test_meanings_agree_with_the_runner(texts, tool, flags, tmp_path):
    cases = list(map(Case, texts))
    calls = (f"call @case{number}() : () -> ()" for number in range(len(cases)))
    functions = sorted({callee for case in cases for callee in case.callees})
    functions += (case.printing(f"case{number}") for number, case in enumerate(cases))
    lowered = compiler_for(tool).run("\n".join([*functions, "func.func @main() {", *calls, "return }"]), flags)
    assert lowered.succeeded, lowered.errors
    printed, pairs = iter(output_of(lowered.output, []).split()), []
    for case in cases:
        ours = "".join(sorted(case.callees)) + case.function(case.lines)
        real = case.function([f"{scalar} = {constant('i64', [next(printed)])}" for scalar in case.scalars])
        # The constants are defined and not poison, so whatever refines them is the same.
        pairs.append((real, ours))
    results = validated(tmp_path, pairs, compiler=tool)
    wrong = [
        (case.text, each["reason"]) for case, each in zip(cases, results, strict=True) if each["verdict"] != "proved"
    ]
    assert not wrong
