"""Loops, branches and linalg on buffers agree with `mlir-runner`. Each case is a function, run on some constants."""

import random
import re
from itertools import product
from typing import NamedTuple

import pytest
from attrs import evolve
from support import compiler_for
from support.running import output_of

from verify.asm.syntax import parse
from verify.base.context import entered
from verify.base.releases import ordinal
from verify.dialects import registry
from verify.frontends.functions.program import Program
from verify.frontends.functions.reader import FunctionReader
from verify.generate.random_inputs import RandomModel
from verify.ir.ssa import Workspace
from verify.reproduce.harness import lowering
from verify.semantics.execution import lone_run
from verify.smt.terms.paths import run_concretely

pytestmark = [pytest.mark.compiler, pytest.mark.slow]

MARKER = "// -----\n"
CONSTANTS = "".join(f"%c{n} = arith.constant {n} : index\n%k{n} = arith.constant {n} : i64\n" for n in range(8))


class Case(NamedTuple):
    """`body` reads `%a`, `%b` and `%c`, which have `type`. It defines `results`, which are of i64."""

    body: str
    inputs: tuple = ((),)
    type: str = "index"
    results: tuple = ("%r",)


def mixed(result, total, *values, type_="index"):
    """A sum of `values` that shows their order."""
    lines = []
    for number, value in enumerate(values):
        v, cast = f"{result}_{number}", "index_cast" if type_ == "index" else "extsi"
        lines += [f"{v}w = arith.{cast} {value} : {type_} to i64", f"{v}m = arith.muli {total}, %k7 : i64"]
        lines.append(f"{(total := result if number + 1 == len(values) else v)} = arith.addi {v}m, {v}w : i64")
    return "\n".join(lines)


def counted(type_, inputs, keyword=""):
    head = f"%r = scf.for {keyword} %i = %a to %b step %c iter_args(%s = %k1) -> i64 : {type_}"
    return Case(f"{head} {{ {mixed('%t', '%s', '%i', type_=type_)} scf.yield %t : i64 }}", inputs, type_)


def on_buffers(op):
    """Each `$2x3` is a buffer of that shape, whose elements are results. `$$` is the last one again."""
    rng, lines, loads, names = random.Random(op), [], {}, []

    def buffer(found):
        if found[1] != "$":
            sizes = [int(size) for size in found[1].split("x") if size]
            names.append((f"%m{len(names)}", f"memref<{''.join(f'{size}x' for size in sizes)}i64>"))
            lines.append("{} = memref.alloca() : {}".format(*names[-1]))
            for point in product(*map(range, sizes)):
                place = "{0}[{2}] : {1}".format(*names[-1], ", ".join(f"%c{index}" for index in point))
                lines.append(f"memref.store %k{rng.randrange(8)}, {place}")
                loads[f"%e{len(loads)}"] = f"memref.load {place}"
        return names[-1][0]

    op = re.sub(r"\$(\$|[\dx]*)", buffer, op)
    # Each list of operands gets its types.
    types = dict(names) | {"%k5": "i64"}
    op = re.sub(
        r"\b(ins|outs)\(([^:)]*)\)",
        lambda found: f"{found[0][:-1]} : {', '.join(types[name] for name in found[2].split(', '))})",
        op,
    )
    return Case("\n".join([*lines, op, *map(" = ".join, loads.items())]), results=tuple(loads))


def reduced(kind, type_):
    cast = {"f32": "sitofp", "i32": "trunci"}[type_]
    body = f"""%p = affine.parallel (%i) = (symbol(%a)) to (symbol(%b)) reduce ("{kind}") -> {type_} {{
          %w = arith.index_cast %i : index to i64
          %v = arith.{cast} %w : i64 to {type_}
          affine.yield %v : {type_} }}
        %bits = arith.bitcast %p : {type_} to i32
        %r = arith.extsi %bits : i32 to i64"""
    # Of no elements, these give a NaN, whose bits are open.
    return Case(body, ((-2, 3), (3, 7), (-5, -2), *[(2, 2)] * ("numf" not in kind)))


