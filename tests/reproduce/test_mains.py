"""The exported `main` prints the very values that a refutation names."""

import re
import shlex

import pytest
from support.pairs import validated
from support.running import output_of

pytestmark = [pytest.mark.compiler, pytest.mark.slow]

HEAD = """!strided = memref<8x8xi32, strided<[?, ?], offset: ?>>
!backwards = memref<40xi32, strided<[-2], offset: 90>>
memref.global @g : memref<4xi32> = dense<7>
memref.global "private" constant @table : memref<2xi32> = dense<[5, 6]>
func.func private @use(memref<2xi32>)
func.func private @make() -> memref<2xi32>
"""
CONSTANTS = "%c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index\n%z = arith.constant 0 : i32\n"
# Each has the rest of a signature, and a body in which «the source's text|the target's» differ.
CASES = {
    "overlapping arguments": (
        "(%a: memref<4xi32>, %b: memref<2xi32>, %x: i32) -> i32",
        """%old = memref.load %a[%c1] : memref<4xi32>
        memref.store %x, %b[%c0] : memref<2xi32>
        %new = memref.load %a[%c1] : memref<4xi32>
        return «%new|%old» : i32""",
    ),
    "a strided argument": (
        "(%a: !strided, %x: i32)",
        "%v = memref.load %a[%c1, %c0] : !strided\nmemref.store «%v|%x», %a[%c1, %c1] : !strided\nreturn",
    ),
    "a negative stride": (
        "(%a: !backwards)",
        "%v = memref.load %a[«%c0|%c1»] : !backwards\nmemref.store %v, %a[%c1] : !backwards\nreturn",
    ),
    "a memory space": ("(%a: memref<i32, 1>, %x: i32)", "memref.store «%z|%x», %a[] : memref<i32, 1>\nreturn"),
    "a global that an argument overlaps": (
        "(%a: memref<i32>, %x: i32) -> i32",
        """%m = memref.get_global @g : memref<4xi32>
        %old = memref.load %m[%c1] : memref<4xi32>
        memref.store %x, %a[] : memref<i32>
        %new = memref.load %m[%c1] : memref<4xi32>
        return «%new|%old» : i32""",
    ),
    "globals": (
        "()",
        """%m = memref.get_global @g : memref<4xi32>
        %t = memref.get_global @table : memref<2xi32>
        %v = memref.load %t[«%c0|%c1»] : memref<2xi32>
        memref.store %v, %m[%c1] : memref<4xi32>
        return""",
    ),
    "a buffer that a callee got earlier": (
        "(%a: memref<2xi32>, %x: i32)",
        """%m = memref.alloc() : memref<2xi32>
        memref.store %z, %m[%c0] : memref<2xi32>
        memref.store %z, %m[%c1] : memref<2xi32>
        call @use(%m) : (memref<2xi32>) -> ()
        memref.store «%z|%x», %m[%c1] : memref<2xi32>
        call @use(%a) : (memref<2xi32>) -> ()
        memref.store %z, %m[%c1] : memref<2xi32>
        return""",
    ),
    "a callee's buffer": (
        "(%x: i32)",
        "%m = call @make() : () -> memref<2xi32>\nmemref.store «%z|%x», %m[%c1] : memref<2xi32>\nreturn",
    ),
    "a returned buffer": (
        "(%x: i32) -> memref<i32>",
        "%m = memref.alloc() : memref<i32>\nmemref.store «%z|%x», %m[] : memref<i32>\nreturn %m : memref<i32>",
    ),
    "a vector that is stored": (
        "(%a: memref<?x8xi32>, %v: vector<2x4xi32>, %i: index)",
        """%t = vector.transpose %v, [1, 0] : vector<2x4xi32> to vector<4x2xi32>
        %s = vector.shape_cast %v : vector<2x4xi32> to vector<4x2xi32>
        vector.transfer_write «%t|%s», %a[%i, %c1] : vector<4x2xi32>, memref<?x8xi32>
        return""",
    ),
    "a masked reduction": (
        "(%v: vector<2x3xi32>, %acc: vector<2xi32>, %m: vector<2x3xi1>) -> vector<2xi32>",
        """%r = vector.mask %m { vector.multi_reduction <«add|xor»>, %v, %acc [1] : vector<2x3xi32> to vector<2xi32> }
          : vector<2x3xi1> -> vector<2xi32>
        return %r : vector<2xi32>""",
    ),
    "a contraction": (
        "(%a: vector<2x2xi32>, %b: vector<2x2xi32>, %c: vector<2x2xi32>) -> vector<2x2xi32>",
        """%r = vector.contract {iterator_types = ["parallel", "parallel", "reduction"], indexing_maps = [
          affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> («k, j|j, k»)>, affine_map<(i, j, k) -> (i, j)>]}
          %a, %b, %c : vector<2x2xi32>, vector<2x2xi32> into vector<2x2xi32>
        return %r : vector<2x2xi32>""",
    ),
    "a loop that stops early": (
        "(%a: memref<?xi32>, %n: index, %x: i32)",
        """%last = arith.subi %n, %c1 : index
        scf.for %i = %c0 to «%n|%last» step %c1 { memref.store %x, %a[%i] : memref<?xi32> }
        return""",
    ),
    "affine loops": (
        "(%a: memref<?x2xi32>, %n: index)",
        """affine.for %i = 0 to %n {
          %j = affine.apply affine_map<(d) -> (d floordiv 2)>(%i)
          %v = affine.load %a[%j, «0|1»] : memref<?x2xi32>
          %w = arith.addi %v, %v : i32
          affine.store %w, %a[%i, 0] : memref<?x2xi32>
        }
        return""",
    ),
    "a parallel loop on a tensor": (
        "(%t: tensor<2xi32>, %s: tensor<1xi32>, %u: tensor<1xi32>) -> tensor<2xi32>",
        """%r = scf.forall (%i) in (2) shared_outs(%o = %t) -> tensor<2xi32> {
          scf.forall.in_parallel {
            tensor.parallel_insert_slice «%s|%u» into %o[%i] [1] [1] : tensor<1xi32> into tensor<2xi32>
          }
        }
        return %r : tensor<2xi32>""",
    ),
}
VIEWS = {
    "another argument": ("(%a: memref<2xi32>, %b: memref<2xi32>) -> memref<2xi32>", "return «%a|%b» : memref<2xi32>"),
    "a callee gets another": (
        "(%a: memref<2xi32>, %b: memref<2xi32>)",
        "call @use(«%a|%b») : (memref<2xi32>) -> ()\nreturn",
    ),
    "an unranked result": (
        "(%a: memref<2xi32>, %b: memref<2xi32>) -> memref<*xi32>",
        "%u = memref.cast «%a|%b» : memref<2xi32> to memref<*xi32>\nreturn %u : memref<*xi32>",
    ),
}


