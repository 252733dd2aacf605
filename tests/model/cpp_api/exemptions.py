"""The names in the model that stand for no C++ function, and so have no call in a table. Each has its reason."""

_BY_REASON = {
    "it declares a rule, a guard, a native or an op": """
        fold pattern verifier guard native ONE_REWRITE attribute operand unit_attribute Operation.build""",
    "it names releases": "ALL_RELEASES MAIN UP_TO_22 release_in since up_to",
    "it only says what a pattern returns": "Rewriter.replace",
    "its answer is an unknown of the proof, since it depends on the IR around the match and on no argument": """
        only_user always_runs Value.dominates Mixed.dominates""",
    "it makes an unknown input": """
        AffineMap.unknown Attribute.unknown FastMathFlags.unknown OverflowFlags.unknown Type.unknown
        Type.unknown_element""",
    "it joins two symbolic values, so that a path need not fork": """
        APFloat.merge APInt.merge AffineExpr.merge AffineMap.merge Attribute.merge FastMathFlags.merge Int64.merge
        Mixed.merge OverflowFlags.merge SmallVector.merge Type.merge Value.merge Value.coincides""",
    "it reads or prints MLIR text": """
        FastMathFlags.properties FastMathFlags.read FastMathFlags.suffix OverflowFlags.properties OverflowFlags.read
        OverflowFlags.suffix""",
    "it belongs to what an op means at run time": """
        AffineExpr.evaluate AffineExpr.evaluate_if_not_dim FastMathFlags.relaxes_more_than OperandRange.lane
        OverflowFlags.broken_by tensor._Sized.shape arith.Elementwise.operands arith.FloatOp.flags
        tosa.TosaOp.operands
        tosa.Elementwise.inputs tosa.MulOp.inputs tosa.NegateOp.inputs""",
    "it makes the model's own representation": """
        APFloat.of APInt.of Attribute.listed Attribute.uniform SmallVector.generated SmallVector.prefix
        Type.of_element""",
    "it reads the model's own representation": """
        APFloat.bits Attribute.first Attribute.has_form Attribute.holds_one_element Attribute.holds_one_float
        Attribute.holds_one_integer Attribute.is_beyond_arith Attribute.is_foreign Attribute.must_be_printable
        Bool.is_possible Mixed.constant_or_junk Mixed.is_foreign
        OperandRange.at OperandRange.uses SmallVector.at SmallVector.entries SmallVector.length SmallVector.slots
        Type.admits_its_element Type.every_axis Type.has_scalable_axis Type.is_one_element Value.attribute
        Value.is_same Value.resolved""",
    "it is a step that other functions of the model share": """
        APInt.require_bits Block.inserting_at_start Type.restrict_nesting Type.restrict_to_no_whole_vector""",
    "it serves Python's own protocols": "SmallVector.__copy__ SmallVector.python_parts",
    "it stands for a Python function of xdsl-smt": """
        native:addi native:andi native:muli native:ori native:subi native:xori native:get_width native:get_zero_attr
        native:invert_arith_cmpi_predicate native:merge_overflow native:is_arith_cmpi_predicate native:is_attr_equal
        native:is_attr_not_equal native:is_greater_integer_type native:is_minus_one native:is_not_zero native:is_one
        native:is_zero""",
}

EXEMPT = {name: reason for reason, names in _BY_REASON.items() for name in names.split()}
