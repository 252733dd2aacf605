"""A DRR pattern means what the C++ that `mlir-tblgen` makes of it would do."""

import subprocess

import pytest
from support import tool
from support.patterns import DRR_PRELUDE, compiler_22, judged_drr, outcome

from verify.toolchain.companions import include_folders

pytestmark = pytest.mark.compiler

ZERO = '(Arith_ConstantOp (Call<"$_builder.getZeroAttr($0.getType())"> $x))'
SAME = '(If<"$0.getType() == $1.getType()"> $x, $y)'


def constant(attribute, value):
    return f'(ConstantLikeMatcher ConstantAttr<{attribute}, "{value}">)'


PATTERNS = {
    "a repeated name": ("Pat<(Arith_OrIOp $x, $x), (replaceWithValue $x)>", "proved"),
    "two names": ("Pat<(Arith_OrIOp $x, $y), (replaceWithValue $x)>", "miscompile"),
    "a constant attribute": (f"Pat<(Arith_OrIOp $x, {constant('I8Attr', 0)}), (replaceWithValue $x)>", "proved"),
    "another constant": (f"Pat<(Arith_OrIOp $x, {constant('I8Attr', 4)}), (replaceWithValue $x)>", "miscompile"),
    "a float constant": (f"Pat<(Arith_AddFOp $x, {constant('F32Attr', '-0.0')}, $_), (replaceWithValue $x)>", "proved"),
    "either, with a fault in the second order": (
        'Pat<(Arith_SubIOp (either $x, (Arith_ConstantOp ConstantAttr<I8Attr, "0">)), $_), (replaceWithValue $x)>',
        "miscompile",
    ),
    "either keeps the first order": (
        "Pat<(Arith_ShLIOp:$r (either $x, $y), $_), (replaceWithValue $x), "
        '[(If<"$0.getDefiningOp()->getOperand(0) != $1"> $r, $x)]>',
        "vacuous",
    ),
    "poison is constant-like": (
        "Pat<(Arith_OrIOp $x, (ConstantLikeMatcher AnyAttr:$c)), "
        '(Arith_OrIOp $x, (Arith_ConstantOp (Call<"cast<TypedAttr>($0)"> $c)))>',
        "crash: cast<TypedAttr>",
    ),
    "poison is no arith.constant": (
        "Pat<(Arith_OrIOp $x, (Arith_ConstantOp $c)), "
        '(Arith_OrIOp $x, (Arith_ConstantOp (Call<"cast<TypedAttr>($0)"> $c)))>',
        "proved",
    ),
    "an op of one type takes its first operand's": (
        "Pat<(Arith_OrIOp $x, $y), (Arith_OrIOp $y, $x)>",
        "invalid-ir: a replacement",
    ),
    "any other takes the root's": ("Pat<(Arith_ExtSIOp (Arith_ExtUIOp $x)), (Arith_ExtUIOp $x)>", "proved"),
    "a constant too": (
        'Pat<(Arith_XOrIOp $x, $x), (Arith_ConstantOp ConstantAttr<I8Attr, "0">)>',
        "invalid-ir: arith.constant needs one type",
    ),
    "returnType": (
        'Pat<(Arith_ExtUIOp:$r I8:$x), (Arith_TruncIOp (Arith_ExtUIOp $x, (returnType "$_builder.getI64Type()")), '
        "Wrap<>), [(I32 $r)]>",
        "proved",
    ),
    "a wrong returnType": (
        "Pat<(Arith_ExtUIOp:$r $x), (Arith_TruncIOp (Arith_ExtUIOp $x, (returnType $r), (location $r)), Wrap<>)>",
        "invalid-ir: arith.trunci",
    ),
    "no returnType": (
        "Pat<(Arith_ExtUIOp $x), (Arith_ExtUIOp (Arith_ExtUIOp $x))>",
        "unsupported: nothing gives the result type",
    ),
    "an unused result": (
        "Pattern<(Arith_MulUIExtendedOp:$r $x, $y), [(Arith_MulIOp $x, $y, Wrap<>), (replaceWithValue $x)], "
        "[(HasNoUseOf:$r__1)]>",
        "proved",
    ),
    "the other result unused": (
        "Pattern<(Arith_MulUIExtendedOp:$r $x, $y), [(Arith_MulIOp $x, $y, Wrap<>), (replaceWithValue $x)], "
        "[(HasNoUseOf:$r__0)]>",
        "miscompile",
    ),
    "an auxiliary op": (
        f"Pattern<(Arith_AddIOp $x, $y, $_), [(Arith_AddUIExtendedOp:$both $x, $y), (replaceWithValue $both__0)], "
        f"[{SAME}]>",
        "proved",
    ),
    "one of several results": (
        f"Pat<(Arith_MulIOp $x, $y, $_), (Arith_MulUIExtendedOp:$both__1 $x, $y), [{SAME}]>",
        "miscompile",
    ),
    "a nested op gives any of its results": (
        "Pat<(Arith_OrIOp (Arith_MulUIExtendedOp:$m $x, $y), $z), (Arith_OrIOp $m__0, $z)>",
        "miscompile",
    ),
    "flags that match": ('Pat<(Arith_AddIOp $x, $y, Wrap<"nsw|nuw">), (Arith_AddIOp $x, $y, Wrap<"nsw">)>', "proved"),
    "default flags": ('Pat<(Arith_AddIOp $x, $y, Wrap<>), (Arith_AddIOp $x, $y, Wrap<"nsw">)>', "miscompile"),
    "a unit attribute is kept": ("Pat<(Arith_ShRUIOp I8:$x, $y, $e), (Arith_ShRUIOp $x, $y, $e)>", "proved"),
    "a unit attribute is gained": (
        "Pat<(Arith_ShRUIOp I8:$x, $y, IsNullAttr), (Arith_ShRUIOp $x, $y, ConstUnitAttr)>",
        "miscompile",
    ),
    "an optional attribute may be null": (
        "Pat<(Arith_TruncFOp $x, $mode, $f), (Arith_TruncFOp $x, $mode, $f), "
        '[(If<"$0.getValue() == RoundingMode::upward"> $mode)]>',
        "crash: a null handle",
    ),
    "a case of an enum": (
        "Pat<(Arith_TruncFOp $x, Arith_RUpward, $f), (Arith_TruncFOp $x, Arith_RUpward, $f)>",
        "proved",
    ),
    "a predicate": (
        'Pat<(Arith_CmpIOp ConstantEnumCase<Arith_CmpIPredicateAttr, "ult">, I8:$x, $y), '
        '(Arith_CmpIOp ConstantEnumCase<Arith_CmpIPredicateAttr, "sgt">, $y, $x)>',
        "miscompile",
    ),
    "a confined attribute": (
        "Pat<(Arith_DivUIOp $x, (Arith_ConstantOp ConfinedAttr<I8Attr, [IntPositive, IntMaxValue<1>]>), $_), "
        "(replaceWithValue $x)>",
        "proved",
    ),
    "a null attribute": (
        f"Pat<(Arith_XOrIOp AnyTypeOf<[UnrankedTensorOf<[I8]>]>:$x, $x), (Arith_OrIOp {ZERO}, {ZERO})>",
        "crash: arith.constant",
    ),
    "type constraints": (
        f"Pat<(Arith_XOrIOp AnyTypeOf<[AnyInteger, AnyVectorOfAnyRank, AnyStaticShapeTensor]>:$x, $x), {ZERO}>",
        "proved",
    ),
    "combinators": (
        f"Pat<(Arith_XOrIOp $x, $x), "
        f'{ZERO}, [(Constraint<SubstLeaves<"$_self", "$0.getType()", Neg<And<[IsShapedTypePred, '
        f"Neg<HasStaticShapePred>]>>>> $x)]>",
        "proved",
    ),
    "combinators in a careless order": (
        f"Pat<(Arith_XOrIOp Type<Or<[HasStaticShapePred, Neg<IsShapedTypePred>]>>:$x, $x), {ZERO}>",
        "crash: cast<ShapedType>",
    ),
    "repeats are compared before the constraints": (
        "Pat<(Arith_OrIOp:$r $x, $x), (replaceWithValue $x), "
        '[(If<"1 / ($0.getDefiningOp()->getOperand(1) == $1)"> $r, $x)]>',
        "proved",
    ),
    "C++ that builds an op": (
        'Pat<(Arith_AddIOp $x, $y, $f), (Call<"arith::SubIOp::create($_builder, $_loc, $0...)"> $x, $y, $f)>',
        "miscompile",
    ),
    "a supplemental pattern": (
        "Pat<(Arith_OrIOp $x, $x), (replaceWithValue $x), [], "
        '[(NativeCodeCallVoid<"cast<IntegerType>($0.getType())"> $x)]>',
        "crash: cast<IntegerType>",
    ),
    "a logarithm": (
        "Pat<(Arith_MulIOp $x, (Arith_ConstantOp I8Attr:$c), $_), (Arith_ShLIOp $x, (Arith_ConstantOp "
        '(Call<"$_builder.getI8IntegerAttr(cast<IntegerAttr>($0).getValue().logBase2())"> $c)), Wrap<>)>',
        "miscompile",
    ),
    "C++ that builds a constant": (
        'Pat<(Arith_XOrIOp Index:$x, $x), (Call<"$_builder.create<arith::ConstantIndexOp>($_loc, 0)">)>',
        "proved",
    ),
    "a constant of another width": (
        'Pat<(Arith_XOrIOp I8:$x, $x), (Call<"arith::ConstantIntOp::create($_builder, $_loc, 0, 16)">)>',
        "invalid-ir: a replacement",
    ),
    "C++ that gives too few values": (
        'Pattern<(Arith_OrIOp $x, $x), [(NativeCodeCall<"$0", 2>:$n $x), (replaceWithValue $n__1)]>',
        "error: `$0` must give 2 values",
    ),
    "C++ that is no dag is pasted without brackets": (
        'Pat<(Arith_XOrIOp I8:$x, $x), (Arith_ConstantOp (Call<"$_builder.getI8IntegerAttr($0 * 0)"> Call<"1 + 1">))>',
        "miscompile",
    ),
    "pasted C++ has its own argument": (
        "Pat<(Arith_XOrIOp I8:$x, $x), "
        '(Arith_ConstantOp (Call<"$_builder.getZeroAttr($0)"> Call<"$_self.getType()">:$x))>',
        "proved",
    ),
    "a dag that is written twice": (
        "Pat<(Arith_OrIOp (Arith_XOrIOp $x, $y), (Arith_XOrIOp $x, $y)), (Arith_XOrIOp $x, $y)>",
        "unsupported: mlir-tblgen miscompiles",
    ),
    "a dag without names that is written twice": (
        f"Pat<(Arith_OrIOp (Arith_OrIOp $x, {constant('I8Attr', 0)}), {constant('I8Attr', 0)}), (replaceWithValue $x)>",
        "proved",
    ),
    "a value that two ops take has more than one use": (
        'Pat<(Arith_OrIOp (Arith_XOrIOp $x, $y), $x), (replaceWithValue $y), [(If<"$0.hasOneUse()"> $x)]>',
        "vacuous",
    ),
    "the same, if that shows only later": (
        "Pat<(Arith_OrIOp (Arith_XOrIOp $x, $y), $z), (replaceWithValue $y), "
        '[(If<"$0.hasOneUse() && $0 == $1"> $x, $z)]>',
        "vacuous",
    ),
    "two matched ops that take it may be one": (
        "Pat<(Arith_OrIOp (Arith_XOrIOp I8:$x, $y), (Arith_XOrIOp $x, $z)), (replaceWithValue $y), "
        '[(If<"$0.hasOneUse()"> $x)]>',
        "miscompile",
    ),
    "true of one bit alone": ("Pat<(Arith_AddIOp BoolLike:$x, $y, $flags), (Arith_XOrIOp $x, $y)>", "proved"),
    "the same, but a wide type is let in": (
        "Pat<(Arith_AddIOp AnyTypeOf<[I1, I128]>:$x, $y, $flags), (Arith_XOrIOp $x, $y)>",
        "miscompile",
    ),
    "the same, with one that no search reaches": (
        "Pat<(Arith_AddIOp AnyTypeOf<[I1, I<129>]>:$x, $y, $flags), (Arith_XOrIOp $x, $y)>",
        "unknown",
    ),
    "bits and sums at a few widths": (
        "Pat<(Arith_AddIOp (Arith_AndIOp AnyTypeOf<[I8, Index]>:$x, $y), (Arith_OrIOp $x, $y), $flags), "
        "(Arith_AddIOp $x, $y, $flags)>",
        "proved",
    ),
    "a value for an attribute": ("Pat<(Arith_OrIOp $x, $y), (Arith_ConstantOp $x)>", "error: the value of"),
    "an unset result": ("Pat<(Arith_OrIOp $x, $y), ?>", "error: the resultPatterns of"),
}


