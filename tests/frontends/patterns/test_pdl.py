"""A PDL or PDLL pattern means what MLIR's interpreter would do."""

import pytest
from support.patterns import judged_among, judged_patterns, outcome

pytestmark = pytest.mark.compiler

# It needs no ODS, which takes `mlir-pdll` longer to read than all else.
SHAPE_TESTS = """Constraint Shaped(t: Type) [{ return success(isa<ShapedType>(t)); }];
Constraint Careless(t: Type) [{ return success(cast<ShapedType>(t).hasStaticShape()); }];
Constraint Same(t: Type) [{ return success(t == t); }];
"""
PRELUDE = (
    SHAPE_TESTS
    + """#include "mlir/Dialect/Arith/IR/ArithOps.td"
Constraint Typed(t: AnyShaped) [{ return success(t.hasStaticShape()); }];
Constraint Wraps(o: Op<arith.addi>) [{ return failure(o.hasNoSignedWrap()); }];
Constraint Unfinished(t: Type) [{ if (t.isIndex()) return LogicalResult::success(); }];
Constraint absent(t: Type);
Constraint if_zero(a: Attr) -> Attr;
Rewrite Nsw() -> Attr [{
  using namespace mlir::arith;
  return rewriter.getAttr<IntegerOverflowFlagsAttr>(IntegerOverflowFlags::nsw);
}];
"""
)
NATIVES = """
@native("if_zero")
def if_zero(attribute):
    return attribute if is_zero(attribute) else None
"""


def judged_pdll(*bodies):
    return [
        outcome(each)
        for each in judged_patterns("own.pdll", SHAPE_TESTS + "".join(f"Pattern {{ {body} }}\n" for body in bodies))
    ]


def constrained(*calls):
    return f"let t: Type; {' '.join(f'{call}(t);' for call in calls)} replace op<arith.ori>(x: Value<t>, x) with x;"


ADD = "let root = op<arith.addi>(x: Value, y: Value);"
ADD_WITH_NSW = "replace root with op<arith.addi>(x, y) {overflowFlags = Nsw()};"

PATTERNS = {
    "a parameter's class is tested": (constrained("Typed"), "proved"),
    "a constraint from ODS": (constrained("AnyStaticShapeTensor"), "proved"),
    "no native": (constrained("absent"), "unsupported: `absent` has no model"),
    "no return": (constrained("Unfinished"), "crash: a function with a result"),
    "an enum of tosa": (
        "replace op<tosa.maximum>(x: Value, y: Value) with op<tosa.maximum>(y, x);",
        "miscompile",
    ),
    "an operand that the model holds as an attribute": (
        "replace op<tosa.reshape>(x: Value, shape: Value) with x;",
        "miscompile",
    ),
    "variadic operands": (
        "replace op<tensor.extract>(x: Value) with x;",
        "invalid-ir",
    ),
    "a flag is gained": (f"{ADD} Wraps(root); {ADD_WITH_NSW}", "miscompile"),
    "a flag is kept": (f"{ADD} not Wraps(root); {ADD_WITH_NSW}", "proved"),
    "an attribute of another class": (
        f'{ADD} replace root with op<arith.addi>(x, y) {{overflowFlags = attr<"1 : i8">}};',
        "error: the overflowFlags of arith.addi must be of the class",
    ),
    "an inferred type": (
        "replace op<arith.ori>(x: Value, y: Value) with op<arith.ori>(y, x);",
        "invalid-ir: a replacement",
    ),
    "the root's type": ("replace op<arith.extsi>(op<arith.extui>(x: Value)) with op<arith.extui>(x);", "proved"),
    "a range": ("replace op<arith.ori>(all: ValueRange) with op<arith.andi>(all);", "miscompile"),
    "one result of two": (
        "let both = op<arith.mului_extended>(x: Value, y: Value);"
        "replace op<arith.extui>(both.high) with op<arith.extui>(op<arith.muli>(x, y));",
        "miscompile",
    ),
    "a named result that is not the last never matches, as in the real interpreter": (
        "let both = op<arith.mului_extended>(x: Value, y: Value); replace op<arith.extui>(both.low) with x;",
        "vacuous",
    ),
    "an optional attribute must be there": (
        'replace op<arith.shrui>(x: Value<type<"i8">>, y: Value) {isExact = _: Attr} with '
        "op<arith.shrui>(x, y) {isExact};",
        "proved",
    ),
    "a constraint with a result": (
        "let c: Attr; let h = if_zero(c);"
        "replace op<arith.ori>(x: Value, op<arith.constant> {value = c}) with "
        "op<arith.xori>(x, op<arith.constant> {value = h});",
        "proved",
    ),
    "erasing": ("erase op<arith.ori>;", "unsupported: `pdl.erase`"),
    "any op": ("replace op<>(x: Value) with x;", "unsupported: an op that the pattern does not name"),
    "any producer": ("replace op<arith.ori>(op<>(x: Value).0, x) with x;", "unsupported: an op that"),
    "a user": (
        "let a = op<arith.ori>(x: Value, x); let b = op<arith.andi>(x, x); rewrite a with { replace a with x; "
        "replace b with x; };",
        "unsupported: a pattern that searches among the users",
    ),
}


