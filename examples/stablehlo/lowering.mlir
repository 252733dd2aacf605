// What `iree-opt` lowers each op to must refine its meaning here.
// RUN: iree-opt %s --iree-stablehlo-to-iree-input

func.func @add_i1(%a: tensor<?xi1>, %b: tensor<?xi1>) -> tensor<?xi1> {
  %0 = stablehlo.add %a, %b : tensor<?xi1>
  return %0 : tensor<?xi1>
}

func.func @add_i8(%a: tensor<?xi8>, %b: tensor<?xi8>) -> tensor<?xi8> {
  %0 = stablehlo.add %a, %b : tensor<?xi8>
  return %0 : tensor<?xi8>
}

func.func @add_f32(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  %0 = stablehlo.add %a, %b : tensor<?xf32>
  return %0 : tensor<?xf32>
}

func.func @add_complex(%a: tensor<?xcomplex<f32>>, %b: tensor<?xcomplex<f32>>) -> tensor<?xcomplex<f32>> {
  %0 = stablehlo.add %a, %b : tensor<?xcomplex<f32>>
  return %0 : tensor<?xcomplex<f32>>
}

func.func @subtract_i8(%a: tensor<?xi8>, %b: tensor<?xi8>) -> tensor<?xi8> {
  %0 = stablehlo.subtract %a, %b : tensor<?xi8>
  return %0 : tensor<?xi8>
}

func.func @subtract_f32(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  %0 = stablehlo.subtract %a, %b : tensor<?xf32>
  return %0 : tensor<?xf32>
}

func.func @multiply_i1(%a: tensor<?xi1>, %b: tensor<?xi1>) -> tensor<?xi1> {
  %0 = stablehlo.multiply %a, %b : tensor<?xi1>
  return %0 : tensor<?xi1>
}

func.func @multiply_i8(%a: tensor<?xi8>, %b: tensor<?xi8>) -> tensor<?xi8> {
  %0 = stablehlo.multiply %a, %b : tensor<?xi8>
  return %0 : tensor<?xi8>
}

func.func @multiply_f32(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  %0 = stablehlo.multiply %a, %b : tensor<?xf32>
  return %0 : tensor<?xf32>
}

func.func @maximum_i1(%a: tensor<?xi1>, %b: tensor<?xi1>) -> tensor<?xi1> {
  %0 = stablehlo.maximum %a, %b : tensor<?xi1>
  return %0 : tensor<?xi1>
}

func.func @maximum_i8(%a: tensor<?xi8>, %b: tensor<?xi8>) -> tensor<?xi8> {
  %0 = stablehlo.maximum %a, %b : tensor<?xi8>
  return %0 : tensor<?xi8>
}

func.func @maximum_f32(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  %0 = stablehlo.maximum %a, %b : tensor<?xf32>
  return %0 : tensor<?xf32>
}

func.func @maximum_complex(%a: tensor<?xcomplex<f32>>, %b: tensor<?xcomplex<f32>>) -> tensor<?xcomplex<f32>> {
  %0 = stablehlo.maximum %a, %b : tensor<?xcomplex<f32>>
  return %0 : tensor<?xcomplex<f32>>
}

func.func @minimum_i8(%a: tensor<?xi8>, %b: tensor<?xi8>) -> tensor<?xi8> {
  %0 = stablehlo.minimum %a, %b : tensor<?xi8>
  return %0 : tensor<?xi8>
}

func.func @minimum_f32(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  %0 = stablehlo.minimum %a, %b : tensor<?xf32>
  return %0 : tensor<?xf32>
}

func.func @and_i8(%a: tensor<?xi8>, %b: tensor<?xi8>) -> tensor<?xi8> {
  %0 = stablehlo.and %a, %b : tensor<?xi8>
  return %0 : tensor<?xi8>
}

func.func @or_i8(%a: tensor<?xi8>, %b: tensor<?xi8>) -> tensor<?xi8> {
  %0 = stablehlo.or %a, %b : tensor<?xi8>
  return %0 : tensor<?xi8>
}

func.func @xor_i8(%a: tensor<?xi8>, %b: tensor<?xi8>) -> tensor<?xi8> {
  %0 = stablehlo.xor %a, %b : tensor<?xi8>
  return %0 : tensor<?xi8>
}

func.func @not(%a: tensor<?xi8>) -> tensor<?xi8> {
  %0 = stablehlo.not %a : tensor<?xi8>
  return %0 : tensor<?xi8>
}

func.func @compare_lt(%a: tensor<3xi8>, %b: tensor<3xi8>) -> tensor<3xi1> {
  %0 = stablehlo.compare LT, %a, %b, SIGNED : (tensor<3xi8>, tensor<3xi8>) -> tensor<3xi1>
  return %0 : tensor<3xi1>
}

func.func @compare_ge(%a: tensor<3xi1>, %b: tensor<3xi1>) -> tensor<3xi1> {
  %0 = stablehlo.compare GE, %a, %b, UNSIGNED : (tensor<3xi1>, tensor<3xi1>) -> tensor<3xi1>
  return %0 : tensor<3xi1>
}

func.func @compare_ne(%a: tensor<3xf32>, %b: tensor<3xf32>) -> tensor<3xi1> {
  %0 = stablehlo.compare NE, %a, %b, FLOAT : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xi1>
  return %0 : tensor<3xi1>
}

func.func @compare_le(%a: tensor<3xf32>, %b: tensor<3xf32>) -> tensor<3xi1> {
  %0 = stablehlo.compare LE, %a, %b, TOTALORDER : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xi1>
  return %0 : tensor<3xi1>
}

