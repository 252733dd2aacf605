"""The ops that the runner is not asked about, against what the real compiler folds or lowers them to."""

import json
import random
import re
from contextlib import suppress
from itertools import islice, product

import pytest
from support import compiler_for, tool, verify
from support.ops import context, function_of

from verify.asm.printer import Printer
from verify.base.errors import Unsupported
from verify.dialects import registry
from verify.dialects.linalg.named import _CONTRACTIONS
from verify.dialects.linalg.structured import Structured
from verify.dialects.linalg.windows import Windowed
from verify.dialects.math import floats
from verify.generate.instances import valid_model
from verify.smt.terms.paths import PathEnds, run_concretely
from verify.smt.terms.softfloat import FORMATS
from verify.symbolic.source import Fresh, assume_valid

ROUNDINGS = ("absf", "ceil", "floor", "trunc", "round", "roundeven")
CLASSES = ("isnan", "isinf", "isfinite", "isnormal")
COUNTS = ("absi", "ctlz", "cttz", "ctpop")
APPROXIMATED = (*floats._APPROXIMATED, "powf", "rsqrt")
NAMED = [
    name
    for name, op in registry().items()
    if issubclass(op, Structured) and not issubclass(op, Windowed) and name not in ("linalg.generic", "linalg.map")
]


def verdicts(folder, functions, *flags, compiler="mlir-opt-22"):
    (folder / "t.mlir").write_text("// -----\n".join(functions))
    done = verify("opt", "t.mlir", "--mlir-opt", tool(compiler), "--json", "--", *flags, cwd=folder)
    return json.loads(done.stdout)["results"]


def not_proved(results):
    return [(each["name"], each["reason"]) for each in results if each["verdict"] != "proved"]


def structured(name, types, extra="", result=True):
    values = [f"%a{number}" for number in range(len(types))]
    arguments = ", ".join(f"{value}: {type_}" for value, type_ in zip(values, types, strict=True))
    operands = f"ins({', '.join(values[:-1])} : {', '.join(types[:-1])}) outs({values[-1]} : {types[-1]})"
    tail = f"-> {types[-1]}" if result else ""
    body = f"%0 = linalg.{name} {operands} {extra} {tail}\nreturn %0 : {types[-1]}"
    return f"func.func @{name.split()[0]}({arguments}) -> {types[-1]} {{\n{body}\n}}\n"


@pytest.mark.compiler
@pytest.mark.parametrize("release", ["19", "22"])
def test_named_ops_have_the_maps_that_the_compiler_gives_them(release, tmp_path):
    def types(layout):
        *inputs, output = layout.partition(": ")[2].split(", ")
        return [
            *(f"tensor<{'?x' * len(axes)}i32>" if axes else "i32" for axes in inputs),
            f"tensor<{'?x' * len(output)}i32>",
        ]

    gone = {"19": (), "22": ("transpose_",)}[release]
    names = [name for name in _CONTRACTIONS if not any(part in name for part in gone)]
    cube, plane = "tensor<?x?x?xf32>", "tensor<?x?xf32>"
    functions = [
        *(structured(name, types(_CONTRACTIONS[name])) for name in names),
        *(structured(name, [plane] * 3) for name in ("add", "div", "max", "powf")),
        *(structured(name, [plane] * 2) for name in ("exp", "reciprocal", "round", "copy")),
        structured("fill", ["f32", plane]),
        structured("transpose", [cube] * 2, "permutation = [1, 2, 0]", result=False),
        structured("broadcast", [plane, cube], "dimensions = [1]", result=False),
        structured("reduce { arith.subf }", [cube, plane], "dimensions = [1]", result=False),
    ]
    results = verdicts(tmp_path, functions, "--linalg-generalize-named-ops", compiler=f"mlir-opt-{release}")
    assert (len(results), not_proved(results)) == (len(functions), [])


def on_constants(name, operands, type_, result=None):
    """Each operand is a list of bit patterns."""
    tensor = f"tensor<{len(operands[0])}x{type_}>"
    lines = [f"%{n} = arith.constant dense<[{', '.join(own)}]> : {tensor}" for n, own in enumerate(operands)]
    lines.append(f"%r = {name} {', '.join(f'%{n}' for n in range(len(operands)))} : {tensor}")
    returned = tensor.replace(type_, result or type_)
    return f'func.func @"{name}.{type_}"() -> {returned} {{\n' + "\n".join(lines) + f"\nreturn %r : {returned}\n}}\n"


def is_class(name, bits, type_):
    body = f"%0 = arith.constant {bits} : {type_}\n%1 = math.{name} %0 : {type_}\nreturn %1 : i1"
    return f"func.func @{name}() -> i1 {{\n{body}\n}}\n"


