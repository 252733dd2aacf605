"""A `main` that runs both functions on a counterexample, and prints what differs."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from verify.asm.printing import quoted
from verify.asm.syntax import function_type
from verify.frontends.functions.difference import Contents, Difference, output_name
from verify.frontends.functions.pools import View
from verify.frontends.functions.program import Entry
from verify.reproduce.bodies import Body
from verify.reproduce.buffers import Buffers, accessor_text, held, watched_text
from verify.reproduce.standalone import declared_name, global_name
from verify.semantics.refinement import argument_name
from verify.semantics.sides import answer_name
from verify.toolchain.compiler import Completed

_COUNTER = 'memref.global "private" @calls : memref<i64> = dense<0>\n'
_BUFFERIZING = (
    "bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map allow-return-allocs-from-loops"
)
_PASSES = (
    (r"linalg\.(un)?pack\b", "transform-interpreter,symbol-dce"),
    ("", "func.func(tosa-to-linalg-named,tosa-to-linalg,tosa-to-tensor,tosa-to-arith,convert-elementwise-to-linalg)"),
    (r"vector\.mask\b", "func.func(lower-vector-mask)"),
    ("", f"one-shot-bufferize{{{_BUFFERIZING}}}"),
    (r"memref\.realloc", "expand-realloc"),
    (r"bufferization\.", "convert-bufferization-to-memref"),
    (r"scf\.forall", "scf-forall-to-for"),
    (r"affine\.(de)?linearize_index", "affine-expand-index-ops"),
    (r"vector\.multi_reduction", "func.func(lower-vector-multi-reduction)"),
    (r"vector\.transfer_", "convert-vector-to-scf"),
    (r"complex\.", "convert-complex-to-standard"),
    ("", "convert-linalg-to-loops,memref-expand,expand-strided-metadata,lower-affine,convert-scf-to-cf"),
    ("", "convert-math-to-funcs,convert-math-to-llvm,convert-math-to-libm"),
    # By default the bounds of masks are cut to 32 bits, which would hide a difference at a larger one.
    ("", "convert-vector-to-llvm{force-32bit-vector-indices=false}"),
    ("", "convert-arith-to-llvm,convert-to-llvm,reconcile-unrealized-casts"),
)
"""Each with what a module must hold for it to be run."""
LOWER_PACKS = """
module @lowering attributes {sym_visibility = "private", transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %packs = transform.structured.match ops{["linalg.pack"]} in %root
      : (!transform.any_op) -> !transform.op<"linalg.pack">
    %a:3 = transform.structured.lower_pack %packs {lowerPadLikeWithInsertSlice = false}
      : (!transform.op<"linalg.pack">)
      -> (!transform.op<"tensor.pad">, !transform.op<"tensor.expand_shape">, !transform.op<"linalg.transpose">)
    %unpacks = transform.structured.match ops{["linalg.unpack"]} in %root
      : (!transform.any_op) -> !transform.op<"linalg.unpack">
    %b:4 = transform.structured.lower_unpack %unpacks {lowerUnpadLikeWithExtractSlice = false}
      : (!transform.op<"linalg.unpack">) -> (!transform.op<"tensor.empty">, !transform.op<"linalg.transpose">,
      !transform.op<"tensor.collapse_shape">, !transform.op<"tensor.extract_slice">)
    transform.yield
  }
}
"""


def lowering(module: str) -> tuple[str, str]:
    """The flag that lowers `module` for `mlir-runner`, and text that must be added to it."""
    passes = ",".join(own for need, own in _PASSES if re.search(need, module))
    return f"--pass-pipeline=builtin.module({passes})", LOWER_PACKS * ("transform-interpreter" in passes)


def is_lowered(ran: Completed) -> bool:
    """Of a run that prints the generic form. The passes leave alone an op that none of them knows."""
    return ran.succeeded and not re.search(r'"(?!llvm\.|builtin\.module")[\w.]+"\(', ran.output)


class _Boundary:
    """Writes the code that gives a function its inputs and takes its outputs: `main`, or a function that it calls."""

    def __init__(self, difference: Difference, body: Body) -> None:
        self._difference, self._body = difference, body
        self._buffers = Buffers(body, difference)

    def made(self, own: Contents | View, type_: str) -> str:
        return self._buffers.view(own, type_) if isinstance(own, View) else self._body.constant(own, type_)

    def watch(self, name: str, value: str, type_: str) -> str:
        if name == self._difference.watched:
            self._buffers.watch(value, type_)
        return value

    def take(self, call: tuple[str, int] | None, values: list[str], types: list[str]) -> None:
        """The arguments of that call, or else the results. If the difference shows here, it is printed."""
        difference = self._difference
        for number, value in enumerate(values):
            self.watch(output_name(call, number), value, types[number])
        if difference.call != call:
            return
        self._buffers.print_watched()
        if (shown := difference.number) is not None and difference.view_rank is not None:
            self._buffers.print_view(values[shown], types[shown], difference.view_rank)
        elif shown is not None:
            self._body.print(values[shown], types[shown], difference.places)


def _stub(entry: Entry, difference: Difference) -> str:
    """It prints its call, and returns what the counterexample says."""
    body, (inputs, outputs) = Body(), function_type(entry.signature)
    boundary, counter = _Boundary(difference, body), body.value("memref.get_global @calls : memref<i64>")
    number = body.value(f"memref.load {counter}[] : memref<i64>")
    following = body.value(f"arith.addi {number}, {body.scalar('1', 'i64')} : i64")
    body.lines.append(f"memref.store {following}, {counter}[] : memref<i64>")

    @contextmanager
    def only_if(condition: str) -> Iterator[None]:
        body.lines.append(opening := f"scf.if {condition} {{")
        yield
        body.lines.pop() if body.lines[-1] == opening else body.lines.append("}")

    body.say(f"call of @{entry.name}")
    arguments = [f"%arg{place}" for place in range(len(inputs))]
    results = [body.value(f"ub.poison : {type_}") for type_ in outputs] if entry.name not in difference.answers else []
    for call, answer in difference.answers.get(entry.name, {}).items():
        own = list(map(boundary.made, answer, outputs))
        is_call = body.value(f"arith.cmpi eq, {number}, {body.scalar(str(call), 'i64')} : i64")
        with only_if(is_call):
            boundary.take((entry.name, call), arguments, inputs)
            for place, value in enumerate(own):
                boundary.watch(answer_name(entry.name, call, place), value, outputs[place])
        choices = zip(own, results, outputs, strict=False)
        results = [body.value(f"arith.select {is_call}, {a}, {b} : {type_}") for a, b, type_ in choices] or own
    body.lines.append(f"return {', '.join(results)}" + f" : {', '.join(outputs)}" * bool(outputs))
    header = ", ".join(map(": ".join, zip(arguments, inputs, strict=True)))
    return body.function(f"private @{quoted(declared_name(entry.name))}({header}) -> ({', '.join(outputs)})")


def main_text(
    signature: str, declarations: Mapping[str, Entry], globals_: Mapping[str, str], difference: Difference
) -> str:
    """For a module that has `@source` and `@target`. It defines the functions that those only declare.

    `globals_` has the type of each global that is an input. Each side gets memory of its own.
    """
    body, (inputs, outputs) = Body(), function_type(signature)
    for side in ("source", "target"):
        body.say(side)
        if declarations:
            counter = body.value("memref.get_global @calls : memref<i64>")
            body.lines.append(f"memref.store {body.scalar('0', 'i64')}, {counter}[] : memref<i64>")
        boundary = _Boundary(difference, body)
        for name, type_ in globals_.items():
            view = boundary.watch(f"@{name}", boundary.made(difference.globals[name], type_), type_)
            body.lines.append(f"memref.store {view}, {held(body, global_name(name), type_)}")
        arguments = ", ".join(
            boundary.watch(argument_name(number), boundary.made(own, inputs[number]), inputs[number])
            for number, own in enumerate(difference.arguments)
        )
        body.lines.append(
            f"%{side}:{len(outputs)} = " * bool(outputs) + f"func.call @{side}({arguments}) : {signature}"
        )
        boundary.take(None, [f"%{side}#{number}" for number in range(len(outputs))], outputs)
    body.lines.append("return")
    stubs = [_stub(entry, difference) for entry in declarations.values()]
    accessors = [accessor_text(global_name(name), type_) for name, type_ in globals_.items()]
    return "".join([_COUNTER * bool(stubs), watched_text(difference), *accessors, *stubs, body.function("@main()")])