def printed(folder, cases):
    """For each case, its reason and the numbers that its `main` prints for each side."""
    texts = [f"{HEAD}func.func @f{signature} {{\n{CONSTANTS}{body}\n}}\n" for signature, body in cases.values()]
    pairs = [[re.sub(r"«(.*?)\|(.*?)»", side, text) for side in (r"\1", r"\2")] for text in texts]
    for title, result in zip(cases, validated(folder, pairs, "--export", "out"), strict=True):
        assert result["main"], (title, result["reason"], result["execution"])
        text = (folder / result["main"]).read_text()
        sides = output_of(text, shlex.split(re.search(r"//   mlir-opt FILE (.*) \\", text)[1])).split("target\n")
        yield title, result["reason"], [re.findall(r"(?m)^-?\d+$", side) for side in sides]


def test_main_prints_the_elements_that_differ(tmp_path):
    for title, reason, (source, target) in printed(tmp_path, CASES):
        named = re.search(r"is (\S+) in the source, and (\S+) in the target", reason).groups()
        assert named in zip(source, target, strict=True), (title, reason, source, target)


def test_main_says_which_buffer_a_memref_views(tmp_path):
    for title, _, (source, target) in printed(tmp_path, VIEWS):
        assert (source[0], target[0], source[1:]) == ("1", "0", target[1:]), title