@pytest.mark.compiler
def test_exact_math_agrees_with_the_compilers_folders(tmp_path):
    rng, functions = random.Random(1), []
    for form in FORMATS[:2]:
        numbers = [0.0, -0.0, 0.5, -0.5, 1.5, 2.5, -2.5, 0.49999997, 3.7, -1e20, 1e-40, float("inf")]
        bits = [*map(form.from_python, numbers), *(rng.getrandbits(form.width) for _ in range(4))]
        texts = [f"0x{each:0{form.width // 4}X}" for each in bits]
        functions += [on_constants(f"math.{name}", [texts], form.name) for name in ROUNDINGS]
        functions += [on_constants("math.copysign", [texts, texts[::-1]], form.name)]
        functions += [on_constants("math.sqrt", [[text for text in texts if text[2] < "8"]], form.name)]
        tests = product(CLASSES, (texts[0], texts[2], texts[10], texts[11]))
        functions += [is_class(name, text, form.name) for name, text in tests]
    integers = ["0", "1", "-1", "-128", "127", "6", "-24"]
    functions += [on_constants(f"math.{name}", [integers], "i8") for name in COUNTS]
    pairs = [
        pair
        for pair in product(["0", "1", "-1", "3", "-2"], ["0", "5", "-1", "-2"])
        if pair[0] != "0" or "-" not in pair[1]
    ]
    functions += [on_constants("math.ipowi", list(zip(*pairs, strict=True)), "i8")]
    results = verdicts(tmp_path, functions, "--canonicalize")
    assert (len(results), not_proved(results)) == (len(functions), [])


@pytest.mark.compiler
def test_approximated_math_is_near_the_compilers_folders():
    operands = {"atan2": (0.5, -2.0), "powf": (0.5, 2.5), "acosh": (1.5,)}
    names = APPROXIMATED
    texts = [on_constants(f"math.{name}", [[str(x)] for x in operands.get(name, (0.5,))], "f64") for name in names]
    folded = compiler_for("mlir-opt-22").run("".join(texts), ["--canonicalize"]).output
    found = dict(re.findall(r"@math\.(\w+)\.f64.*\n.*dense<(.*?)>.*\n\s*return", folded))
    assert len(found) > 18
    for name, text in found.items():
        assert registry()[f"math.{name}"].function(*operands.get(name, (0.5,))) == pytest.approx(float(text))


@pytest.mark.compiler
def test_affine_maps_agree_with_the_compilers_folders_and_lowering(tmp_path):
    rng = random.Random(2)

    def expression(depth):
        if depth == 0:
            return rng.choice(["d0", "d1", "s0", "-d0", "3"])
        operator = rng.choice(["+", "-", "*", "floordiv", "ceildiv", "mod"])
        rhs = expression(depth - 1) if operator in "+-" else rng.choice(["s0", "2", "5"])
        return f"({expression(depth - 1)} {operator} {rhs})"

    def function(op, results, values=()):
        lines = [f"%{name} = arith.constant {value} : index" for name, value in zip("abc", values, strict=False)]
        lines.append(f"%0 = affine.{op} affine_map<(d0, d1)[s0] -> ({', '.join(results)})>(%a, %b)[%c]")
        header = "" if values else "%a: index, %b: index, %c: index"
        return f"func.func @f({header}) -> index {{\n" + "\n".join(lines) + "\nreturn %0 : index\n}\n"

    functions = [
        function(
            op, [expression(3) for _ in range(count)], (rng.randint(-30, 30), rng.randint(-30, 30), rng.randint(1, 7))
        )
        for op, count in [("apply", 1), ("min", 2), ("max", 3)] * 12
    ]
    functions += [function("apply", [f"d0 {operator} 8 + d1"]) for operator in ("floordiv", "mod", "*", "ceildiv")]
    results = verdicts(tmp_path, functions, "--lower-affine", "--canonicalize")
    assert (len(results), not_proved(results[:-1])) == (len(functions), [])
    # The lowering of ceildiv negates its dividend.
    assert results[-1]["execution"][0] == f"%a = {-(1 << 63)}"


@pytest.mark.compiler
@pytest.mark.parametrize("release", ["19", "22"])
def test_the_lowering_of_tosa_is_proved(release, tmp_path):
    def function(name, arity, own="tensor<?x?xi32>", result=None):
        arguments = ", ".join(f"%a{number}: {own}" for number in range(arity))
        values, types = ", ".join(f"%a{number}" for number in range(arity)), ", ".join([own] * arity)
        body = f"%0 = tosa.{name} {values} : ({types}) -> {result or own}\nreturn %0 : {result or own}"
        return f"func.func @{name}({arguments}) -> {result or own} {{\n{body}\n}}\n"

    functions = [
        function("sub", 2),
        function("maximum", 2, "tensor<2x3xf32>"),
        function("greater", 2, "tensor<?xi32>", "tensor<?xi1>"),
        function("ceil", 1, "tensor<?xf32>"),
        function("cast", 1, "tensor<4xi8>", "tensor<4xi1>"),
    ]
    pipeline = "--pass-pipeline=builtin.module(func.func(tosa-to-linalg))"
    results = verdicts(tmp_path, functions, pipeline, compiler=f"mlir-opt-{release}")
    assert (len(results), not_proved(results)) == (len(functions), [])


