"""linalg's convolutions, pools and softmax, against the generic ops that the compiler makes of them."""

import re

import pytest
from support.examples import SOFTMAX, WINDOWED, functions
from test_read_ops import not_proved, verdicts

pytestmark = pytest.mark.compiler

OPS = [example.name for example in (*WINDOWED, SOFTMAX)]


def of_any_size(example):
    def dynamic(text):
        return re.sub(r"\d+x", "?x", text)

    operands = {name: list(map(dynamic, example.fields[name])) for name in ("inputs", "outputs")}
    return example._replace(result=dynamic(example.result), fields=example.fields | operands)


@pytest.mark.slow
def test_each_is_the_generic_that_the_compiler_makes_of_it(tmp_path):
    results = verdicts(tmp_path, functions(map(of_any_size, WINDOWED)), "--linalg-generalize-named-ops")
    assert (len(results), not_proved(results)) == (len(WINDOWED), [])


def test_softmax_is_what_the_compiler_decomposes_it_to(tmp_path):
    def softmax(type_, axis):
        body = f"%0 = linalg.softmax dimension({axis}) ins(%x : {type_}) outs(%y : {type_}) -> {type_}"
        return f"func.func @f{axis}(%x: {type_}, %y: {type_}) -> {type_} {{\n{body}\nreturn %0 : {type_}\n}}\n"

    script = """module attributes {transform.with_named_sequence} {
      transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
        %0 = transform.structured.match ops{["linalg.softmax"]} in %root : (!transform.any_op) -> !transform.any_op
        %1 = transform.structured.decompose_interface %0 : (!transform.any_op) -> !transform.any_op
        transform.yield
      }
    }
    """
    text = softmax("tensor<2x16x32xf32>", 2) + softmax("tensor<?x?xf16>", 0) + script
    results = [each for each in verdicts(tmp_path, [text], "--transform-interpreter") if each["name"][0] == "f"]
    assert (len(results), not_proved(results)) == (2, [])
