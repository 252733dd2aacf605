"""What the engine makes of rules that it has never seen."""

import pytest
from support import compiler_for, first, judged, passes_lit

from verify.reproduce.reproducer import lit_test


def rule(body, op="arith.subi", style="pattern"):
    parameters = "op, rewriter" if style == "pattern" else "op"
    lines = "".join(f"    {line}\n" for line in body.strip().split("\n"))
    return f'@{style}("{op}")\ndef sample({parameters}):\n{lines}'


def verdicts(text):
    return {result.without_guard: result.verdict for result in judged(text)}


def test_a_bitwise_identity_holds_for_any_width():
    text = rule(
        "inner = op.lhs.defining_op('arith.xori')\nif inner and inner.rhs == op.rhs:\n    return inner.lhs",
        "arith.xori",
        "fold",
    )
    result = first(text)
    assert (result.verdict, result.scope) == ("proved", {"width": "any", "rank": "any", "size": "any"})


def test_one_bit_is_not_enough_for_bitwise_ops():
    result = first(rule("return op.lhs if is_one(op.rhs) else None", "arith.andi", "fold"))
    assert result.counterexample.execution == ("%x = 2", "the source gives 0", "the target gives 2")


def test_a_gained_flag_is_refuted_by_the_smallest_overflow():
    result = first(rule("return op.updated(overflow_flags=OverflowFlags(nsw=True))", "arith.addi", "fold"))
    assert result.counterexample.example.source.lines == ("%0 = arith.addi %x, %y : i8",)
    assert result.counterexample.execution == ("%x = 2", "%y = 126", "the source gives -128", "the target gives poison")


def test_a_fault_at_one_odd_width_is_found():
    body = "if op.type.is_integer and op.type.width == 37:\n    return op.lhs"
    assert first(rule(body)).counterexample.example.arguments == (("%x", "i37"), ("%y", "i37"))


def test_a_fault_at_one_large_size_is_found():
    body = "if op.type.is_ranked_tensor and op.type.rank == 1 and op.type.shape[0] == 51:\n    return op.lhs"
    assert first(rule(body)).counterexample.example.arguments[0] == ("%x", "tensor<51xi8>")


def test_a_fault_beyond_the_search_is_unknown_and_never_proved():
    body = "if op.type.is_integer and op.type.width == 5000:\n    return op.lhs"
    assert first(rule(body)).verdict == "unknown"


def test_iterating_over_a_shape_prints_the_bound_on_rank():
    body = "if op.type.is_ranked_tensor and len(op.type.shape) >= 0 and is_zero(op.rhs):\n    return op.lhs"
    result = first(rule(body))
    assert (result.verdict, result.scope["rank"]) == ("proved", "0 to 4")


def test_a_target_with_new_undefined_behaviour_is_refuted():
    body = "rewriter.create('arith.divui', op.lhs, op.rhs)\nreturn op.updated()"
    assert "a divisor is zero" in first(rule(body)).reason


def test_a_source_that_is_always_undefined_is_vacuous():
    body = "return op.lhs if op.type.is_scalar & is_zero(op.rhs) else None"
    assert first(rule(body, "arith.divui", "fold")).verdict == "vacuous"


def test_a_tensor_may_have_no_lanes():
    assert first(rule("return op.lhs if is_zero(op.rhs) else None", "arith.divui", "fold")).verdict == "proved"


def test_a_replacement_cannot_use_the_result_that_it_replaces():
    result = first(rule("return rewriter.create('arith.ori', op.result, op.result)"))
    assert (result.counterexample.kind, result.reason) == ("invalid-ir", "a value must be defined before its uses")


def test_using_a_null_handle_is_a_crash():
    result = first(rule("return op.lhs.defining_op('arith.addi').lhs"))
    assert any(fault.kind == "crash" and "null" in fault.reason for fault in result.faults)


def test_a_fault_that_a_release_build_survives_is_latent():
    result = first(rule("if op.type.is_unranked_tensor:\n    op.type.rank\nreturn op.lhs if is_zero(op.rhs) else None"))
    assert (result.counterexample.kind, result.counterexample.latent) == ("crash", True)
    assert "// Latent:" in lit_test(result)


