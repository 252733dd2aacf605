"""Ops that a user defines: the documented example, and the ways to get one wrong."""

import textwrap

import pytest
from support import ROOT, compiler_for, tool, verify, verify_json, write_rules

EXAMPLE = ROOT / "examples" / "acme"
DECLARED = ROOT / "tests" / "cases" / "declared-ops"
"""The same dialect, with its fields declared in Python."""
BOTH_WAYS = [(EXAMPLE, ["acme.td", "acme.py"]), (DECLARED, ["acme.py"])]


def run(*arguments, cwd=EXAMPLE):
    status, results = verify_json(*arguments, "--mlir-opt", tool("mlir-opt-22"), cwd=cwd)
    return status, [(each["name"], each["verdict"]) for each in results], results


@pytest.mark.compiler
@pytest.mark.parametrize("folder", [EXAMPLE, DECLARED])
def test_the_example_is_checked_in_python_and_in_drr(folder, tmp_path):
    _, verdicts, results = run("check", "acme.py", "acme.td", "--export", tmp_path, cwd=folder)
    fold, zeros, has_sum = "acme.distance-from-zero", "acme.sum-without-zeros", folder == EXAMPLE
    assert verdicts == [
        (fold, "proved"),
        (fold, "refuted"),
        *[(zeros, "proved"), (zeros, "refuted")] * has_sum,
        ("Swapped", "proved"),
        ("AsDifference", "refuted"),
        *[("SumWithConstant", "proved")] * has_sum,
    ]
    for path in tmp_path.glob("*.mlir"):
        assert compiler_for("mlir-opt-22").run(path.read_text(), ["--allow-unregistered-dialect"]).succeeded
    assert results[1]["reason"].endswith("got -2 for 2")


@pytest.mark.compiler
@pytest.mark.parametrize(("folder", "files"), BOTH_WAYS)
def test_the_example_is_validated(folder, files, tmp_path):
    ops = [word for file in files for word in ("--ops", folder / file)]
    assert run("opt", "before.mlir", *ops)[:2] == (0, [("f", "proved")])
    assert run("tv", "before.mlir", "after.mlir")[:2] == (3, [("f", "unsupported")])
    before, after = ((EXAMPLE / f"{name}.mlir").read_text() for name in ("before", "after"))
    targets = [after, after.replace("(%y, %x)", "(%y, %x) {is_signed}"), before.replace("2 : i32", "2 : i8")]
    (tmp_path / "src.mlir").write_text("// -----\n".join([before] * 3))
    (tmp_path / "tgt.mlir").write_text("// -----\n".join(targets))
    _, verdicts, results = run("tv", "src.mlir", "tgt.mlir", *ops, cwd=tmp_path)
    assert [verdict for _, verdict in verdicts] == ["proved", "refuted", "error"]
    assert results[2]["reason"] == "acme.scale needs a factor of the element type, at tgt.mlir:17"


OP = """
    class Halve(CustomOp):
        name = "my.ratio"
        elementwise = ELEMENTWISE
        a = operand()
        b = operand()

        def verify(self):
            self.expect((self.a.type == self.type) & (self.b.type == self.type), "needs one type")
            self.expect(self.type.element_type == integer_type(8), "needs bytes")

        def meaning(self, rewriter, a, b):
            return MEANING
    """
DIVIDES = 'rewriter.create("arith.divui", a, b)'


@pytest.mark.parametrize("elementwise", ["True", "False"])
def test_an_op_has_the_undefined_behaviour_of_its_meaning_in_another_files_rules(elementwise, tmp_path):
    write_rules(tmp_path / "ops.py", OP.replace("ELEMENTWISE", elementwise).replace("MEANING", DIVIDES))
    rules = """
        @fold("my.ratio")
        def by_zero(op):
            return op.a if is_zero(op.b) and op.type.is_scalar else None

        @pattern("arith.andi")
        def adds_a_division(op, rewriter):
            if op.type != integer_type(8):
                return None
            rewriter.create("my.ratio", op.lhs, op.rhs)
            return rewriter.create("arith.andi", op.rhs, op.lhs)
        """
    write_rules(tmp_path / "rules.py", rules)
    _, results = verify_json("check", "rules.py", "ops.py", cwd=tmp_path)
    assert [each["verdict"] for each in results] == ["vacuous", "refuted"]
    assert "what my.ratio means is undefined" in results[1]["reason"]


@pytest.mark.compiler
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("my.ratio", "arith.addi", "ops.py:3: 'arith.addi' must be a dialect"),
        ("def meaning", "def other", "needs the methods `verify` and `meaning`"),
        ("MEANING", "1 / 0", "ops.py:14: ZeroDivisionError"),
        ("MEANING", "self.a", "must use its parameters"),
        ("MEANING", 'rewriter.create("arith.addf", a, b)', "arith.addf needs its result to be"),
    ],
)
def test_a_broken_definition_is_a_clear_error(old, new, message, tmp_path):
    write_rules(tmp_path / "ops.py", OP.replace(old, new).replace("ELEMENTWISE", "True").replace("MEANING", DIVIDES))
    function = 'func.func @f(%x: i8) -> i8 { %0 = "my.ratio"(%x, %x) : (i8, i8) -> i8  return %0 : i8 }'
    (tmp_path / "f.mlir").write_text(textwrap.dedent(function))
    done = verify("tv", "f.mlir", "f.mlir", "--ops", "ops.py", "--mlir-opt", tool("mlir-opt-22"), cwd=tmp_path)
    assert done.returncode == 2
    assert message in done.stdout + done.stderr


@pytest.mark.compiler
def test_a_pattern_keeps_a_constraint_that_only_the_ods_repeats(tmp_path):
    definitions = (DECLARED / "acme.td").read_text().partition("def Swapped")[0].replace("AnyType", "I1")
    pattern = "def P : Pat<(Acme_DistanceOp I1:$x, $y, IsNullAttr), (Arith_XOrIOp $x, $y)>;"
    (tmp_path / "bits.td").write_text(definitions + pattern)
    assert run("check", tmp_path / "bits.td", "acme.py", cwd=DECLARED)[1][0] == ("P", "proved")