@pytest.mark.parametrize("case", PATTERNS)
def test_a_pattern(case):
    text, expected = PATTERNS[case]
    every = [f"def : {each};" for each, _ in PATTERNS.values()]
    assert outcome(judged_drr(f"def : {text};", among=every)).startswith(expected)


OTHER_DIALECTS = {
    "def : Pat<(Index_CmpOp $p, $x, $y), (Index_CmpOp $p, $y, $x)>;": "miscompile",
    "def : Pat<(Index_OrOp $x, (Index_ConstantOp $c)), (replaceWithValue $x)>;": "miscompile",
    "def : Pat<(Tensor_RankOp (Tensor_CastOp $x)), (Tensor_RankOp $x)>;": "proved",
    "def : Pat<(Tensor_SplatOp $x, $sizes), (Tensor_SplatOp $x, $sizes)>;": "proved",
    "def : Pat<(Tensor_CollapseShapeOp $x, $groups), (replaceWithValue $x)>;": "invalid-ir",
    "def : Pat<(Vector_TypeCastOp $x), (replaceWithValue $x)>;": "unsupported: vector.type_cast has no meaning",
}


@pytest.mark.parametrize("text", OTHER_DIALECTS)
def test_other_dialects(text):
    includes = "".join(f'include "mlir/Dialect/{name}/IR/{name}Ops.td"\n' for name in ("Index", "Tensor", "Vector"))
    assert outcome(judged_drr(text, among=OTHER_DIALECTS, includes=includes)).startswith(OTHER_DIALECTS[text])


