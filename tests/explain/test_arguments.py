"""The cases of a proof, and the facts that each claim is shown to rest on."""

import pytest
from support import ROOT, first, tool, verify, write_rules

from verify.base.faults import Claim
from verify.explain.arguments import ANY_TARGET
from verify.frontends.rules import judge
from verify.frontends.rules.results import Detail
from verify.prove import trial
from verify.prove.results import Verdict

CANCELS = """
@fold("arith.divui")
def r(op):
    product = op.lhs.defining_op("arith.muli")
    if product is None or product.lhs != op.rhs or op.type.is_vector:
        return None
    if not guard("no-wrap", product.overflow_flags.nuw) or not guard("same-type", product.rhs.type == op.type):
        return None
    return product.rhs
"""
EITHER_EXTENSION = """
@fold("arith.trunci")
def r(op):
    wide = op.input.defining_op("arith.extui") or op.input.defining_op("arith.extsi")
    return wide.input if wide and wide.input.type == op.type else None
"""
BY_RANK = """
@fold("tensor.cast", max_rank=3)
def r(op):
    is_static = op.type.has_rank and op.type.rank <= 3 and all(size >= 0 for size in op.type.shape)
    if is_static and op.source.type == op.type:
        return op.source
"""


def explained(text):
    return first(text, detail=Detail.ARGUMENT).explanation


def argument(case, claim):
    [found] = [each for each in case.arguments if each.claim == claim]
    return found


def words(found):
    return [premise.words for premise in found.premises]


def test_each_claim_has_the_guard_that_it_needs_and_no_other():
    [case] = explained(CANCELS).cases
    value, typing = argument(case, Claim.VALUE), argument(case, "a replacement must have the type of the result")
    assert [each for each in words(value) if "guard" in each] == ['the guard "no-wrap"']
    assert words(typing) == ['the guard "same-type"']
    assert "is_vector" not in " ".join(each for own in case.arguments for each in words(own))


def test_formulas_have_the_names_of_the_rule():
    [case] = explained(CANCELS).cases
    assert dict(argument(case, Claim.VALUE).statement)["target"] == ("product.rhs",)


def test_each_match_is_a_case():
    conditions = {each.formula for case in explained(EITHER_EXTENSION).cases for each in case.conditions}
    assert conditions == {(f"comes_from(wide, arith.{name})",) for name in ("extui", "extsi")}


def test_paths_that_differ_in_rank_are_one_case():
    explanation = explained(BY_RANK)
    [case] = explanation.cases
    assert case.paths == explanation.rewriting_paths == 4


def test_a_poison_source_is_said_to_allow_anything():
    text = """
    @fold("arith.addi")
    def r(op):
        known = op.lhs.constant
        return op.rhs if known and known.is_poison and op.rhs.type == op.type else None
    """
    [case] = explained(text).cases
    assert [lead for lead, _ in argument(case, Claim.VALUE).statement] == [ANY_TARGET]


def test_a_crash_on_the_way_to_declining_is_argued_too():
    text = """
    @fold("arith.andi")
    def r(op):
        if op.lhs == op.rhs:
            return op.lhs
        if op.type.is_integer and op.type.width > 8:
            return None
    """
    [case] = explained(text).declining
    assert words(argument(case, "getIntOrFloatBitWidth needs an integer or float type"))[0].startswith(
        "the test `op.type"
    )


def test_what_the_verifier_of_the_source_relies_on_is_told_from_a_claim_in_the_same_words():
    text = """
    @fold("tensor.concat", max_rank=2)
    def r(op):
        if op.type.shape[op.dim] != 0 and op.inputs.size == 1 and op.inputs[0].type == op.type:
            return op.inputs[0]
    """
    claim = "a list index must be below the size"
    [case] = explained(text).cases
    assert f"the source passed its verifier, in which {claim}" in words(argument(case, claim))


def test_of_a_refuted_rule_only_the_proved_paths_are_argued():
    text = """
    @fold("arith.muli")
    def r(op):
        if is_zero(op.lhs) & op.type.is_scalar:
            return op.rhs
        return op.lhs if is_one(op.rhs) else None
    """
    explanation = explained(text)
    assert not explanation.is_whole
    [case] = explanation.cases
    assert "the test `is_one(op.rhs)` is true" in words(argument(case, Claim.VALUE))


def test_a_test_that_goes_both_ways_in_a_loop_says_on_which_turn():
    text = """
    @fold("arith.muli")
    def r(op):
        for one, other in ((op.lhs, op.rhs), (op.rhs, op.lhs)):
            if is_one(one) & op.type.is_scalar:
                return other
    """
    _, second = explained(text).cases
    assert second.conditions[0].words.endswith("is false (turn 1)")
    assert words(argument(second, Claim.VALUE))[0].endswith("is true (turn 2)")


