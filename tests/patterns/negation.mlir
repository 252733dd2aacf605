// subi(subi(x, y), x) -> subi(0, y), with ever more of the constraints that it needs.

pdl.pattern @Bare : benefit(1) {
  %type = pdl.type
  %y_type = pdl.type
  %x = pdl.operand
  %y = pdl.operand : %y_type
  %inner = pdl.operation "arith.subi"(%x, %y : !pdl.value, !pdl.value) -> (%type : !pdl.type)
  %difference = pdl.result 0 of %inner
  %root = pdl.operation "arith.subi"(%difference, %x : !pdl.value, !pdl.value) -> (%type : !pdl.type)
  pdl.rewrite %root {
    %bits = pdl.apply_native_rewrite "get_zero_attr"(%y_type : !pdl.type) : !pdl.attribute
    %constant = pdl.operation "arith.constant" {"value" = %bits}
    %zero = pdl.result 0 of %constant
    %new = pdl.operation "arith.subi"(%zero, %y : !pdl.value, !pdl.value)
    pdl.replace %root with %new
  }
}

pdl.pattern @OnlyStatic : benefit(1) {
  %type = pdl.type
  %y_type = pdl.type
  %x = pdl.operand
  %y = pdl.operand : %y_type
  pdl.apply_native_constraint "is_static"(%y_type : !pdl.type)
  %inner = pdl.operation "arith.subi"(%x, %y : !pdl.value, !pdl.value) -> (%type : !pdl.type)
  %difference = pdl.result 0 of %inner
  %root = pdl.operation "arith.subi"(%difference, %x : !pdl.value, !pdl.value) -> (%type : !pdl.type)
  pdl.rewrite %root {
    %bits = pdl.apply_native_rewrite "get_zero_attr"(%y_type : !pdl.type) : !pdl.attribute
    %constant = pdl.operation "arith.constant" {"value" = %bits}
    %zero = pdl.result 0 of %constant
    %new = pdl.operation "arith.subi"(%zero, %y : !pdl.value, !pdl.value)
    pdl.replace %root with %new
  }
}

pdl.pattern @Guarded : benefit(1) {
  %y_type = pdl.type
  %x = pdl.operand
  %y = pdl.operand : %y_type
  pdl.apply_native_constraint "is_static"(%y_type : !pdl.type)
  %inner = pdl.operation "arith.subi"(%x, %y : !pdl.value, !pdl.value) -> (%y_type : !pdl.type)
  %difference = pdl.result 0 of %inner
  %root = pdl.operation "arith.subi"(%difference, %x : !pdl.value, !pdl.value) -> (%y_type : !pdl.type)
  pdl.rewrite %root {
    %bits = pdl.apply_native_rewrite "get_zero_attr"(%y_type : !pdl.type) : !pdl.attribute
    %constant = pdl.operation "arith.constant" {"value" = %bits}
    %zero = pdl.result 0 of %constant
    %new = pdl.operation "arith.subi"(%zero, %y : !pdl.value, !pdl.value)
    pdl.replace %root with %new
  }
}