RANGES = ((0, 5, 1), (-3, 8, 3), (2, 2, 1), (4, -1, 2), (1, 2, 7), (0, 6, 3))
PAIRS = ((0, 0), (1, 4), (5, 2), (-3, 3), (2, 9), (6, 6))
SHIFTED = "affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> (i + j)>"
CASES = [
    counted("index", (*RANGES, (2**63 - 9, 2**63 - 4, 3), (-(2**63), 2**62, 2**62))),
    counted("i8", (*RANGES, (-128, 100, 25), (120, 127, 1), (100, -100, 1))),
    counted("i8", ((0, 5, 1), (100, -100, 20), (-100, 100, 1), (-6, -1, 1), (0, 10, -100)), "unsigned"),
    counted("i3", ((-4, 3, 1), (-4, 2, 3), (3, -4, 1))),
    Case(
        """%r, %q = scf.for %i = %a to %b step %c iter_args(%x = %k1, %y = %k2) -> (i64, i64) {
          %z = arith.addi %x, %y : i64
          scf.yield %y, %z : i64, i64 }""",
        RANGES,
        results=("%r", "%q"),
    ),
    Case(
        f"""%last, %r = scf.while (%i = %a, %s = %k1) : (index, i64) -> (index, i64) {{
          {mixed("%t", "%s", "%i")}
          %more = arith.cmpi slt, %i, %b : index
          scf.condition(%more) %i, %t : index, i64
        }} do {{ ^bb0(%j: index, %u: i64):
          %next = arith.addi %j, %c : index
          %v = arith.addi %u, %k3 : i64
          scf.yield %next, %v : index, i64 }}
        %q = arith.index_cast %last : index to i64""",
        RANGES,
        results=("%r", "%q"),
    ),
    Case(
        """%less = arith.cmpi slt, %a, %b : index
        %r = scf.if %less -> i64 { scf.yield %k1 : i64 } else { scf.yield %k2 : i64 }
        %m = memref.alloca() : memref<i64>
        memref.store %k3, %m[] : memref<i64>
        scf.if %less { memref.store %k4, %m[] : memref<i64> }
        %q = memref.load %m[] : memref<i64>""",
        PAIRS,
        results=("%r", "%q"),
    ),
    Case(
        """%r = scf.index_switch %a -> i64 case 5 { scf.yield %k1 : i64 } case 0 { scf.yield %k2 : i64 }
        case 2 { scf.yield %k3 : i64 } default { scf.yield %k4 : i64 }""",
        PAIRS,
    ),
    Case(
        """%r = scf.execute_region -> i64 {
          %less = arith.cmpi slt, %a, %b : index
          cf.cond_br %less, ^early, ^late(%k5 : i64)
        ^early: cf.br ^late(%k1 : i64)
        ^late(%x: i64): scf.yield %x : i64 }""",
        PAIRS,
    ),
    Case(
        f"""%r, %q = scf.parallel (%i, %j) = (%a, %c1) to (%b, %c4) step (%c, %c2) init (%k5, %k2) -> (i64, i64) {{
          {mixed("%t", "%k0", "%i", "%j")}
          scf.reduce(%t, %t : i64, i64) {{
            ^bb0(%x: i64, %y: i64): %z = arith.addi %x, %y : i64 scf.reduce.return %z : i64
          }}, {{ ^bb0(%x: i64, %y: i64): %z = arith.maxsi %x, %y : i64 scf.reduce.return %z : i64 }} }}""",
        RANGES,
        results=("%r", "%q"),
    ),
    Case(
        f"""%init = tensor.splat %k5 : tensor<7xi64>
        %all = scf.forall (%i) = (%a) to (%b) step (%c) shared_outs(%shared = %init) -> tensor<7xi64> {{
          %old = tensor.extract %shared[%i] : tensor<7xi64>
          {mixed("%t", "%old", "%i")}
          %part = tensor.from_elements %t, %old : tensor<2xi64>
          scf.forall.in_parallel {{
            tensor.parallel_insert_slice %part into %shared[%i] [2] [1] : tensor<2xi64> into tensor<7xi64> }} }}
        {" ".join(f"%e{n} = tensor.extract %all[%c{n}] : tensor<7xi64>" for n in range(7))}""",
        ((0, 6, 2), (1, 5, 3), (3, 3, 2)),
        results=tuple(f"%e{n}" for n in range(7)),
    ),
    on_buffers(
        f"scf.forall (%i, %j) in (2, 3) {{ {mixed('%t', '%k1', '%i', '%j')} "
        "memref.store %t, $3x3[%j, %i] : memref<3x3xi64> }"
    ),
    Case(
        f"""%r = affine.for %i = max affine_map<(d)[s] -> (d, s - 6, -1)>(%a)[%b]
            to min affine_map<(d)[s] -> (s * 2, d floordiv 2 + 7)>(%a)[%b] step 2 iter_args(%s = %k1) -> i64 {{
          {mixed("%t", "%s", "%i")} affine.yield %t : i64 }}""",
        PAIRS,
    ),
    Case(
        f"""%r = affine.for %i = %a to %b iter_args(%s = %k1) -> i64 {{
          %inner = affine.for %j = 0 to affine_map<(d) -> (d mod 3)>(%i) iter_args(%u = %s) -> i64 {{
            {mixed("%t", "%u", "%i", "%j")} affine.yield %t : i64 }}
          affine.yield %inner : i64 }}""",
        PAIRS,
    ),
    *(
        Case(
            f"""%r = affine.if affine_set<(d)[s] : ({constraints})>(%a)[%b] -> i64 {{ affine.yield %k1 : i64 }}
            else {{ affine.yield %k2 : i64 }}""",
            PAIRS,
        )
        for constraints in ("d - s == 0", "d >= 0, s - d - 1 >= 0", "d mod 2 == 0, s ceildiv 4 - 2 >= 0", "")
    ),
    Case(
        f"""%r = affine.parallel (%i, %j) = (max(symbol(%a), 0), 1) to (min(symbol(%b), 5), min(4, symbol(%b) + 1))
            step (2, 1) reduce ("addi") -> i64 {{ {mixed("%t", "%k0", "%i", "%j")} affine.yield %t : i64 }}""",
        PAIRS,
    ),
    *(reduced(kind, "i32") for kind in ("addi", "muli", "andi", "ori")),
    *(reduced(kind, "f32") for kind in ("addf", "mulf", "maximumf", "minimumf")),
    Case(
        f"""cf.br ^head(%a, %k1, %k2 : index, i64, i64)
        ^head(%i: index, %x: i64, %y: i64):
          %more = arith.cmpi slt, %i, %b : index
          cf.cond_br %more, ^body, ^end(%x : i64)
        ^body:
          {mixed("%t", "%y", "%i")}
          %next = arith.addi %i, %c : index
          %low = arith.index_cast %i : index to i8
          cf.switch %low : i8, [default: ^head(%next, %t, %x : index, i64, i64), 3: ^end(%t : i64),
            -3: ^head(%next, %x, %t : index, i64, i64)]
        ^end(%r: i64):""",
        RANGES,
    ),
    Case(
        f"""cf.br ^outer(%a, %k1 : index, i64)
        ^outer(%i: index, %s: i64): cf.br ^inner(%c0, %s : index, i64)
        ^inner(%j: index, %u: i64):
          {mixed("%r", "%u", "%i", "%j")}
          %k = arith.addi %j, %c1 : index
          %again = arith.cmpi slt, %k, %i : index
          cf.cond_br %again, ^inner(%k, %r : index, i64), ^latch
        ^latch:
          %next = arith.addi %i, %c : index
          %more = arith.cmpi slt, %next, %b : index
          cf.cond_br %more, ^outer(%next, %r : index, i64), ^end
        ^end:""",
        RANGES,
    ),
    Case(
        """%holds = arith.cmpi sle, %a, %b : index
        cf.assert %holds, "in order"
        %r = arith.index_cast %a : index to i64""",
        ((1, 1), (-2, 4)),
    ),
    *map(
        on_buffers,
        (
            "linalg.fill ins(%k5) outs($2x2)",
            "linalg.copy ins($2x2) outs($2x2)",
            "linalg.sub ins($3, $3) outs($$)",
            "linalg.matmul ins($2x3, $3x2) outs($2x2)",
            "linalg.matvec ins($2x3, $3) outs($2)",
            "linalg.dot ins($3, $3) outs($)",
            "linalg.conv_1d ins($5, $2) outs($4)",
            "linalg.transpose ins($2x3) outs($3x2) permutation = [1, 0]",
            "linalg.broadcast ins($2) outs($2x3) dimensions = [1]",
            "linalg.reduce { arith.addi } ins($2x3) outs($3) dimensions = [0]",
            "linalg.map { arith.muli } ins($3, $3) outs($3)",
            f"""linalg.generic {{indexing_maps = [{SHIFTED}, affine_map<(i, j) -> (i)>],
              iterator_types = ["parallel", "reduction"]}} ins($3x2, $4) outs($2) {{ ^bb0(%x: i64, %y: i64, %o: i64):
              %j = linalg.index 1 : index
              %p = arith.muli %x, %y : i64
              %s = arith.addi %o, %p : i64
              {mixed("%t", "%s", "%j")} linalg.yield %t : i64 }}""",
            """%low = memref.subview $2x4[0, 0] [2, 2] [1, 2] : memref<2x4xi64> to memref<2x2xi64, strided<[4, 2]>>
            %high = memref.subview $$[0, 1] [2, 2] [1, 2]
              : memref<2x4xi64> to memref<2x2xi64, strided<[4, 2], offset: 1>>
            linalg.transpose ins(%low : memref<2x2xi64, strided<[4, 2]>>)
              outs(%high : memref<2x2xi64, strided<[4, 2], offset: 1>>) permutation = [1, 0]""",
        ),
    ),
]
OLDER_CASES = [case for case in CASES if "affine." in case.body]
"""Release 19 numbers the kinds of reduction in another way, and has no condition in the schema of `affine.if`."""
NEWER_CASES = [
    *(reduced(kind, "i32") for kind in ("maxs", "mins", "maxu", "minu", "xori")),
    *(reduced(kind, "f32") for kind in ("maxnumf", "minnumf")),
]
"""No release before `main` takes these kinds on a type that can be lowered."""
OPS = sorted({name for case in CASES for name in re.findall(r"(?:scf|affine|cf|tensor)\.[a-z_.]+", case.body)})


