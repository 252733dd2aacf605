"""What real dialects write in their ODS, each with a rewrite that only a faithful reading gets right."""

import pytest
from support import write_rules
from support.forked import verify_json
from support.pairs import validated
from support.patterns import compiler_22

pytestmark = pytest.mark.compiler

ODS = """
include "mlir/IR/PatternBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/Dialect/Arith/IR/ArithOps.td"
def D : Dialect { let name = "d"; let cppNamespace = "::d"; }
class DOp<string name, dag given, dag made, list<Trait> traits = []> : Op<D, name, traits> {
  let arguments = given;
  let results = made;
}
def Token : TypeDef<D, "Token"> { let mnemonic = "token"; }
def Namesake : TypeDef<D, "Tensor"> { let mnemonic = "tensor"; }
def Flags : I32BitEnumAttr<"IntegerOverflowFlags", "", [
  I32BitEnumAttrCaseNone<"none">, I32BitEnumAttrCaseBit<"a", 0>, I32BitEnumAttrCaseBit<"c", 2>]> {
  let cppNamespace = "::d";
}
defvar Same = AllTypesMatch<["x", "r"]>;
def D_ConstOp : DOp<"const", (ins F64ElementsAttr:$value), (outs F64Tensor:$r), [ConstantLike]>;
def D_HexOp : DOp<"hex", (ins I32:$x, DefaultValuedAttr<I32Attr, "0x10">:$k), (outs I32:$r)>;
def D_ShiftedOp : DOp<"shifted", (ins I32:$x, DefaultValuedAttr<I32Attr, "1 << 4">:$k), (outs I32:$r)>;
def D_HalfOp : DOp<"half", (ins F32:$x, DefaultValuedAttr<F32Attr, "0.1f">:$k), (outs F32:$r)>;
def D_ZipOp : DOp<"zip", (ins Variadic<I8>:$a, Variadic<I8>:$b), (outs I8:$r), [SameVariadicOperandSize]>;
def D_PartsOp : DOp<"parts", (ins Variadic<I32>:$a, Variadic<I32>:$b), (outs I32:$r), [AttrSizedOperandSegments]>;
def D_SplitOp : DOp<"split", (ins I8:$x), (outs Variadic<I8>:$a, Variadic<I16>:$b), [AttrSizedResultSegments]>;
def D_IdsOp : DOp<"ids", (ins Variadic<I8>:$xs), (outs Variadic<I8>:$rs)>;
def D_MulOp : DOp<"mul", (ins I8:$x, Optional<I8>:$by), (outs I8:$r),
  [OptionalTypesMatchWith<"it is alike", "x", "by", "$_self">]>;
def D_FlagOp : DOp<"flag", (ins I32:$x, DefaultValuedAttr<Flags, "{}">:$f), (outs I32:$r)>;
def D_WireOp : DOp<"wire", (ins Type<CPred<"::d::isWire($_self)">>:$x), (outs AnyType:$r), [Same]>;
def D_TestOp : DOp<"test", (ins AnyTypeOf<[I8, I32]>:$x), (outs AnyType:$r),
  [TypesMatchWith<"it gives a bit", "x", "r", "::mlir::IntegerType::get($_self.getContext(), 1)">]>;
def D_AnyOp : DOp<"any", (ins AnyTypeOf<[TensorOf<[I8, Complex<F32>]>, Token, AnyTuple]>:$x),
  (outs AnyType:$r), [Same]>;
def D_SizesOp : DOp<"sizes", (ins I32:$self, Variadic<Index>:$sizes, DenseI64ArrayAttr:$static_sizes), (outs I32:$r)>;
"""
MEANINGS = """
@native("d::isWire")
def is_wire(type_):
    return type_.is_signless_integer & (type_.element_type != I1)

class Same(CustomOp):
    def meaning(self, rewriter, x, *others):
        return x

class Adding(CustomOp):
    def meaning(self, rewriter, x):
        return rewriter.create("arith.addi", x, rewriter.constant(integer_attr(self.type, self.k)))

class Const(CustomOp): name = "d.const"
class Hex(Adding): name = "d.hex"
class Shifted(Adding): name = "d.shifted"
class Wire(Same): name = "d.wire"
class Any(Same): name = "d.any"
class Sizes(Same): name = "d.sizes"

class Half(CustomOp):
    name = "d.half"
    def meaning(self, rewriter, x):
        return rewriter.constant(self.k)

class Zip(CustomOp):
    name = "d.zip"
    def meaning(self, rewriter, a, b):
        return rewriter.constant(integer_attr(self.type, len(a) - len(b)))

class Parts(Zip): name = "d.parts"

class Ids(CustomOp):
    name = "d.ids"
    def verify(self):
        self.expect(len(self.xs) == len(self.results), "needs a result for each operand")
    def meaning(self, rewriter, xs):
        return xs

class Mul(CustomOp):
    name = "d.mul"
    def meaning(self, rewriter, x, by):
        return x if by is None else rewriter.create("arith.muli", x, by)

class Flag(CustomOp):
    name = "d.flag"
    def meaning(self, rewriter, x):
        return rewriter.create("arith.addi", x, x) if self.f.has("c") else x

class Test(CustomOp):
    name = "d.test"
    def meaning(self, rewriter, x):
        return rewriter.create("arith.cmpi", Predicate.eq, x, x)
"""
OPTIONS = ("--ops", "d.td", "--ops", "d.py")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "d.td").write_text(ODS)
    write_rules(tmp_path / "d.py", MEANINGS)
    return tmp_path


def assert_judged(folder, file, verdict, words):
    [result] = verify_json("check", file, *OPTIONS, "--mlir-opt", compiler_22(), cwd=folder)[1]
    said = f"{result['reason']} {result['scope']}"
    assert (result["verdict"], words in said) == (verdict, True), said


