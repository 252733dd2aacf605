"""Everything that a rule may import. `docs/reference/api.md` describes it."""

from verify.base.int64 import (
    DYNAMIC,
    Int64,
    add_overflows,
    divide_ceil,
    is_dynamic,
    is_static,
    mul_overflows,
    when,
    wrapping_int,
)
from verify.base.releases import ALL_RELEASES, MAIN, UP_TO_22, release_in, since, up_to
from verify.base.small_vector import SmallVector, invert_permutation, is_permutation, seq
from verify.cpp.api.natives import native
from verify.definition.broadcasting import statically_broadcastable
from verify.dialects.affine.maps import folded_sum
from verify.dialects.arith.constant import constant_index
from verify.dialects.arrays import Array, undefined_if
from verify.dialects.computations import unspecified_if
from verify.dialects.conversions import converted, real_type
from verify.dialects.custom import CustomOp, attribute, operand, unit_attribute
from verify.dialects.tensor.access import mixed_size, mixed_sizes
from verify.dialects.tensor.body import inline_body
from verify.dialects.tensor.cast import before_cast, cast_to, erasing_cast, preserves_static_information
from verify.dialects.tensor.concat import concat_type
from verify.dialects.tensor.regrouping import reassociation_for_collapse
from verify.dialects.tensor.slice_checks import (
    is_in_bounds_slice,
    rank_reduction_mask,
    slice_end_overflows,
    slice_overflows,
    stays_in_bounds,
)
from verify.frontends.rules.guards import guard
from verify.frontends.rules.rule import ONE_REWRITE, fold, pattern, verifier
from verify.ir.affine import AffineMap, identity_map, projection_map
from verify.ir.attributes import Attribute, has_as_many_elements, poison_attr
from verify.ir.flags import CmpFPredicate, FastMathFlags, OverflowFlags, Predicate
from verify.ir.mixed import Mixed, mixed
from verify.ir.ssa import Value
from verify.ir.types import (
    I1,
    INDEX,
    BaseMemRefType,
    ComplexType,
    FloatType,
    IntegerType,
    MemRefType,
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
from verify.model.apfloat import (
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
from verify.model.apint import APInt, ap_int, compare
from verify.model.attribute_builders import bool_attr, integer_attr, one_attr, zero_attr
from verify.model.dense import (
    constant_numbers,
    dense_attr,
    element_at,
    is_valid_index,
    reshape_attr,
    resize_splat,
    splat_attr,
    splat_value,
)
from verify.model.folders import elements, first_poison, fold_constants
from verify.model.matchers import (
    constant_int,
    destination_style_op,
    is_all_ones,
    is_one,
    is_zero,
    producer_chain,
    scalar_int,
)
from verify.model.rewriter import Rewriter
from verify.smt.terms.softfloat import Rounding
from verify.smt.terms.values import Bool, all_of, any_of
from verify.symbolic.users import always_runs, only_user

__all__ = [
    "ALL_RELEASES",
    "DYNAMIC",
    "I1",
    "INDEX",
    "MAIN",
    "ONE_REWRITE",
    "UP_TO_22",
    "APFloat",
    "APInt",
    "AffineMap",
    "Array",
    "Attribute",
    "BaseMemRefType",
    "Bool",
    "CmpFPredicate",
    "ComplexType",
    "CustomOp",
    "FastMathFlags",
    "FloatType",
    "Int64",
    "IntegerType",
    "MemRefType",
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
    "add_overflows",
    "all_of",
    "always_runs",
    "any_of",
    "ap_int",
    "attribute",
    "before_cast",
    "bool_attr",
    "cast",
    "cast_to",
    "compare",
    "concat_type",
    "constant_index",
    "constant_int",
    "constant_numbers",
    "converted",
    "dense_attr",
    "destination_style_op",
    "divide_ceil",
    "dyn_cast",
    "element_at",
    "elements",
    "erasing_cast",
    "first_poison",
    "float_attr",
    "float_constant",
    "fold",
    "fold_constants",
    "folded_sum",
    "guard",
    "has_as_many_elements",
    "identity_map",
    "inline_body",
    "integer_attr",
    "integer_limits",
    "integer_type",
    "invert_permutation",
    "is_all_ones",
    "is_dynamic",
    "is_in_bounds_slice",
    "is_one",
    "is_permutation",
    "is_representable_by",
    "is_static",
    "is_valid_index",
    "is_zero",
    "isa",
    "max_exponent",
    "mixed",
    "mixed_size",
    "mixed_sizes",
    "mul_overflows",
    "native",
    "one_attr",
    "only_user",
    "operand",
    "pattern",
    "poison_attr",
    "precision",
    "preserves_static_information",
    "producer_chain",
    "projection_map",
    "rank_reduction_mask",
    "ranked_tensor_type",
    "real_type",
    "reassociation_for_collapse",
    "release_in",
    "reshape_attr",
    "resize_splat",
    "scalar_attr",
    "scalar_bits",
    "scalar_int",
    "seq",
    "since",
    "slice_end_overflows",
    "slice_overflows",
    "splat_attr",
    "splat_value",
    "statically_broadcastable",
    "stays_in_bounds",
    "undefined_if",
    "unit_attribute",
    "unreachable",
    "unspecified_if",
    "up_to",
    "verifier",
    "when",
    "wrapping_int",
    "zero_attr",
]