REJECTED = [
    (
        "Pat<(Arith_AddIOp $x, $y), (replaceWithValue $x)>",
        "takes 3 arguments (lhs, rhs, overflowFlags), and the pattern gives 2",
    ),
    ("Pat<(Arith_OrIOp $x, $y), (Arith_OrIOp $x, $y, $x)>", "arith.ori takes 2 arguments"),
    ("Pat<(Arith_OrIOp $x, $y), (Arith_OrIOp $x, $z)>", "$z is not bound"),
    ("Pat<(Arith_SubIOp (Arith_SubIOp $x, $y, $f), $x, $f), (replaceWithValue $x)>", "$f is bound more than once"),
    ("Pat<(Arith_MulUIExtendedOp $x, $y), (replaceWithValue $x)>", "the root has 2 results"),
    ("Pat<(Arith_OrIOp $x, $y), (Arith_MulUIExtendedOp $x, $y)>", "would replace the root's, and others not"),
    ("Pat<(Arith_ExtUIOp $x), (Arith_ExtUIOp $x, (returnType $x))>", "can have no returnType"),
    ("Pat<(Arith_OrIOp I8Attr:$x, $y), (replaceWithValue $y)>", "not by I8Attr"),
    ("Pat<(Arith_AddIOp $x, $y, $f), (replaceWithValue $x), [(AnyAttr $f)]>", "AnyAttr cannot be in the list"),
    ("Pat<(Arith_OrIOp $x, (ConstantLikeMatcher:$k AnyAttr:$c)), (replaceWithValue $x)>", "binds no name"),
]


