"""Writes parsed ops out again, in generic form."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from verify.asm.syntax import BlockSyntax, OpSyntax


def quoted(text: str) -> str:
    return '"' + "".join(c if c.isascii() and (c.isalnum() or c in "_$.- ") else _escaped(c) for c in text) + '"'


def _escaped(character: str) -> str:
    return "".join(f"\\{byte:02X}" for byte in character.encode())


def _dictionary(entries: Mapping[str, str]) -> str:
    return "{" + ", ".join(quoted(name) + (text and f" = {text}") for name, text in entries.items()) + "}"


def _block(block: BlockSyntax) -> str:
    header = f"{block.label}({', '.join(f'{name}: {type_}' for name, type_ in block.arguments)}):\n"
    return header * bool(block.label) + "".join(map(op_text, block.ops))


def op_text(op: OpSyntax) -> str:
    groups = {name.partition("#")[0]: name.partition("#")[2] for name in op.results}
    results = ", ".join(name + (last and f":{int(last) + 1}") for name, last in groups.items())
    regions = ", ".join("{\n" + "".join(map(_block, region)) + "}" for region in op.regions)
    parts = (
        results and f"{results} =",
        f"{quoted(op.name)}({', '.join(op.operands)})" + (op.successors and f"[{op.successors}]"),
        f"<{_dictionary(op.properties)}>" if op.properties else "",
        regions and f"({regions})",
        _dictionary(op.attributes) if op.attributes else "",
        f": ({', '.join(op.operand_types)}) -> ({', '.join(op.result_types)})\n",
    )
    return " ".join(filter(None, parts))


def resources_text(blobs: Iterable[tuple[str, str]]) -> str:
    listed = ", ".join(f'{name}: "{data}"' for name, data in blobs)
    return listed and f"\n{{-# dialect_resources: {{ builtin: {{ {listed} }} }} #-}}\n"
