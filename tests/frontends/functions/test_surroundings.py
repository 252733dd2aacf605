"""A difference in a large tensor is shown with the elements around it."""

import pytest
from support.pairs import validated

pytestmark = pytest.mark.compiler


def numbered(shape, at=None, use="return %t : !t", result="!t"):
    """Each element is its last coordinate, but for a 99 `at` one place."""
    arguments = ", ".join(f"%i{axis}: index" for axis in range(len(shape)))
    indices = "".join(f"%c{axis} = arith.constant {index} : index\n" for axis, index in enumerate(at or ()))
    change = f"%t = tensor.insert %odd into %g[{', '.join(f'%c{axis}' for axis in range(len(shape)))}] : !t"
    return f"""!t = tensor<{"x".join(map(str, shape))}xindex>
func.func private @use(!t)
func.func @f() -> ({result}) {{
  %odd = arith.constant 99 : index
  {"%g" if at else "%t"} = tensor.generate {{
  ^bb0({arguments}):
    tensor.yield %i{len(shape) - 1} : index
  }} : !t
  {indices}{change if at else ""}
  {use}
}}
"""


def test_the_elements_around_a_difference(tmp_path):
    passed = {"use": "call @use(%t) : (!t) -> ()\nreturn", "result": ""}
    cases = [((100,), (50,), {}), ((90,), (89,), {}), ((9, 1, 40), (0, 0, 7), {}), ((30,), (0,), passed)]
    pairs = [(numbered(shape, **more), numbered(shape, at, **more)) for shape, at, more in cases]
    row = "[5, 6, 7, 8, 9]"
    assert [result["execution"] for result in validated(tmp_path, pairs)] == [
        [
            "the source gives a tensor of shape 100 with [47, 48, 49, 50, 51, 52, 53] at [47..53]",
            "the target gives a tensor of shape 100 with [47, 48, 49, 99, 51, 52, 53] at [47..53]",
        ],
        [
            "the source gives a tensor of shape 90 with [83, 84, 85, 86, 87, 88, 89] at [83..89]",
            "the target gives a tensor of shape 90 with [83, 84, 85, 86, 87, 88, 99] at [83..89]",
        ],
        [
            f"the source gives a tensor of shape 9x1x40 with [{row}, {row}, {row}] at [0..2, 0, 5..9]",
            f"the target gives a tensor of shape 9x1x40 with [[5, 6, 99, 8, 9], {row}, {row}] at [0..2, 0, 5..9]",
        ],
        [
            "the source calls @use(a tensor of shape 30 with [0, 1, 2, 3, 4, 5, 6] at [0..6]), then returns",
            "the target calls @use(a tensor of shape 30 with [99, 1, 2, 3, 4, 5, 6] at [0..6]), then returns",
        ],
    ]


def test_costly_elements_get_a_smaller_window(tmp_path):
    def product(operands):
        return f"""!t = tensor<512x512xi32>
func.func @f(%a: !t, %b: !t, %c: !t) -> !t {{
  %0 = linalg.matmul ins({operands} : !t, !t) outs(%c : !t) -> !t
  return %0 : !t
}}
"""

    [result] = validated(tmp_path, [(product("%a, %b"), product("%a, %a"))])
    *_, source, target = result["execution"]
    assert source.endswith("at [0, 0..2]")
    assert source.replace("source", "target") != target
