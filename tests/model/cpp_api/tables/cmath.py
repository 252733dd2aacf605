"""`<cmath>`, and the conversions between `APFloat` and the host's numbers."""

from cpp_api.calls import Table, asserted_in
from verify.cpp.api.overloads import is_declared

TABLE = Table("cmath", headers=("cmath",))
over = TABLE.over

APFLOAT_CPP = asserted_in("llvm/lib/Support/APFloat.cpp")
UNARY = """acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 expm1 fabs floor log log10 log1p log2
    round roundeven sin sinh sqrt tan tanh trunc"""
ARGUMENTS = {
    **dict.fromkeys(UNARY.split(), "x"),
    **dict.fromkeys(("atan2", "pow", "copysign"), "x, y"),
    "fma": "x, y, x",
}

for name, arguments in ARGUMENTS.items():
    singles = arguments.replace("x", "float(x)").replace("y", "float(y)")
    forms = [f"{name}({arguments})", f"{name}f({arguments})"]
    forms += [f"std::{name}({each})" for each in (arguments, singles) if is_declared(f"std::{name}")]
    # Which NaN comes back is the host's choice.
    over("double x, double y" if "y" in arguments else "double x")(
        "auto shown = [](APFloat n) { return n.isNaN() ? APFloat::getNaN(n.getSemantics()) : n; };"
        f" return tuple_of({', '.join(f'shown(APFloat({each}))' for each in forms)});"
    )

call = over("APFloat a")
call("tuple_of(a.isNormal(), a.isDenormal(), a.getSizeInBits(a.getSemantics()))")
call("tuple_of(APFloat::getSizeInBits(a.getSemantics()), APFloat::semanticsSizeInBits(a.getSemantics()))")
call("int(APFloat::SemanticsToEnum(a.getSemantics()))")
call(
    "APFloat(a.convertToFloat())",
    needs=APFLOAT_CPP("APFloat::getSizeInBits(a.getSemantics()) <= 32"),
    only="!a.isNaN()",
)
for mode in ("NearestTiesToEven", "NearestTiesToAway", "TowardZero", "TowardPositive", "TowardNegative"):
    call(f"int status = a.roundToIntegral(llvm::RoundingMode::{mode}); return tuple_of(a, status);")
over("APFloat a, APFloat b")("a.copySign(b); return a;")
FORMATS = ("IEEEhalf", "BFloat", "IEEEsingle", "IEEEdouble")
over("bool b")(f"tuple_of({', '.join(f'APFloat::getZero(APFloat::{name}(), b)' for name in FORMATS)})")
