"""Everything that a rule may import. `docs/api.md` describes it."""

from verify.dialects.arith.comparison import Predicate
from verify.dialects.arith.constant import constant_index
from verify.dialects.arith.flags import OverflowFlags
from verify.dialects.arith.float_compare import CmpFPredicate
from verify.dialects.arith.float_flags import FastMathFlags
from verify.ir.affine import AffineMap, identity_map, projection_map
from verify.ir.apfloat import (
    APFloat,
    float_attr,
    float_constant,
    integer_limits,
    is_representable_by,
    max_exponent,
    precision,
    scalar_attr,
    scalar_bits,
    unreachable,
)
from verify.ir.apint import APInt, ap_int, compare
from verify.ir.attributes import Attribute, bool_attr, integer_attr, one_attr, poison_attr, zero_attr
from verify.ir.folders import elements, first_poison, fold_constants
from verify.ir.int64 import DYNAMIC, Int64, divide_ceil, is_dynamic, is_static, when
from verify.ir.matchers import constant_int, is_all_ones, is_one, is_zero, scalar_int
from verify.ir.releases import ALL_RELEASES, MAIN, UP_TO_22, release_in, since, up_to
from verify.ir.small_vector import SmallVector, invert_permutation, is_permutation, seq
from verify.ir.types import (
    I1,
    INDEX,
    FloatType,
    IntegerType,
    RankedTensorType,
    ShapedType,
    TensorType,
    Type,
    VectorType,
    cast,
    dyn_cast,
    integer_type,
    isa,
    ranked_tensor_type,
)
from verify.ir.values import Mixed, Value, mixed
from verify.rewrite.guards import guard
from verify.rewrite.rewriter import Rewriter
from verify.rewrite.rule import fold, pattern, verifier
from verify.smt.softfloat import Rounding
from verify.smt.values import Bool, all_of, any_of

__all__ = [
    "ALL_RELEASES",
    "DYNAMIC",
    "I1",
    "INDEX",
    "MAIN",
    "UP_TO_22",
    "APFloat",
    "APInt",
    "AffineMap",
    "Attribute",
    "Bool",
    "CmpFPredicate",
    "FastMathFlags",
    "FloatType",
    "Int64",
    "IntegerType",
    "Mixed",
    "OverflowFlags",
    "Predicate",
    "RankedTensorType",
    "Rewriter",
    "Rounding",
    "ShapedType",
    "SmallVector",
    "TensorType",
    "Type",
    "Value",
    "VectorType",
    "all_of",
    "any_of",
    "ap_int",
    "bool_attr",
    "cast",
    "compare",
    "constant_index",
    "constant_int",
    "divide_ceil",
    "dyn_cast",
    "elements",
    "first_poison",
    "float_attr",
    "float_constant",
    "fold",
    "fold_constants",
    "guard",
    "identity_map",
    "integer_attr",
    "integer_limits",
    "integer_type",
    "invert_permutation",
    "is_all_ones",
    "is_dynamic",
    "is_one",
    "is_permutation",
    "is_representable_by",
    "is_static",
    "is_zero",
    "isa",
    "max_exponent",
    "mixed",
    "one_attr",
    "pattern",
    "poison_attr",
    "precision",
    "projection_map",
    "ranked_tensor_type",
    "release_in",
    "scalar_attr",
    "scalar_bits",
    "scalar_int",
    "seq",
    "since",
    "unreachable",
    "up_to",
    "verifier",
    "when",
    "zero_attr",
]
