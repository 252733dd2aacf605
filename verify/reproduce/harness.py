"""A `main` that runs both functions on a counterexample, and prints what differs."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from itertools import count, product
from math import prod

from verify.asm.literals import nested
from verify.asm.printing import quoted
from verify.asm.syntax import function_type
from verify.frontends.functions.program import Entry
from verify.frontends.functions.witness import Contents, Difference
from verify.reproduce.standalone import declared_name

_SHAPED = re.compile(r"(tensor|vector)<(?:[\d?*]+x)*(\w+)(, .*)?>")
_MAX_SPELLED_OUT = 64
_COUNTER = 'memref.global "private" @calls : memref<i64> = dense<0>\n'
_PASSES = (
    "func.func(tosa-to-linalg-named,tosa-to-linalg,tosa-to-tensor,tosa-to-arith,convert-elementwise-to-linalg)",
    "one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map}",
    "convert-linalg-to-loops,memref-expand,expand-strided-metadata,lower-affine,convert-scf-to-cf",
    "convert-math-to-funcs,convert-math-to-llvm,convert-math-to-libm,convert-vector-to-llvm,convert-arith-to-llvm,convert-to-llvm",
    "reconcile-unrealized-casts",
)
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
    has_packs = re.search(r"linalg\.(un)?pack\b", module) is not None
    passes = ("transform-interpreter,symbol-dce",) * has_packs + _PASSES
    return f"--pass-pipeline=builtin.module({','.join(passes)})", LOWER_PACKS * has_packs


class _Body:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self._numbers = count()

    def value(self, text: str) -> str:
        self.lines.append(f"%v{(number := next(self._numbers))} = {text}")
        return f"%v{number}"

    def say(self, text: str) -> None:
        self.lines.append(f"vector.print str {quoted(text + chr(10))}")

    def _indices(self, coordinates: Sequence[int]) -> str:
        return ", ".join(self.value(f"arith.constant {index} : index") for index in coordinates)

    def _scalar(self, text: str, type_: str) -> str:
        """A constant must be signless."""
        if signed := re.fullmatch(r"[su](i\d+)", type_):
            return self.value(
                f"builtin.unrealized_conversion_cast {self._scalar(text, signed[1])} : {signed[1]} to {type_}"
            )
        return self.value(f"arith.constant {text}" + f" : {type_}" * (not text.isalpha()))

    def constant(self, contents: Contents, type_: str) -> str:
        shaped = _SHAPED.fullmatch(type_)
        if shaped is None:
            return self._scalar(contents.listed.get((), contents.usual), type_)
        static = f"{shaped[1]}<{''.join(f'{size}x' for size in contents.shape)}{shaped[2]}{shaped[3] or ''}>"
        if 0 < prod(contents.shape) <= _MAX_SPELLED_OUT:
            texts = [contents.listed.get(at, contents.usual) for at in product(*map(range, contents.shape))]
            value = self.value(f"arith.constant dense<{nested(texts, contents.shape)}> : {static}")
        else:
            value = self.value(f"arith.constant dense<{contents.usual}> : {static}")
            for at, text in contents.listed.items():
                element = self._scalar(text, shaped[2])
                if shaped[1] == "vector":
                    value = self.value(f"vector.insert {element}, {value}{list(at)} : {shaped[2]} into {static}")
                else:
                    value = self.value(f"tensor.insert {element} into {value}[{self._indices(at)}] : {static}")
        return value if static == type_ else self.value(f"tensor.cast {value} : {static} to {type_}")

    def _print_scalar(self, value: str, type_: str) -> None:
        width = 64 if type_ == "index" else int(type_.lstrip("subfi"))
        if "f" in type_:
            # Six digits may not tell two floats apart, so their bits follow.
            self.lines.append(f"vector.print {value} : {type_}")
            value, type_ = self.value(f"arith.bitcast {value} : {type_} to i{width}"), f"i{width}"
        if width <= 64:
            self.lines.append(f"vector.print {value} : {type_}")
        for shift in reversed(range(0, width, 64)) if width > 64 else ():
            shifted = self.value(f"arith.shrui {value}, {self._scalar(str(shift), type_)} : {type_}")
            self._print_scalar(self.value(f"arith.trunci {shifted} : {type_} to i64"), "i64")

    def print(self, value: str, type_: str, difference: Difference) -> None:
        for coordinates in difference.places or [None]:
            self._print_at(value, type_, coordinates)

    def _print_at(self, value: str, type_: str, coordinates: Sequence[int] | None) -> None:
        """The element at `coordinates`, or else the sizes."""
        shaped = _SHAPED.fullmatch(type_)
        if shaped is None:
            self._print_scalar(value, type_)
        elif shaped[1] == "vector":
            if coordinates is not None:
                element = self.value(f"vector.extract {value}{list(coordinates)} : {shaped[2]} from {type_}")
                self._print_scalar(element, shaped[2])
        elif coordinates is not None:
            ranked = f"tensor<{'?x' * len(coordinates)}{shaped[2]}>" if "*" in type_ else type_
            value = value if ranked == type_ else self.value(f"tensor.cast {value} : {type_} to {ranked}")
            self._print_scalar(
                self.value(f"tensor.extract {value}[{self._indices(coordinates)}] : {ranked}"), shaped[2]
            )
        else:
            rank = self.value(f"tensor.rank {value} : {type_}")
            self.lines.append(f"scf.for %axis = {self._indices([0])} to {rank} step {self._indices([1])} {{")
            if type_[len("tensor<")] in "0123456789?*":
                self._print_scalar(self.value(f"tensor.dim {value}, %axis : {type_}"), "index")
            self.lines.append("}")

    def function(self, header: str) -> str:
        return f"func.func {header} {{\n" + "".join(f"  {line}\n" for line in self.lines) + "}\n"


def _stub(entry: Entry, difference: Difference) -> str:
    """It prints its call, and returns what the counterexample says."""
    body, (inputs, outputs) = _Body(), function_type(entry.signature)
    counter = body.value("memref.get_global @calls : memref<i64>")
    number = body.value(f"memref.load {counter}[] : memref<i64>")
    following = body.value(f"arith.addi {number}, {body.value('arith.constant 1 : i64')} : i64")
    body.lines.append(f"memref.store {following}, {counter}[] : memref<i64>")

    def is_call(wanted: int) -> str:
        return body.value(f"arith.cmpi eq, {number}, {body.value(f'arith.constant {wanted} : i64')} : i64")

    body.say(f"call of @{entry.name}")
    if difference.number is not None and difference.call and difference.call[0] == entry.name:
        body.lines.append(f"scf.if {is_call(difference.call[1])} {{")
        body.print(f"%arg{difference.number}", inputs[difference.number], difference)
        body.lines.append("}")
    results = [body.value(f"ub.poison : {type_}") for type_ in outputs] if entry.name not in difference.answers else []
    for call, answer in difference.answers.get(entry.name, {}).items():
        own = list(map(body.constant, answer, outputs))
        choices = zip(own, results, outputs, strict=False)
        results = [body.value(f"arith.select {is_call(call)}, {a}, {b} : {type_}") for a, b, type_ in choices] or own
    body.lines.append(f"return {', '.join(results)}" + f" : {', '.join(outputs)}" * bool(outputs))
    arguments = ", ".join(f"%arg{place}: {type_}" for place, type_ in enumerate(inputs))
    return body.function(f"private @{quoted(declared_name(entry.name))}({arguments}) -> ({', '.join(outputs)})")


def main_text(signature: str, declarations: Mapping[str, Entry], difference: Difference) -> str:
    """For a module that has `@source` and `@target`. It defines the functions that those only declare."""
    body, (inputs, outputs) = _Body(), function_type(signature)
    for side in ("source", "target"):
        body.say(side)
        if declarations:
            counter = body.value("memref.get_global @calls : memref<i64>")
            body.lines.append(f"memref.store {body.value('arith.constant 0 : i64')}, {counter}[] : memref<i64>")
        arguments = ", ".join(map(body.constant, difference.arguments, inputs))
        body.lines.append(
            f"%{side}:{len(outputs)} = " * bool(outputs) + f"func.call @{side}({arguments}) : {signature}"
        )
        if difference.number is not None and difference.call is None:
            body.print(f"%{side}#{difference.number}", outputs[difference.number], difference)
    body.lines.append("return")
    stubs = [_stub(entry, difference) for entry in declarations.values()]
    return "".join([_COUNTER * bool(stubs), *stubs, body.function("@main()")])
