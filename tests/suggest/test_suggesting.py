"""`--suggest`. Each guard is tested as it is printed."""

import os
import re
import textwrap
from pathlib import Path

import pytest
from attrs import evolve
from support import tool, verify, verify_json, write_rules

from verify import api
from verify.dialects import registry
from verify.frontends.rules.judge import Judge
from verify.ir.ssa import Part
from verify.run.discovery import catalogue
from verify.run.loader import load
from verify.smt.terms.values import given
from verify.suggest.places import class_name, getter
from verify.toolchain.companions import include_folders

FIRST_RULES = {
    "arith.xori-self": "static-shape",
    "arith.subi-subi-lhs": "static-shape",
    "arith.subui-extended-self": "static-shape",
}
if int(os.getenv("VERIFY_TEST_EFFORT", "1")) > 1:
    FIRST_RULES |= {
        "tosa.expand-rank": "nonzero-rank",
        "linalg.pack-fold-cast": "nonzero-tile",
        "linalg.decompose-permutation": "ranked-operands",
        "linalg.inline-scalar-operands": "tensor-operand",
    }


def verdict_under(name, guard, python, is_admitted, dropped, releases):
    """On the inputs that `python` admits or refuses, with `dropped` in the place of the guard."""
    files = (
        file for file in catalogue() if f"def {name.partition('.')[2].replace('-', '_')}(" in file.path.read_text()
    )
    rule, info = next(
        pair for each in map(load, files) for pair in zip(each.rules, each.infos, strict=True) if pair[0].name == name
    )
    rule.function.__globals__["guard"] = lambda own, holds, **rest: dropped(holds) if own == guard else holds
    namespace = dict(vars(api))
    exec(f"def admits(op):\n{textwrap.indent(python, '    ')}\n    return True", namespace)

    def function(op, *rewriter):
        return rule.function(op, *rewriter) if bool(namespace["admits"](op)) == is_admitted else None

    result = next(Judge(evolve(rule, function=function, releases=tuple(releases) or info.releases), info).results())
    assert result.verdict != "error", result.reason
    return result.verdict


def assumed(holds):
    given(holds)
    return True


@pytest.mark.parametrize(("name", "guard"), FIRST_RULES.items())
def test_it_gives_a_proof_and_admits_all_that_the_dropped_guard_did(name, guard):
    _, results = verify_json("all", "-k", name, "--suggest", "-j1")
    [result] = [each for each in results if (each["name"], each["without_guard"]) == (name, guard)]
    python = result["suggestion"]["python"]
    assert result["suggested_guard"] == result["suggestion"]["cpp"]
    assert verdict_under(name, guard, python, True, lambda _: True, result["missing_in"]) == "proved"
    assert verdict_under(name, guard, python, False, assumed, result["missing_in"]) == "vacuous"


@pytest.mark.compiler
def test_a_pattern_is_proved_under_the_constraints_that_it_is_given(tmp_path):
    header = 'include "mlir/IR/PatternBase.td"\ninclude "mlir/Dialect/Arith/IR/ArithOps.td"\n'
    patterns = [
        '(Arith_XOrIOp:$root $x, $x), (Arith_ConstantOp (NativeCodeCall<"$_builder.getZeroAttr($0.getType())"> $x))',
        "(Arith_DivUIOp:$root (Arith_MulIOp $x, $y, $flags), $y, $exact), (replaceWithValue $x)",
    ]
    options = ("--mlir-opt", tool("mlir-opt-22"), "-j1")
    (tmp_path / "p.td").write_text(header + "".join(f"def P{n} : Pat<{each}>;\n" for n, each in enumerate(patterns)))
    _, results = verify_json("check", "p.td", "--suggest", *options, cwd=tmp_path)
    guarded = (
        f"{result['suggestion']['drr'].replace('Guard', f'G{n}')}\ndef P{n} : Pat<{pattern}, [(G{n} $root)]>;\n"
        for n, (pattern, result) in enumerate(zip(patterns, results, strict=True))
    )
    (tmp_path / "p.td").write_text(header + "".join(guarded))
    assert "nuw" in results[1]["suggested_guard"]
    _, results = verify_json("check", "p.td", *options, cwd=tmp_path)
    assert [(each["verdict"], each["reason"]) for each in results] == [("proved", None)] * 2