@pytest.mark.parametrize(
    ("root", "body", "verdict", "words"),
    [
        ("d.const", 'rewriter.create("arith.constant", op.value)', "refuted", "must have the type of the result"),
        ("d.const", "rewriter.constant(op.value) if op.value.type == op.type else None", "proved", ""),
        ("arith.negf", 'op if op.input.defining_op("d.const") and False else None', "vacuous", "result's type"),
        ("d.hex", 'rewriter.create("d.hex", op.x) if op.k == 16 else None', "proved", ""),
        ("d.hex", 'rewriter.create("d.hex", op.x) if op.k == 0 else None', "refuted", "must equal"),
        ("d.shifted", "op.x if op.k == 0 else None", "proved", ""),
        ("d.shifted", 'rewriter.create("d.shifted", op.x)', "error", "missing a required argument: 'k'"),
        ("d.zip", "rewriter.constant(zero_attr(op.type))", "proved", ""),
        ("d.zip", 'rewriter.create("d.zip", op.a[0], []) if len(op.a) else None', "refuted", "equally many"),
        ("d.flag", 'op.x if not op.f.has("c") else None', "proved", ""),
        ("d.flag", 'rewriter.create("d.flag", op.x, 2) if op.f == 0 else None', "refuted", "can hold"),
        ("d.flag", 'rewriter.create("d.flag", op.x) if not op.f.has("c") else None', "proved", ""),
        ("d.flag", 'rewriter.create("d.flag", op.x)', "refuted", "must equal"),
        ("d.wire", "op.x if op.type.width == 1 else None", "vacuous", "never holds"),
        ("d.wire", "op.x", "proved", ""),
        ("d.test", "rewriter.constant(one_attr(I1))", "proved", ""),
        ("d.any", "op.x if op.type.element_type.is_complex else None", "proved", "none of a dialect's own"),
        ("d.sizes", "op.self_ if len(op.static_sizes) == 1 and len(op.sizes) == 2 else None", "proved", ""),
    ],
)
def test_a_rule_in_python(root, body, verdict, words, folder):
    write_rules(folder / "rules.py", f'@pattern("{root}")\ndef rule(op, rewriter):\n    return {body}\n')
    assert_judged(folder, "rules.py", verdict, words)


PRESENT = 'Constraint<CPred<"$0 != nullptr">>'


@pytest.mark.parametrize(
    ("pattern", "verdict", "words"),
    [
        (f"(D_MulOp $x, $by), (D_MulOp $by, $x), [({PRESENT} $by)]", "proved", ""),
        ("(D_MulOp $x, $by), (D_MulOp $x, $by)", "refuted", "must not be null"),
        ('(D_MulOp $x, $by), (D_MulOp (D_MulOp $x, $by), (Arith_ConstantOp ConstantAttr<I8Attr, "1">))', "proved", ""),
        ("(D_MulOp $x, (variadic $by)), (replaceWithValue $x)", "error", "can only be matched by a name"),
    ],
)
def test_in_drr_an_optional_operand_is_a_value_that_may_be_null(pattern, verdict, words, folder):
    (folder / "folds.td").write_text(f'include "d.td"\ndef : Pat<{pattern}>;\n')
    assert_judged(folder, "folds.td", verdict, words)


def test_pdl_may_build_an_op_without_results(folder):
    (folder / "folds.pdll").write_text(
        "Pattern { let r = op<d.ids>(x: ValueRange) -> (t: TypeRange); replace r with op<d.ids>(x) -> (t); }"
    )
    assert_judged(folder, "folds.pdll", "proved", "")


@pytest.mark.parametrize(
    ("text", "verdict", "words"),
    [
        ('class Split(CustomOp):\n    name = "d.split"\n', "unsupported", "lists of results"),
        (
            'class Typo(CustomOp):\n    name = "d.typo"\n    x = operand()\n    twice = unit_attribute()\n'
            '    def verify(self): self.expect(self.x.type == self.type, "needs one type")\n'
            "    def meaning(self, rewriter, x): return x if self.twise else x\n"
            '@fold("d.typo")\ndef rule(op): return op.x\n',
            "error",
            "did you mean `twice`?",
        ),
    ],
)
def test_an_op_that_cannot_be_used_says_why(text, verdict, words, folder):
    write_rules(folder / "rules.py", text)
    assert_judged(folder, "rules.py", verdict, words)


def test_a_function_is_not_proved_by_misreading_an_attribute(folder):
    def function(name, attributes="", type_="i32"):
        op = f'"d.{name}"(%x) {{{attributes}}} : ({type_}) -> {type_}'
        return f"func.func @f(%x: {type_}) -> {type_} {{\n%0 = {op}\nreturn %0 : {type_}\n}}\n"

    sixteen = function("hex", "k = 16 : i32")
    cases = [
        (sixteen, function("hex"), "proved"),
        (function("hex", "k = 0 : i32"), function("hex"), "refuted"),
        (function("half", "k = 0.1 : f32", "f32"), function("half", type_="f32"), "proved"),
        (sixteen, function("shifted"), "unsupported"),
        (sixteen, function("hex", "k = 16 : i64"), "unsupported"),
        (sixteen, function("hex", "k = 16.5 : f32"), "unsupported"),
        (function("flag", "f = 0 : i32"), function("flag", "f = 2 : i32"), "error"),
        (function("parts", "operandSegmentSizes = array<i32: 1, 0>"), function("parts"), "error"),
    ]
    results = validated(folder, [case[:2] for case in cases], *OPTIONS)
    assert [each["verdict"] for each in results] == [case[2] for case in cases], [each["reason"] for each in results]
