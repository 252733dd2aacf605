"""Validates many pairs of functions in one command."""

from support import tool, verify_json


def validated(folder, pairs, *options, compiler="mlir-opt-22"):
    """The JSON result for the `@f` of each pair of texts."""
    for name, texts in zip(("src.mlir", "tgt.mlir"), zip(*pairs, strict=True), strict=True):
        (folder / name).write_text("// -----\n".join(texts), encoding="utf-8")
    _, results = verify_json("tv", "src.mlir", "tgt.mlir", "--mlir-opt", tool(compiler), "-j1", *options, cwd=folder)
    own = [result for result in results if result["name"] == "f"]
    assert len(own) == len(pairs), [
        (each["location"], each["reason"]) for each in results if each["verdict"] == "error"
    ]
    return own