def test_a_crash_cannot_be_hidden_by_catching_it():
    body = "try:\n    zero_attr(op.type)\nexcept BaseException:\n    pass\nreturn op.lhs if is_zero(op.rhs) else None"
    assert first(rule(body)).verdict == "refuted"


def test_distinct_values_may_hold_equal_contents_and_one_value_may_fill_two_operands():
    assert first(rule("return op.lhs if op.lhs == op.rhs else None", "arith.andi", "fold")).verdict == "proved"
    assert first(rule("return op.lhs if op.lhs != op.rhs else None", "arith.andi", "fold")).verdict == "refuted"


def test_reshapes_compose_by_row_major_offset():
    body = """
inner = op.source.defining_op('tensor.expand_shape')
if inner is None or inner.source.type.rank != 1 or op.type.rank != 3 or not op.type.has_static_shape:
    return None
if not op.type.shape.all(lambda size: size < 1000):
    return None
return rewriter.create('tensor.expand_shape', op.type, inner.source, [[0, 1, 2]])"""
    assert first(rule(body, "tensor.expand_shape")).verdict == "proved"


@pytest.mark.compiler
def test_swapping_the_loops_of_a_generic_that_reads_their_index_is_refuted():
    body = """
maps = op.indexing_maps
if op.num_loops != 2 or not op.is_all_parallel_loops or not maps.all(lambda m: m.is_identity):
    return None
swapped = [projection_map(2, [1, 0]) for _ in maps]
return rewriter.create('linalg.generic', op.result_types, op.inputs, op.outputs, swapped, op.iterator_types, op.body)"""
    result = first(rule(body, "linalg.generic"))
    assert result.counterexample.kind == "miscompile"
    assert any("linalg.index" in line for line in result.counterexample.example.source.lines)
    assert passes_lit(lit_test(result), compiler_for("mlir-opt-22"))


def test_a_choice_of_the_source_is_never_held_against_it():
    body = """
empty = op.tensor.defining_op('tensor.empty')
return rewriter.constant(zero_attr(op.type)) if empty and op.type.is_signless_integer else None"""
    assert first(rule(body, "tensor.extract")).verdict in ("proved", "unknown")


SELF = "if op.lhs != op.rhs:\n    return None\n"
STATIC = "op.type.is_scalar | op.type.has_static_shape"


def guarded(*guards):
    return rule(SELF + f"if {' and '.join(guards)}:\n    return zero_attr(op.type)", style="fold")


def test_a_guard_that_prevents_nothing_is_reported():
    *_, spare = judged(guarded(f"guard('static', {STATIC})", "guard('spare', ~op.type.is_vector)"))
    assert (spare.verdict, spare.reason) == ("proved", "the guard is not needed")


def test_a_missing_guard_that_no_fault_needs_is_an_error():
    text = guarded(f"guard('static', {STATIC}, missing_in=22)", "guard('spare', ~op.type.is_vector, missing_in=22)")
    assert verdicts(text) == {None: "proved", "static": "refuted", "spare": "error"}


@pytest.mark.parametrize(("second", "expected"), [("22", "refuted"), ("21", "error")])
def test_overlapping_guards_are_dropped_together_if_one_release_lacks_both(second, expected):
    text = guarded(f"guard('a', {STATIC}, missing_in=22)", f"guard('b', {STATIC}, missing_in={second})")
    assert verdicts(text) == {None: "proved", "a": expected, "b": expected}


def test_each_release_is_held_to_its_own_verifier():
    body = "if op.type.is_integer and guard('has-bits', op.type.width > 0, missing_in={}):\n    one_attr(op.type)\n"
    body += "return op.lhs if is_zero(op.rhs) else None"
    assert verdicts(rule(body.format("22")))["has-bits"] == "refuted"
    assert verdicts(rule(body.format("(22, MAIN)")))["has-bits"] == "error"


