"""The parts of the model that no call in a table can compare. Each has its reason."""

import re

_BY_REASON = {
    "it declares a rule, a guard, a native or an op": """
        fold pattern verifier guard native ONE_REWRITE attribute operand unit_attribute Operation.build""",
    "it names releases": "ALL_RELEASES MAIN UP_TO_22 release_in since up_to",
    "it only says what a pattern returns": "Rewriter.replace",
    "its answer is an unknown of the proof, since it depends on the IR around the match and on no argument": """
        only_user always_runs Value.dominates Mixed.dominates .begin(Users)
        .getResult(Producer, Integer) .getParentOp(Operation)""",
    "it is asked of an op that is not named, and each op of a call is": """
        .getAttr(Producer, str) .hasAttr(Producer, str) .getDiscardableAttrDictionary(Producer)
        .getAttrOfType<>(tuple, Producer, str) .hasAttrOfType<>(tuple, Producer, str)""",
    "it makes an unknown input": """
        Attribute.unknown Type.unknown Type.unknown_element""",
    "it says when an input is odd": "Attribute.oddities Type.oddities",
    "it joins two symbolic values, so that a path need not fork": """
        APFloat.merge APInt.merge AffineExpr.merge AffineMap.merge Attribute.merge FastMathFlags.merge Int64.merge
        Mixed.merge OverflowFlags.merge SmallVector.merge Type.merge Value.merge Value.coincides""",
    "it prints MLIR text": """
        FastMathFlags.suffix OverflowFlags.suffix""",
    "it belongs to what an op means at run time": """
        AffineExpr.evaluate AffineExpr.evaluate_if_not_dim OperandRange.lane
        OverflowFlags.broken_by arith.Elementwise.operands arith.FloatOp.flags
        complex.ComplexOp.flags complex.ComplexOp.operands scf.RegionOp.result_types vector.Access.start
        vector._Indexed.start tosa.TosaOp.operands tosa.ConcatOp.operands
        Array.__getitem__ Array.numbers Array.reshaped Array.shape converted undefined_if unspecified_if""",
    "it makes the model's own representation": """
        APFloat.of APInt.of Attribute.listed Attribute.uniform SmallVector.generated SmallVector.prefix
        Type.of_element AffineExpr.combined AffineExpr.of_constant AffineExpr.of_dim Mixed.remapped
        OperandRange.remapped""",
    "it reads the model's own representation": """
        APFloat.bits Attribute.first Attribute.has_form Attribute.holds_one_element Attribute.holds_one_float
        Attribute.holds_one_integer Attribute.is_beyond_arith Attribute.is_foreign Attribute.must_be_printable
        Bool.is_possible Mixed.constant_or_junk Mixed.is_foreign
        OperandRange.at OperandRange.uses SmallVector.at SmallVector.entries SmallVector.length SmallVector.slots
        Type.admits_its_element Type.every_axis Type.has_scalable_axis Type.is_one_element Value.attribute
        Value.is_same Value.resolved AffineExpr.is_known AffineExpr.parts AffineMap.is_known Block.captures
        Mixed.uses Type.is_in Type.is_known Value.note_interface_query
        Value.has_defining_op Value.is_defined_by AffineExpr.fits AffineExpr.is_compound AffineExpr.is_symbol
        AffineExpr.uses SmallVector.is_shape Type.has_identity_layout Type.has_same_layout Type.layout
        Type.possible_layout""",
    "it serves the verifier of a user's op, and the examples compare those with their compilers": """
        constant_numbers real_type""",
    "it is a step that other functions of the model share": """
        linalg.Structured.num_loops APInt.require_bits Block.inserting_at_start Block.editable_ops
        Type.restrict_nesting Type.restrict_to_no_whole_vector""",
    "it edits the IR around a match, so it shows only in what a whole pattern leaves behind": """
        .replaceOp(Rewriter, Operation, object) .replaceOpWithNewOp<>(tuple, Rewriter, Operation, ...)
        .replaceAllUsesWith(Rewriter, object, object) .replaceAllOpUsesWith(Rewriter, object, object)
        .replaceAllUsesExcept(Rewriter, Value, Value, Operation) .replaceAllUsesWith(Value, Value)
        .eraseOp(Rewriter, Operation) .modifyOpInPlace(Rewriter, Operation, Function)
        .startOpModification(Rewriter, Operation) .finalizeOpModification(Rewriter, Operation)
        .setInsertionPoint(Rewriter, Operation) .setInsertionPointAfter(Rewriter, Operation)
        .setInsertionPointToStart(Rewriter, Body) InsertionGuard::InsertionGuard(Rewriter) .setType(Value, Type)
        .setDiscardableAttrs(Operation, NoAttributes)
        .assign(Group, Range) .assign(Group, Value) .clear(Group)""",
    "it fills or changes a region, which is no part of a result": """
        .cloneInto(Region, Region, ...) .takeBody(Region, Region, ...) .begin(Region) .end(Region) .get(Region)
        .cloneRegionBefore(Rewriter, Region, Region, object) .inlineRegionBefore(Rewriter, Region, Region, object)
        .createBlock(Rewriter, Region, object, object, object) .eraseArgument(Body, Integer)""",
    "it needs the ODS or the builder of an op, and so a source tree": """
        .addAttribute(OperationState, object, object) .addAttributes(OperationState, object)
        .addOperands(OperationState, object) .addTypes(OperationState, object) .addRegion(OperationState)
        Op::getOperandSegmentSizeAttr<>(tuple) tosa::shapeType::get(Opaque, Integer)
        Op::build<>(tuple, Rewriter, OperationState, ...) .getValue(Terminator) .getValues(Terminator)""",
    "an op of one result takes the overload for a value, and on any other this has no model": """
        .getResult(Operation) .getType(Operation) .getUsers(Operation) .hasOneUse(Operation)""",
    "it is a member of the pattern, and a call has none": "getContext()",
    "it makes text that is only printed": "LDBG() to_string(object)",
    "a call compares it, but it never gives a result": "llvm_unreachable(object) report_fatal_error(object)",
    "only the verifiers of memref's ops call it, and those are compared with the compiler's": """
        Type.strided_layout memref.SubViewOp.dropped_axes""",
    "it serves Python's own protocols": "SmallVector.__copy__ SmallVector.python_parts Array.python_parts",
    "it stands for a Python function of xdsl-smt": """
        native:addi native:andi native:muli native:ori native:subi native:xori native:get_width native:get_zero_attr
        native:invert_arith_cmpi_predicate native:merge_overflow native:is_arith_cmpi_predicate native:is_attr_equal
        native:is_attr_not_equal native:is_greater_integer_type native:is_minus_one native:is_not_zero native:is_one
        native:is_zero""",
}

_STATEMENTS = {
    "classes.py: return FALSE": "a class of some dialect needs a source tree",
    "classes.py: return _is_of_dialect_class(wanted, subject), None": "it needs a source tree",
    "classes.py: return boolean(implements(type(op), definition)), op": "it needs a source tree",
    "operators.py: return a.element.family == b.element.family": "the addresses that C++ compares have no model",
    'operators.py: return call(f"operator{sign}", [a, b])': "no operator of affine expressions has a model",
    'classes.py: return boolean(wanted.name == f"{subject.body.dialect}::YieldOp"), subject': "it needs a source tree",
    "classes.py: return _is_user_of_class(subject, wanted), subject": "its answer is an unknown of the proof",
}

_NAME = re.compile(r"[^\s(]+(?:\(.*?\))?")

EXEMPT = {name: reason for reason, names in _BY_REASON.items() for name in _NAME.findall(names)} | _STATEMENTS

NO_CONSTRUCTS = (
    "merge",
    "literal",
    "named_limit",
    "handle_class",
    "attribute_class",
    "_subclass",
    "_is_user_of_class",
    "_wrapper",
)
"""Functions whose `return` statements cannot be traced: only a symbolic argument gets there, or the answer is kept."""
