"""`VectorType`, and the algorithms that the folds of vectors use."""

from cpp_api.calls import Table, asserted_in

TABLE = Table("vectors", headers=("llvm/ADT/SetVector.h", "array"))
over = TABLE.over

WITHIN = asserted_in("no file: an iterator that leaves its range is undefined")
BUILTIN_TYPES_CPP = asserted_in("mlir/lib/IR/BuiltinTypes.cpp")
POSITIVE = "llvm::all_of(s, [](int64_t size) { return size > 0; })"
COPY = "SmallVector<int64_t> w(v);"
BUILDER = "VectorType::Builder(t)"

call = over("VectorType t")
call("tuple_of(t.getScalableDims(), t.getNumScalableDims(), t.allDimsScalable())")
call(f"VectorType made = {BUILDER}.setShape({{3, 1}}); return made;")
call(f"VectorType made = {BUILDER}.setShape({{3, 1}}, {{false, true}}); return made;")
over("VectorType t, Type u")(
    f"VectorType made = {BUILDER}.setElementType(u); return made;", needs=BUILTIN_TYPES_CPP("holds(t, u)")
)

call = over("VectorType t, Small n")
call(f"VectorType made = {BUILDER}.dropDim(n); return made;")
call(f"auto builder = {BUILDER}; builder.setDim(0, n); builder.setDim(n, 7); return VectorType(builder);", only="n > 0")

over("Shape s, Type t")(
    "VectorType::get(s, t)", needs=BUILTIN_TYPES_CPP(f"{POSITIVE} && VectorType::isValidElementType(t)")
)
over("Shape s, VectorType t")(
    "VectorType::get(s, t.getElementType(), t.getScalableDims())",
    needs=BUILTIN_TYPES_CPP(f"{POSITIVE} && (!t.getRank() || t.getRank() == s.size())"),
)

call = over("Few v")
call("SmallVector<int64_t> w = {7}; w.append(v.rbegin(), v.rend()); return w;")
call(f"{COPY} SmallVector<int64_t> u = {{7}}; return llvm::to_vector(llvm::concat<int64_t>(u, w));")
call("std::array<int64_t, 2> pair{3, 4}; ArrayRef<int64_t> seen = v; seen = pair; return seen.vec();")
call("llvm::SetVector<int64_t> set; set.insert(1); return tuple_of(set.contains(1), set.contains(v.size()));")

call = over("Few v, Small n")
call(f"{COPY} std::fill_n(w.begin(), n, 9); return w;", needs=WITHIN("n <= int64_t(v.size())"))
call("*std::next(v.begin(), n)", needs=WITHIN("size_t(n) < v.size()"))

call = over("Few v, Few u", needs=WITHIN("u.size() <= v.size()"))
call(f"{COPY} llvm::copy(u, w.begin()); return w;")
call("std::equal(u.begin(), u.end(), v.begin())", needs=None, only="u.size() <= v.size()")

over("Small n, Small low, Small high")("std::clamp<int64_t>(n, low, high)", needs=WITHIN("low <= high"))