@pytest.mark.parametrize(("text", "message"), REJECTED)
def test_what_mlir_tblgen_rejects_is_an_error(text, message):
    result = judged_drr(f"def : {text};", among=[f"def : {each};" for each, _ in REJECTED])
    assert (result.verdict, str(result.location)) == ("error", f"own.td:{5 + REJECTED.index((text, message))}")
    assert message in result.reason
    command = [tool("mlir-tblgen-22"), "-gen-rewriters", "-I", *include_folders(compiler_22())]
    done = subprocess.run(command, input=f"{DRR_PRELUDE}def A : {text};", capture_output=True, text=True, check=False)
    assert "error:" in done.stderr


def test_a_counterexample_spells_out_an_attribute_that_must_be_there():
    test = '(If<"$0 && $0.getValue() == FastMathFlags::none"> $f)'
    result = judged_drr(f"def A : Pat<(Arith_ExtFOp $x, $f), (replaceWithValue $x), [{test}]>;")
    assert "fastmath<none>" in result.counterexample.example.source.lines[0]


def test_a_predicate_that_doubles_at_each_step_is_refused():
    steps = "".join(f"def P{n + 1} : And<[P{n}, P{n}]>;" for n in range(60))
    text = f'def P0 : CPred<"true">; {steps}'
    text += "def A : Pat<(Arith_OrIOp $x, $x), (replaceWithValue $x), [(Constraint<P60> $x)]>;"
    assert outcome(judged_drr(text)).startswith("unsupported: a predicate has at most")