func.func @compare_eq(%a: tensor<3xcomplex<f32>>, %b: tensor<3xcomplex<f32>>) -> tensor<3xi1> {
  %0 = stablehlo.compare EQ, %a, %b, FLOAT : (tensor<3xcomplex<f32>>, tensor<3xcomplex<f32>>) -> tensor<3xi1>
  return %0 : tensor<3xi1>
}

func.func @convert_i8_i32(%a: tensor<3xi8>) -> tensor<3xi32> {
  %0 = stablehlo.convert %a : (tensor<3xi8>) -> tensor<3xi32>
  return %0 : tensor<3xi32>
}

func.func @convert_i1_i8(%a: tensor<3xi1>) -> tensor<3xi8> {
  %0 = stablehlo.convert %a : (tensor<3xi1>) -> tensor<3xi8>
  return %0 : tensor<3xi8>
}

func.func @convert_i8_i1(%a: tensor<3xi8>) -> tensor<3xi1> {
  %0 = stablehlo.convert %a : (tensor<3xi8>) -> tensor<3xi1>
  return %0 : tensor<3xi1>
}

func.func @convert_i32_f32(%a: tensor<3xi32>) -> tensor<3xf32> {
  %0 = stablehlo.convert %a : (tensor<3xi32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

func.func @convert_f32_f16(%a: tensor<3xf32>) -> tensor<3xf16> {
  %0 = stablehlo.convert %a : (tensor<3xf32>) -> tensor<3xf16>
  return %0 : tensor<3xf16>
}

func.func @convert_f32_complex(%a: tensor<3xf32>) -> tensor<3xcomplex<f32>> {
  %0 = stablehlo.convert %a : (tensor<3xf32>) -> tensor<3xcomplex<f32>>
  return %0 : tensor<3xcomplex<f32>>
}

func.func @real(%a: tensor<3xcomplex<f32>>) -> tensor<3xf32> {
  %0 = stablehlo.real %a : (tensor<3xcomplex<f32>>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

func.func @imag(%a: tensor<3xcomplex<f32>>) -> tensor<3xf32> {
  %0 = stablehlo.imag %a : (tensor<3xcomplex<f32>>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

func.func @complex(%a: tensor<3xf32>, %b: tensor<3xf32>) -> tensor<3xcomplex<f32>> {
  %0 = stablehlo.complex %a, %b : tensor<3xcomplex<f32>>
  return %0 : tensor<3xcomplex<f32>>
}

func.func @iota() -> tensor<2x3xf32> {
  %0 = stablehlo.iota dim = 1 : tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}

func.func @select(%p: tensor<i1>, %a: tensor<3xi8>, %b: tensor<3xi8>) -> tensor<3xi8> {
  %0 = stablehlo.select %p, %a, %b : tensor<i1>, tensor<3xi8>
  return %0 : tensor<3xi8>
}

func.func @reverse(%a: tensor<2x3xi8>) -> tensor<2x3xi8> {
  %0 = stablehlo.reverse %a, dims = [1] : tensor<2x3xi8>
  return %0 : tensor<2x3xi8>
}

func.func @transpose(%a: tensor<2x3x4xi8>) -> tensor<4x2x3xi8> {
  %0 = stablehlo.transpose %a, dims = [2, 0, 1] : (tensor<2x3x4xi8>) -> tensor<4x2x3xi8>
  return %0 : tensor<4x2x3xi8>
}

func.func @broadcast(%a: tensor<1x3xi8>) -> tensor<3x2x4xi8> {
  %0 = stablehlo.broadcast_in_dim %a, dims = [2, 0] : (tensor<1x3xi8>) -> tensor<3x2x4xi8>
  return %0 : tensor<3x2x4xi8>
}

func.func @reshape(%a: tensor<2x6xi8>) -> tensor<3x4xi8> {
  %0 = stablehlo.reshape %a : (tensor<2x6xi8>) -> tensor<3x4xi8>
  return %0 : tensor<3x4xi8>
}

func.func @slice(%a: tensor<5x4xi8>) -> tensor<2x2xi8> {
  %0 = stablehlo.slice %a [1:5:2, 2:4] : (tensor<5x4xi8>) -> tensor<2x2xi8>
  return %0 : tensor<2x2xi8>
}

func.func @pad(%a: tensor<3xi8>, %b: tensor<i8>) -> tensor<7xi8> {
  %0 = stablehlo.pad %a, %b, low = [3], high = [-1], interior = [1] : (tensor<3xi8>, tensor<i8>) -> tensor<7xi8>
  return %0 : tensor<7xi8>
}

func.func @update(%a: tensor<5xi8>, %b: tensor<2xi8>, %i: tensor<i32>) -> tensor<5xi8> {
  %0 = stablehlo.dynamic_update_slice %a, %b, %i : (tensor<5xi8>, tensor<2xi8>, tensor<i32>) -> tensor<5xi8>
  return %0 : tensor<5xi8>
}

func.func @dynamic_broadcast(%a: tensor<?xi8>, %s: tensor<2xindex>) -> tensor<?x?xi8> {
  %0 = stablehlo.dynamic_broadcast_in_dim %a, %s, dims = [1] {known_nonexpanding_dimensions = array<i64: 0>}
      : (tensor<?xi8>, tensor<2xindex>) -> tensor<?x?xi8>
  return %0 : tensor<?x?xi8>
}

func.func @dynamic_slice(%a: tensor<?xi8>, %s: tensor<1xindex>, %l: tensor<1xindex>, %t: tensor<1xindex>) -> tensor<?xi8> {
  %0 = stablehlo.real_dynamic_slice %a, %s, %l, %t
      : (tensor<?xi8>, tensor<1xindex>, tensor<1xindex>, tensor<1xindex>) -> tensor<?xi8>
  return %0 : tensor<?xi8>
}