def test_it_does_not_read_the_dropped_guard_and_says_when_nothing_helps(tmp_path):
    rules = """
        @fold("arith.xori")
        def too_careful(op):
            if op.lhs == op.rhs and guard("bytes", op.type == integer_type(8)):
                return zero_attr(op.type)

        @fold("index.add")
        def hopeless(op):
            return poison_attr(op.type) if scalar_int(op.lhs) and is_one(op.rhs) else None
        """
    shown = verify("check", write_rules(tmp_path / "rules.py", rules), "--suggest", "-j1").stdout
    assert "if op.type.is_ranked_tensor and not op.type.has_static_shape:" in shown
    assert "It still fires:\n  %0 = arith.xori %x, %x : i8" in shown
    assert "no guard in the vocabulary was found" in shown.partition("in index.hopeless")[2]


@pytest.mark.parametrize(
    ("op", "right", "wrong", "cpp"),
    [
        ("arith.cmpi", "Predicate.uge", "Predicate.ne", "arith::CmpIPredicate::(uge|ne)"),
        ("index.cmp", "Predicate.sle", "Predicate.ne", "index::IndexCmpPredicate::(SLE|NE)"),
        ("arith.cmpf", "CmpFPredicate.ULE", "CmpFPredicate.UNE", "arith::CmpFPredicate::(ULE|UNE)"),
    ],
)
def test_it_names_the_predicate_of_a_comparison(tmp_path, op, right, wrong, cpp):
    rules = f"""
        @fold("{op}")
        def reflexive(op):
            if op.lhs == op.rhs and op.type == I1 and (op.predicate == {right}) | (op.predicate == {wrong}):
                return bool_attr(op.type, True)
        """
    _, [result] = verify_json("check", write_rules(tmp_path / "rules.py", rules), "--suggest", "-j1")
    condition = result["suggestion"]["python"].partition("\n")[0]
    assert condition in (f"if op.predicate != {right}:", f"if op.predicate == {wrong}:")
    assert re.match(rf"if \(op\.getPred\w*\(\) [!=]= {cpp}\)", result["suggestion"]["cpp"])


@pytest.mark.compiler
@pytest.mark.parametrize(
    "attribute",
    ['I64EnumAttr<"CmpIPredicate", "", [I64EnumAttrCase<"same", 0>, I64EnumAttrCase<"other", 20>]>', "I64Attr"],
    ids=["an enum with the name of arith's", "a number"],
)
def test_a_predicate_of_a_users_op_is_not_taken_for_ariths(tmp_path, attribute):
    ods = f"""
        include "mlir/IR/EnumAttr.td"
        include "mlir/IR/OpBase.td"
        def Acme : Dialect {{ let name = "acme"; }}
        def CmpOp : Op<Acme, "cmp"> {{
          let arguments = (ins {attribute}:$predicate, I8:$lhs, I8:$rhs);
          let results = (outs I1:$result);
        }}
        """
    rules = """
        class CmpOp(CustomOp):
            name = "acme.cmp"

            def compute(self, a, b):
                return (a == b) == (self.predicate == 0)

        @fold("acme.cmp")
        def reflexive(op):
            return bool_attr(op.type, True) if op.lhs == op.rhs else None
        """
    (tmp_path / "acme.td").write_text(ods)
    options = ("--ops", tmp_path / "acme.td", "--mlir-opt", tool("mlir-opt-22"), "--suggest", "-j1")
    _, [result] = verify_json("check", write_rules(tmp_path / "rules.py", rules), *options)
    assert result["suggested_guard"] == "if (int(op.getPredicate()) != 0)\n  return {};"


@pytest.mark.compiler
def test_the_classes_and_getters_in_its_cpp_are_those_of_mlirs_headers():
    [folder] = include_folders(tool("mlir-opt-22"))
    inherited = {"getBody", "getDpsInputs", "getDpsInits", "getMixedOffsets", "getMixedSizes", "getMixedStrides"}
    members = {}
    dialects = {name.partition(".")[0] for name in registry()}
    for header in Path(folder, "mlir", "Dialect").glob("*/IR/*Ops.h.inc"):
        dialect = header.parts[-3].lower().replace("controlflow", "cf")
        text = header.read_text() if dialect in dialects else ""
        for name, body in re.findall(r"^class (\w+) : public ::mlir::Op<(.*?)^};", text, re.M | re.S):
            members[f"{dialect}::{name}"] = set(re.findall(r"(\w+)\(", body)) | inherited
    used = [
        (class_name(op), re.search(r"\{\}\.(\w+)", getter(op, field))[1])
        for op in registry().values()
        for field, part in op.signature.items()
        # The nneg flag came after these headers.
        if "22" in op.releases and part is not Part.REGION and field != "non_neg"
    ]
    assert len(used) > 200
    assert [pair for pair in used if pair[1] not in members.get(pair[0], ())] == []