def test_a_rule_that_does_not_repeat_itself_is_an_error(tmp_path):
    text = "import os\n" + rule(
        f"os.write(file := os.open({str(tmp_path / 'runs')!r}, os.O_CREAT | os.O_APPEND | os.O_WRONLY), b'.')\n"
        "if op.type.is_scalar if os.fstat(file).st_size % 2 else op.type.is_vector:\n    return None"
    )
    result = first(text)
    assert (result.verdict, "decided differently" in result.reason) == ("error", True)


ANY_ADD = "return op.lhs"
GENERIC = """
if len(op.inputs) != 1 or len(op.outputs) != 1 or not op.inputs[0].type.element_type.is_signless_integer:
    return None
if not op.inputs[0].type.is_ranked_tensor:
    return None
parts = op.inputs, op.outputs, op.indexing_maps, op.iterator_types, op.body
new = rewriter.create('linalg.generic', op.result_types, *parts)
"""
TRAPS = {
    "a variable set in an arm that is not taken": (
        "hits = []\nwhen(op.type.is_vector, lambda: hits.append(1) or 0, 0)\nreturn None",
        "arith.addi",
        "error",
    ),
    "a change to a list chosen by when": (
        "when(op.type.is_vector, SmallVector([1]), SmallVector([2])).push_back(3)\nreturn None",
        "arith.addi",
        "error",
    ),
    "a change to the results of the op": ("r = op.results\nr[0] = op.lhs\nreturn r", "arith.addi", "error"),
    "~ of a Python bool": (f"if ~(op.lhs is not None):\n    return None\n{ANY_ADD}", "arith.addi", "refuted"),
    "a bound on rank that reaches a list that is no shape": (
        "if not op.type.is_ranked_tensor:\n    return None\n"
        "if len(when(op.type.has_encoding, op.type.shape, SmallVector([1] * 5))) != 5:\n    return None\n" + ANY_ADD,
        "arith.addi",
        "refuted",
    ),
    "linalg.index outside a loop": (
        "return rewriter.create('linalg.index', 0) if op.type.is_index and op.lhs == op.rhs else None",
        "arith.subi",
        "refuted",
    ),
    "an op inserted in one arm only": (
        "new = op.updated()\nwhen(op.type.is_vector, lambda: rewriter.insert(new).result, op.lhs)\nreturn new.result",
        "arith.addi",
        "refuted",
    ),
    "a block argument chosen by a symbolic index": (
        GENERIC + "first = new.body.arguments[when(op.num_loops == 1, 0, 1)]\n"
        "if op.num_loops != 1:\n    return None\n"
        "with rewriter.at_start_of(new.body):\n"
        "    new.body.replace_all_uses(first, rewriter.constant(zero_attr(op.inputs[0].type.element_type)))\n"
        "return new",
        "linalg.generic",
        "refuted",
    ),
}


@pytest.mark.parametrize("trap", TRAPS)
def test_python_idioms_do_not_hide_a_fault(trap):
    body, op, expected = TRAPS[trap]
    assert first(rule(body, op)).verdict == expected


def test_a_poison_tensor_has_no_shape_to_keep():
    assert first(rule("return first_poison(op.lhs, op.rhs)", "arith.addi", "fold")).verdict == "proved"
    body = "return poison_attr(op.type) if op.type.is_tensor else None"
    assert first(rule(body, "arith.addi", "fold")).verdict == "refuted"


def test_a_folder_that_reads_only_the_last_element_is_held_to_the_others():
    body = """
found = elements(op.lhs, op.rhs)
if found is None or found.last(lambda a, b: b == 0):
    return None
return found.map(APInt.udiv, op.type)"""
    result = first(rule(body, "arith.divui", "fold"))
    assert result.reason == "APInt::udiv needs a non-zero divisor"
    assert "dense<[0, 2]>" in " ".join(result.counterexample.example.source.lines)


def test_an_index_fold_must_hold_at_32_bits_too():
    body = "a, b = scalar_int(op.lhs), scalar_int(op.rhs)\n"
    body += "return None if a is None or b is None else integer_attr(INDEX, when(a.ult(b), a, b))"
    assert first(rule(body, "index.minu", "fold")).counterexample.execution[0] == "a 32-bit index"