def function(name, arguments, lines, results):
    types = ", ".join(["i64"] * len(results))
    return f"func.func {name}({arguments}) -> ({types}) {{\n{lines}\nreturn {', '.join(results)} : {types}\n}}\n"


def calls_of(case, name):
    """The function of a case, the lines that call it on each input, and their results."""
    count, lines, results = len(case.inputs[0]), [], []
    arguments = ", ".join(f"%{letter}: {case.type}" for letter in "abc"[:count])
    signature = f"({', '.join([case.type] * count)}) -> ({', '.join(['i64'] * len(case.results))})"
    for number, inputs in enumerate(case.inputs):
        operands = [f"%{name}_{number}_{place}" for place in range(count)]
        lines += (
            f"{operand} = arith.constant {each} : {case.type}" for operand, each in zip(operands, inputs, strict=True)
        )
        own = [f"%{name}_{number}r{place}" for place in range(len(case.results))]
        lines.append(f"{', '.join(own)} = func.call @{name}({', '.join(operands)}) : {signature}")
        results += own
    return function(f"private @{name}", arguments, CONSTANTS + case.body, case.results), "\n".join(lines), results


def our_results(generic, release):
    """Of running `@f`. None stands for poison."""

    def run():
        program = Program(parse(generic), "")
        with entered(Workspace(registry=registry(), has_open_types=False, release=ordinal(release))):
            reader = FunctionReader(program, program.definitions[-1], registry(), ())
            block, execution = reader.read().block, lone_run()
            assert not reader.unmodelled
            execution.mode = evolve(execution.mode, unrolls=64)
            lanes = [each.only for each in execution.inline(block, [])]
            assert not execution.undefined
            return [None if lane.poison else lane.bits.signed.concrete() for lane in lanes]

    return run_concretely(run, RandomModel(seed=0).on(release)).result


@pytest.mark.parametrize(
    ("cases", "tool"),
    [(CASES, "mlir-opt-22"), (OLDER_CASES, "mlir-opt-19"), (NEWER_CASES, "iree-opt")],
    ids=["22", "19", "main"],
)
def test_meanings_agree_with_the_runner(cases, tool):
    parts = [calls_of(case, f"case{number}") for number, case in enumerate(cases)]
    callees, calls, results = zip(*parts, strict=True)
    prints = (f"vector.print {result} : i64" for own in results for result in own)
    compiler, main = compiler_for(tool), "\n".join([*callees, "func.func @main() {", *calls, *prints, "return }"])
    lowered = compiler.run(main, ["--lower-affine"])
    assert lowered.succeeded, lowered.errors
    printed = map(int, output_of(lowered.output, lowering(lowered.output)[:1]).split())
    modules = MARKER.join(callee + function("@f", "", *rest) for callee, *rest in parts)
    generic = compiler.run(modules, ["--split-input-file", "--mlir-print-op-generic", "--mlir-print-local-scope"])
    for case, text, own in zip(cases, generic.output.split(MARKER), results, strict=True):
        assert our_results(text, compiler.release) == [next(printed) for _ in own], case.body
