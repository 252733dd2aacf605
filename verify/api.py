"""Everything that a rule may import. `docs/api.md` describes it."""

from verify.dialects.arith.constant import constant_index
from verify.dialects.arith.flags import OverflowFlags
from verify.ir.affine import AffineMap, identity_map, projection_map
from verify.ir.attributes import Attribute, integer_attr, one_attr, poison_attr, zero_attr
from verify.ir.int64 import DYNAMIC, Int64, divide_ceil, is_dynamic, is_static, when
from verify.ir.matchers import is_all_ones, is_one, is_zero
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
from verify.smt.values import Bool, all_of, any_of

__all__ = [
    "ALL_RELEASES",
    "DYNAMIC",
    "I1",
    "INDEX",
    "MAIN",
    "UP_TO_22",
    "AffineMap",
    "Attribute",
    "Bool",
    "FloatType",
    "Int64",
    "IntegerType",
    "Mixed",
    "OverflowFlags",
    "RankedTensorType",
    "Rewriter",
    "ShapedType",
    "SmallVector",
    "TensorType",
    "Type",
    "Value",
    "VectorType",
    "all_of",
    "any_of",
    "cast",
    "constant_index",
    "divide_ceil",
    "dyn_cast",
    "fold",
    "guard",
    "identity_map",
    "integer_attr",
    "integer_type",
    "invert_permutation",
    "is_all_ones",
    "is_dynamic",
    "is_one",
    "is_permutation",
    "is_static",
    "is_zero",
    "isa",
    "mixed",
    "one_attr",
    "pattern",
    "poison_attr",
    "projection_map",
    "ranked_tensor_type",
    "release_in",
    "seq",
    "since",
    "up_to",
    "verifier",
    "when",
    "zero_attr",
]