def plain_instance(name, model):
    """On static tensors of one type of number, which every lowering takes."""

    def build():
        with context(), suppress(PathEnds, Unsupported):
            assume_valid(op := registry()[name].arbitrary(Fresh()))
            printer = Printer()
            printer.print(op)
            is_plain = all(value.type.has_static_shape | value.type.is_scalar for value in op.operands)
            return function_of(printer, op, f"f{model.seed}") if is_plain and op.results else None

    return run_concretely(build, model).result


@pytest.mark.compiler
@pytest.mark.slow
@pytest.mark.parametrize("name", NAMED)
def test_a_named_op_is_the_generic_that_the_compiler_makes_of_it(name, tmp_path):
    release = "22" if "22" in registry()[name].releases else "19"
    models = filter(None, (valid_model(name, release, seed, defined=True, static=True) for seed in range(40)))
    functions = list(islice(filter(None, (plain_instance(name, model) for model in models)), 3))
    results = verdicts(tmp_path, functions, "--linalg-generalize-named-ops", compiler=f"mlir-opt-{release}")
    assert functions
    assert (len(results), not_proved(results)) == (len(functions), [])


def folding(name, lines, type_):
    return f'func.func @"{name}"(%x: i32, %y: i32) -> {type_} {{\n{lines}\nreturn %r : {type_}\n}}\n'


FOLDED = {
    "arith.constant": (
        "%a = arith.constant dense<[3, -4]> : tensor<2xi8>\n%r = arith.muli %a, %a : tensor<2xi8>",
        "tensor<2xi8>",
    ),
    "index.constant": ("%a = index.constant -7\n%r = index.mul %a, %a", "index"),
    "index.bool.constant": ("%a = index.bool.constant true\n%r = arith.select %a, %x, %y : i32", "i32"),
    "ub.poison": ("%c = arith.cmpi ult, %x, %y : i32\n%a = ub.poison : i32\n%r = arith.select %c, %x, %a : i32", "i32"),
    "tosa.const": (
        '%a = "tosa.const"() <{values = dense<5> : tensor<2xi32>}> : () -> tensor<2xi32>\n'
        "%r = tosa.add %a, %a : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>",
        "tensor<2xi32>",
    ),
    "scf.if": (
        "%c = arith.cmpi slt, %x, %y : i32\n%r = scf.if %c -> i32 { scf.yield %x : i32 } else { scf.yield %y : i32 }",
        "i32",
    ),
    "linalg.index": (
        "%e = tensor.empty() : tensor<1x3xindex>\n%r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], "
        'iterator_types = ["parallel", "parallel"]} outs(%e : tensor<1x3xindex>) {\n^bb0(%o: index):\n'
        "%i = linalg.index 0 : index\n%j = linalg.index 1 : index\n%s = arith.addi %i, %j : index\n"
        "linalg.yield %s : index\n} -> tensor<1x3xindex>",
        "tensor<1x3xindex>",
    ),
}


@pytest.mark.compiler
def test_other_ops_agree_with_what_the_canonicalizer_makes_of_them(tmp_path):
    results = verdicts(tmp_path, [folding(name, *own) for name, own in FOLDED.items()], "--canonicalize")
    assert (len(results), not_proved(results)) == (len(FOLDED), [])


@pytest.mark.compiler
def test_a_call_is_what_the_inliner_makes_of_it(tmp_path):
    callee = "func.func private @g(%a: i32, %b: i32) -> i32 {\n%0 = arith.subi %b, %a : i32\nreturn %0 : i32\n}\n"
    caller = folding("func.call", "%r = func.call @g(%x, %y) : (i32, i32) -> i32", "i32")
    assert [each["verdict"] for each in verdicts(tmp_path, [callee + caller], "--inline")] == ["proved"]


@pytest.mark.compiler
def test_clamping_is_what_the_compiler_expands_it_to(tmp_path):
    function = (
        "func.func @f(%x: f32, %a: f32, %b: f32) -> f32 {\n%r = math.clampf %x to [%a, %b] : f32\nreturn %r : f32\n}\n"
    )
    assert [each["verdict"] for each in verdicts(tmp_path, [function], "--math-expand-ops")] == ["proved"]


def test_a_map_is_what_the_compiler_makes_of_it(tmp_path):
    row = "tensor<?xi32>"
    mapped = f"%r = linalg.map {{ arith.subi }} ins(%a, %b : {row}, {row}) outs(%a : {row})"
    function = f"func.func @f(%a: {row}, %b: {row}) -> {row} {{\n{mapped}\nreturn %r : {row}\n}}\n"
    assert [each["verdict"] for each in verdicts(tmp_path, [function], "--linalg-generalize-named-ops")] == ["proved"]


OPS = [
    *(f"math.{name}" for name in (*ROUNDINGS, *CLASSES, *COUNTS, "copysign", "sqrt", "ipowi", *APPROXIMATED)),
    *(f"affine.{name}" for name in ("apply", "min", "max")),
    *NAMED,
    *FOLDED,
    "func.call",
    "math.clampf",
    "linalg.map",
]
"""Those that the tests above compare. `linalg.generic` is in each comparison of a named op."""