@pytest.mark.parametrize("case", PATTERNS)
def test_a_pdll_pattern(case):
    body, expected = PATTERNS[case]
    every = [f"Pattern {{ {each} }}" for each, _ in PATTERNS.values()]
    assert outcome(judged_among("own.pdll", PRELUDE, every, f"Pattern {{ {body} }}", NATIVES)).startswith(expected)


@pytest.mark.parametrize(
    ("calls", "expected"),
    [(("Shaped", "Careless"), "proved"), (("Careless", "Shaped"), "crash"), (("not Shaped", "Careless"), "crash")],
)
def test_constraints_run_in_their_order(calls, expected):
    assert judged_pdll(constrained(*calls))[0].startswith(expected)


def test_the_matcher_runs_a_constraint_that_more_patterns_share_first():
    outcomes = judged_pdll(constrained("Shaped", "Careless"), constrained("Same", "Careless"))
    assert [each.partition(" needs")[0] for each in outcomes] == ["crash: cast<ShapedType>"] * 2


def test_a_constraint_that_runs_early_gets_a_counterexample_that_reaches_it():
    text = "Pattern { let t: Type; Careless(t); replace op<arith.extsi>(op<arith.extui>(x: Value)) -> (t) with x; }"
    [result] = judged_patterns("own.pdll", SHAPE_TESTS + text)
    assert outcome(result).startswith("crash: cast<ShapedType>")
    assert "arith.extui" in result.counterexample.example.source.lines[0]


def binary(op="arith.addi", constraint="is_zero", operands=2, attributes="", type_="!transfer.integer"):
    """op(x, c) -> x"""
    return f"""pdl.pattern : benefit(1) {{
      %t = pdl.type : {type_}
      %x = pdl.operand : %t
      %bits = pdl.attribute : %t
      pdl.apply_native_constraint "{constraint}"(%bits : !pdl.attribute)
      %constant = pdl.operation "arith.constant" {{"value" = %bits}} -> (%t : !pdl.type)
      %c = pdl.result 0 of %constant
      {attributes and f"%flags = pdl.attribute = {attributes}"}
      %root = pdl.operation "{op}"({"%x, " * (operands - 1)}%c : {", ".join(["!pdl.value"] * operands)})
          {attributes and '{"overflowFlags" = %flags}'} -> (%t : !pdl.type)
      pdl.rewrite %root {{ pdl.replace %root with (%x : !pdl.value) }}
    }} loc("elsewhere.pdll":99:1)
    """


def test_patterns_that_share_a_matcher_each_keep_their_own_tests():
    cases = [
        (binary(), "proved"),
        (binary(constraint="is_one"), "miscompile"),
        (binary("arith.muli", "is_one"), "proved"),
        (binary("arith.andi", "is_minus_one", type_="index"), "proved"),
        (binary("arith.andi", "is_not_zero", type_="i1"), "proved"),
        (binary("arith.andi", "is_not_zero", type_="i8"), "miscompile"),
        (binary(constraint="is_not_zero", attributes="#arith.overflow<nuw, nsw>", type_="i1"), "miscompile"),
        (binary(operands=3), "error: arith.addi has 2 operands, and the pattern asks for 3"),
        (binary("mine.add"), "unsupported: mine.add has no meani"),
        (f"module @nested {{ {binary('arith.ori')} }}", "proved"),
    ]
    results = judged_patterns("own.mlir", "".join(text for text, _ in cases))
    assert [outcome(each)[: len(expected)] for each, (_, expected) in zip(results, cases, strict=True)] == [
        expected for _, expected in cases
    ]
    assert [str(each.location) for each in results[:2]] == ["own.mlir:1", "own.mlir:13"]


