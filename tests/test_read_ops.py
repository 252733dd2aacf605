"""The ops that only files have, against what the real compiler makes of them."""

import json
import random
import re
from itertools import product

import pytest
from support import ROOT, compiler_for, tool, verify

from verify.dialects.math import floats
from verify.report.supported import supported_ops
from verify.smt.terms.softfloat import FORMATS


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


def test_exact_math_agrees_with_the_compilers_folders(tmp_path):
    rng, functions = random.Random(1), []
    for form in FORMATS[:2]:
        numbers = [0.0, -0.0, 0.5, -0.5, 1.5, 2.5, -2.5, 0.49999997, 3.7, -1e20, 1e-40, float("inf")]
        bits = [*map(form.from_python, numbers), *(rng.getrandbits(form.width) for _ in range(4))]
        texts = [f"0x{each:0{form.width // 4}X}" for each in bits]
        names = ("absf", "ceil", "floor", "trunc", "round", "roundeven")
        functions += [on_constants(f"math.{name}", [texts], form.name) for name in names]
        functions += [on_constants("math.copysign", [texts, texts[::-1]], form.name)]
        functions += [on_constants("math.sqrt", [[text for text in texts if text[2] < "8"]], form.name)]
        tests = product(("isnan", "isinf", "isfinite", "isnormal"), (texts[0], texts[2], texts[10], texts[11]))
        functions += [is_class(name, text, form.name) for name, text in tests]
    integers = ["0", "1", "-1", "-128", "127", "6", "-24"]
    functions += [on_constants(f"math.{name}", [integers], "i8") for name in ("absi", "ctlz", "cttz", "ctpop")]
    pairs = [
        pair
        for pair in product(["0", "1", "-1", "3", "-2"], ["0", "5", "-1", "-2"])
        if pair[0] != "0" or "-" not in pair[1]
    ]
    functions += [on_constants("math.ipowi", list(zip(*pairs, strict=True)), "i8")]
    results = verdicts(tmp_path, functions, "--canonicalize")
    assert (len(results), not_proved(results)) == (len(functions), [])


def test_approximated_math_is_near_the_compilers_folders():
    operands = {"atan2": (0.5, -2.0), "powf": (0.5, 2.5), "acosh": (1.5,)}
    names = [name.removeprefix("math.") for name in floats._APPROXIMATED if name != "math.fpowi"]
    texts = [on_constants(f"math.{name}", [[str(x)] for x in operands.get(name, (0.5,))], "f64") for name in names]
    folded = compiler_for("mlir-opt-22").run("".join(texts), ["--canonicalize"]).output
    found = dict(re.findall(r"@math\.(\w+)\.f64.*\n.*dense<(.*?)>.*\n\s*return", folded))
    assert len(found) > 18
    for name, text in found.items():
        assert floats._APPROXIMATED[f"math.{name}"](*operands.get(name, (0.5,))) == pytest.approx(float(text))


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


def test_the_docs_list_the_ops_that_are_read():
    page = (ROOT / "docs" / "ops.md").read_text(encoding="utf-8")
    assert page == supported_ops(), "run `python -m verify.report.supported > docs/ops.md`"
    assert all(f"`{name.partition('.')[2]}`" in page for name in readers())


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