def test_the_example_has_nothing_odd_if_the_rule_can_do_without():
    text = """
    @fold("tensor.cast")
    def r(op):
        if op.source.type == op.type and op.type.has_rank and op.type.rank == 1:
            return op.source if (op.type.shape[0] == 0) | (op.type.shape[0] == 3) else None
    """
    assert "tensor<3xi8>" in str(first(text, detail=Detail.ARGUMENT).example)


def test_a_fault_met_while_explaining_overrules_the_proof(monkeypatch):
    wrong = '@fold("arith.addi")\ndef r(op):\n    return op.lhs if op.type.is_scalar else None'
    # An engine that forgets the claims of refinement, and has no luck with the input that it tries.
    monkeypatch.setattr(trial, "oblige", lambda *_: None)
    monkeypatch.setattr(judge, "firing_input", lambda *_, **__: None)
    assert first(wrong).verdict is Verdict.PROVED
    assert first(wrong, detail=Detail.ARGUMENT).verdict is Verdict.REFUTED


def test_the_listing_of_a_rule_leaves_out_the_others_of_its_maker(tmp_path):
    text = """
    def is_other(op):
        return is_zero(op.rhs)

    def make(name):
        title = "first"

        @fold(name, name=title)
        def one(op):
            return op.lhs if op.lhs == op.rhs else None

        title = "second"

        @fold(name, name=title)
        def another(op):
            return op.lhs if is_other(op) else None

    make("arith.ori")
    """
    shown = verify("show", write_rules(tmp_path / "rules.py", text), "-k", "second").stdout
    assert all(each in shown for each in ("def make", "def is_other", 'title = "second"', "def another"))
    assert "def one" not in shown
    assert '"first"' not in shown


def test_explaining_changes_no_result(tmp_path):
    file = write_rules(tmp_path / "rules.py", CANCELS)
    checked, shown = (verify(command, file, "--no-cache") for command in ("check", "show"))
    assert shown.returncode == checked.returncode == 0
    assert shown.stdout.endswith(checked.stdout)
    assert 'by     the guard "no-wrap"' in shown.stdout


@pytest.mark.compiler
@pytest.mark.parametrize(
    ("file", "text", "expected"),
    [
        (
            "p.td",
            'include "mlir/IR/PatternBase.td"\ninclude "mlir/Dialect/Arith/IR/ArithOps.td"\n'
            "def P : Pat<(Arith_XOrIOp (Arith_XOrIOp $kept, $y), $y), (replaceWithValue $kept),"
            ' [(Constraint<CPred<"$0.getType().isInteger(8)">> $kept)]>;\n',
            "target $kept",
        ),
        (
            "p.mlir",
            "pdl.pattern @p : benefit(1) {\n%t = pdl.type : i8\n%x = pdl.operand : %t\n"
            '%op = pdl.operation "arith.ori"(%x, %x : !pdl.value, !pdl.value) -> (%t : !pdl.type)\n'
            "pdl.rewrite %op { pdl.replace %op with (%x : !pdl.value) }\n}\n",
            "source lhs | lhs",
        ),
        (
            "p.cpp",
            "using namespace mlir;\nOpFoldResult arith::AddIOp::fold(FoldAdaptor adaptor) {\n  Value kept = getRhs();\n"
            "  if (matchPattern(getLhs(), m_Zero()))\n    if (kept.getType() == getType())\n      return kept;\n"
            "  return {};\n}\n",
            "the test `kept.getType() == getType()` is true",
        ),
    ],
    ids=["drr", "pdl", "cpp"],
)
def test_show_explains_each_kind_of_file(tmp_path, file, text, expected):
    (tmp_path / file).write_text(text)
    done = verify("show", tmp_path / file, "--mlir-opt", tool("mlir-opt-22"), "-j1")
    assert done.returncode == 0, done.stdout
    assert expected in done.stdout


def test_show_gives_the_fault_of_a_wrong_rule_and_the_error_of_a_missing_file(tmp_path):
    file = write_rules(tmp_path / "rules.py", '@fold("arith.addi")\ndef r(op):\n    return op.lhs')
    for options in ((), ("--smt2",)):
        done = verify("show", file, *options)
        assert (done.returncode, "miscompile in arith.r" in done.stdout) == (1, True)
    assert verify("show", ROOT / "no-such.py").returncode == 2