def test_an_empty_list_of_result_types_is_not_inferred():
    text = """pdl.pattern : benefit(1) {
      %t = pdl.type : i8
      %x = pdl.operand : %t
      %root = pdl.operation "arith.ori"(%x, %x : !pdl.value, !pdl.value) -> (%t : !pdl.type)
      pdl.rewrite %root {
        %none = pdl.types : []
        %new = pdl.operation "arith.andi"(%x, %x : !pdl.value, !pdl.value) -> (%none : !pdl.range<type>)
        pdl.replace %root with (%x : !pdl.value)
      }
    }"""
    assert outcome(*judged_patterns("own.mlir", text)).startswith("invalid-ir: arith.andi needs a result")


def widening(amount):
    """addi(extui(x), c) -> addi(extui(x), c + the width of x - amount)"""
    return f"""pdl.pattern : benefit(1) {{
      %narrow = pdl.type : !int
      %wide = pdl.type : !int
      pdl.apply_native_constraint "is_greater_integer_type"(%wide, %narrow : !pdl.type, !pdl.type)
      %x = pdl.operand : %narrow
      %extension = pdl.operation "arith.extui"(%x : !pdl.value) -> (%wide : !pdl.type)
      %y = pdl.result 0 of %extension
      %bits = pdl.attribute
      %limit_op = pdl.operation "arith.constant" {{"value" = %bits}} -> (%wide : !pdl.type)
      %limit = pdl.result 0 of %limit_op
      %root = pdl.operation "arith.addi"(%y, %limit : !pdl.value, !pdl.value) -> (%wide : !pdl.type)
      pdl.rewrite %root {{
        %width = pdl.apply_native_rewrite "get_width"(%narrow, %wide : !pdl.type, !pdl.type) : !pdl.attribute
        %zero = pdl.apply_native_rewrite "get_zero_attr"(%wide : !pdl.type) : !pdl.attribute
        %more = pdl.apply_native_rewrite "addi"(%bits, %width : !pdl.attribute, !pdl.attribute) : !pdl.attribute
        %same = pdl.apply_native_rewrite "subi"(%more, {amount} : !pdl.attribute, !pdl.attribute) : !pdl.attribute
        %c_op = pdl.operation "arith.constant" {{"value" = %same}} -> (%wide : !pdl.type)
        %c = pdl.result 0 of %c_op
        %new = pdl.operation "arith.addi"(%y, %c : !pdl.value, !pdl.value) -> (%wide : !pdl.type)
        pdl.replace %root with %new
      }}
    }}"""


def inverting(operands):
    return f"""pdl.pattern : benefit(1) {{
      %i1 = pdl.type : i1
      %x = pdl.operand
      %y = pdl.operand
      %predicate = pdl.attribute
      pdl.apply_native_constraint "is_arith_cmpi_predicate"(%predicate : !pdl.attribute)
      %test_op = pdl.operation "arith.cmpi"(%x, %y : !pdl.value, !pdl.value)
          {{"predicate" = %predicate}} -> (%i1 : !pdl.type)
      %test = pdl.result 0 of %test_op
      %one = pdl.attribute = true
      %true_op = pdl.operation "arith.constant" {{"value" = %one}} -> (%i1 : !pdl.type)
      %true = pdl.result 0 of %true_op
      %root = pdl.operation "arith.xori"(%test, %true : !pdl.value, !pdl.value) -> (%i1 : !pdl.type)
      pdl.rewrite %root {{
        %not = pdl.apply_native_rewrite "invert_arith_cmpi_predicate"(%predicate : !pdl.attribute) : !pdl.attribute
        %new = pdl.operation "arith.cmpi"({operands} : !pdl.value, !pdl.value) {{"predicate" = %not}}
        pdl.replace %root with %new
      }}
    }}"""


PDL_PATTERNS = {
    "each integer type varies on its own": (widening("%width"), "proved"),
    "and so does its width": (widening("%zero"), "miscompile"),
    "a predicate is an integer attribute": (inverting("%x, %y"), "proved"),
    "a predicate of swapped operands": (inverting("%y, %x"), "miscompile"),
}


@pytest.mark.parametrize("case", PDL_PATTERNS)
def test_a_pdl_pattern(case):
    text, expected = PDL_PATTERNS[case]
    every = [each for each, _ in PDL_PATTERNS.values()]
    assert outcome(judged_among("own.mlir", "!int = !transfer.integer\n", every, text)).startswith(expected)
