"""Vectors, ranges, algorithms, sets, maps, tuples and optionals."""

from cpp_api.calls import Table, asserted_in

TABLE = Table(
    "containers",
    headers=(
        *(f"llvm/ADT/{name}.h" for name in ("SetVector", "SmallBitVector", "SmallSet", "StringSet", "TypeSwitch")),
        "llvm/ADT/BitVector.h",
        "llvm/Support/Debug.h",
        "numeric",
    ),
)
over = TABLE.over

WITHIN = asserted_in("no file: an iterator that leaves its range is undefined")
COPY = "SmallVector<int64_t> w(v);"

# Views

call = over("Few v")
for name in ("drop_front", "drop_back", "take_front", "take_back"):
    call(f"v.{name}()")
for name in ("drop_begin", "drop_end"):
    call(f"llvm::to_vector(llvm::{name}(v))", needs=WITHIN("!v.empty()"))
call("tuple_of(v.vec(), llvm::to_vector<4>(v), llvm::to_vector_of<uint8_t>(v), llvm::to_vector(llvm::reverse(v)))")
call("tuple_of(llvm::size(v), std::size(v), llvm::hasSingleElement(v), std::distance(v.end(), v.begin()))")
call("llvm::getSingleElement(v)")
call("tuple_of(SmallVector<int>(v.begin(), v.end()), ArrayRef(v))")

call = over("Few v, Small n")
for name in ("drop_back", "slice"):
    call(f"v.{name}(n)")
for name in ("drop_begin", "drop_end"):
    call(f"llvm::to_vector(llvm::{name}(v, n))", needs=WITHIN("size_t(n) <= v.size()"), only="n >= 0")
call("v.begin()[n]", needs=WITHIN("size_t(n) < v.size()"))
call("*(v.end() - n)", needs=WITHIN("n > 0 && n <= v.size()"))
call("llvm::to_vector(llvm::make_range(v.begin() + n, v.end()))", needs=WITHIN("size_t(n) <= v.size()"))
call("v.vec().at(n)")
# Its assertion lets a sum through that wraps.
over("Few v, Small n, Small m")("v.slice(n, m)", only="n >= 0 && m >= 0")

# Changing a vector

call = over("Few v")
call(f"{COPY} w.front() = 5; w.back() += 1; return w;")
call(f"{COPY} auto last = w.pop_back_val(); return tuple_of(last, w);")
call(f"{COPY} w.pop_back(); return w;")
call(f"{COPY} auto u = std::move(w); return v.empty() ? u.size() : w.size();")
call(f"{COPY} auto u = std::move(w); w = {{1}}; return tuple_of(u, w);")
call(f"{COPY} w.reserve(9); auto kept = w; w.clear(); return tuple_of(kept, w);")
call(f"{COPY} w.emplace_back(); w.emplace_back(3) += 1; w.push_back(w[0]); return w;")
call(f"{COPY} ArrayRef<int64_t> seen = w; auto kept = w; w[0] = 9; return tuple_of(seen[0], kept);")
call(f"{COPY} for (auto &x : w) x /= 2; for (auto x : w) x = 1; return w;")
call(f"{COPY} std::reverse(w.begin(), w.end()); return w;")
call(f"{COPY} std::swap(w.front(), w.back()); return w;")
call(f"{COPY} w.append({{1, 2}}); w.append(v.begin(), v.end()); w.append(SmallVector<int64_t>(v)); return w;")
call("SmallVector<uint8_t> w = {1}; llvm::append_range(w, v); w.push_back(257); return w;")
call("SmallVector<uint8_t> w = {1}; w.assign(v.begin(), v.end()); return w;")
call(
    "SmallVector<SmallVector<int64_t>> w; w.emplace_back(v); w.emplace_back(2, 7);"
    " w.emplace_back(); w.push_back({3}); w.emplace_back(v.begin(), v.end()); return w;"
)
over("")("tuple_of(SmallVector<int>{2, 7}, SmallVector<int>(2, 7), SmallVector<int>{2}, SmallVector<int>(2))")

call = over("Few v, Small n")
call(f"{COPY} w.truncate(n); return w;")
call(f"{COPY} w.erase(w.begin() + n); return w;")
call(f"{COPY} w.erase(w.begin() + 1, w.begin() + n); return w;")
call(f"{COPY} w.insert(w.begin() + n, 7); return w;")
call(f"{COPY} w.insert(w.begin() + n, v.begin(), v.end()); return w;")
call(f"{COPY} auto at = w.erase(w.begin() + n); return tuple_of(at == w.end(), at - w.begin());")
call(f"{COPY} *w.insert(w.begin() + n, 7) += 1; return w;")
call(f"{COPY} for (auto at = w.begin(); at != w.end();) if (*at == n) at = w.erase(at); else ++at; return w;")
call(f"{COPY} w.resize(n); return w;")
call(f"{COPY} w.resize(n, 7); return w;")
call(f"{COPY} w.assign(n, 7); return w;")
call(f"{COPY} w.append(n, 7); return w;", only="n >= 0")
over("Small n")("tuple_of(SmallVector<int64_t>(n), SmallVector<bool>(n, true), SmallVector<Type>(n))")

# Adaptors

call = over("Few v")
call("llvm::to_vector(llvm::map_range(v, [](int64_t x) { return x > 1; }))")
call("llvm::map_to_vector<4>(v, [](int64_t x) { return uint8_t(x); })")
call(
    "int calls = 0; auto r = llvm::map_range(v, [&](int64_t x) { return ++calls; }); llvm::to_vector(r);"
    " return llvm::to_vector(r);"
)
call("llvm::map_to_vector(llvm::enumerate(v), [](auto e) { return e.index() ^ e.value(); })")
call(f"{COPY} for (auto [n, x] : llvm::enumerate(llvm::reverse(w))) x = n; return w;")

call = over("Few v, Few u")
call(f"{COPY} for (auto [a, b] : llvm::zip(w, u)) a = b; return w;")
call(f"{COPY} for (auto [n, a, b] : llvm::enumerate(w, u)) a = n ^ b; return w;")

call = over("Small n, Small m")
call("llvm::to_vector(llvm::seq(n, m))")
call("llvm::to_vector(llvm::seq<int>(n, m))")
call("llvm::to_vector(llvm::seq<unsigned>(n, m))", only="m >= 0")
call("llvm::to_vector(llvm::seq_inclusive(n, m))")
call("llvm::to_vector(llvm::seq_inclusive<int>(n, m))")
over("Small n")("llvm::to_vector(llvm::seq<int8_t>(n))")

# Algorithms

TEST = "[](int64_t x) { return x > 1; }"

call = over("List v")
for name in ("any_of", "all_of", "none_of", "count_if"):
    call(f"std::{name}(v.begin(), v.end(), {TEST})")
call(f"tuple_of(llvm::find_if(v, {TEST}) - v.begin(), llvm::is_sorted(v))")
call("uint64_t sum = 0; llvm::for_each(v, [&](int64_t x) { sum = 3 * sum + x; }); return sum;")
call("auto w = llvm::to_vector_of<uint64_t>(v); llvm::sort(w); return w;")
call("llvm::is_contained({int64_t(1), int64_t(2)}, v.front())")
call("std::accumulate(v.begin(), v.end(), 1, std::multiplies<int64_t>())")
call("std::accumulate(v.begin(), v.end(), int64_t(0), std::plus<>())")

call = over("Few v, Few w")
call("tuple_of(llvm::equal(v, w), std::equal(v.begin(), v.end(), w.begin(), w.end()))")
call("llvm::equal(v, w, std::less<>())")

call = over("int8_t a, int8_t b")
FUNCTORS = "plus minus multiplies bit_and bit_or bit_xor equal_to less greater greater_equal"
for kind in ("", "uint8_t"):
    call(f"tuple_of({', '.join(f'std::{name}<{kind}>()(a, b)' for name in FUNCTORS.split())})")
call("tuple_of(std::max<uint64_t>(a, b), std::min<int>(a, 3u))")

# Sets and maps

for name in ("SmallBitVector", "BitVector"):
    BITS = f"llvm::{name} b(v.size()); for (auto [i, x] : llvm::enumerate(v)) if (x > 0) b.set(i);"
    over("Few v")(f"{BITS} return tuple_of(b.size(), b.count(), b.any(), b.none(), b.all());")
    over("Few v")(f"{BITS} return tuple_of(b.anyCommon(llvm::{name}(1, true)), b.anyCommon(llvm::{name}()));")
    call = over("Few v, Small n", only="n >= 0")
    call(f"{BITS} return b.test(n);")
    call(f"{BITS} b[n] = !b[n]; return b.count();")
    call(f"{BITS} b.reset(n); return b.count();", only="size_t(n) < v.size()")

RESERVED = asserted_in("llvm/include/llvm/ADT/DenseMap.h, but not on every way in")


def unreserved(kind):
    return RESERVED(
        f"llvm::none_of(ArrayRef<{kind}>{{{kind}(m), {kind}(n)}}, [](auto key) {{ using Info ="
        f" DenseMapInfo<{kind}>; return key == Info::getEmptyKey() || key == Info::getTombstoneKey(); }})"
    )


FILLED = "s.insert(v.begin(), v.end()); s.insert_range(v);"
ASKED = "bool had = s.contains(n); auto count = s.count(n);"
COUNTED = "return tuple_of(had, count, isNew, s.size(), s.empty());"

call = over("Few v, Small n")
for name in ("DenseSet<int64_t>", "SmallDenseSet<int>", "SmallSet<int64_t, 2>"):
    call(f"llvm::{name} s; {FILLED} {ASKED} bool isNew = s.insert(n).second; {COUNTED}")
call(f"llvm::SmallSetVector<int64_t, 2> s; {FILLED} {ASKED} bool isNew = s.insert(n); {COUNTED}")
call("if (n > 0) { llvm::DenseSet<int64_t> s(n); return s.empty(); } return true;")
over("")('llvm::StringSet<> s; s.insert("a"); return tuple_of(s.contains("a"), s.count("b"), s.size());')
for name in ("llvm::DenseMap", "std::map"):
    call(
        f"{name}<int64_t, int> m; for (auto x : v) m[x] += 2; auto count = m.count(n);"
        " bool isNew = m.insert({n, 7}).second; return tuple_of(count, isNew, m[n], m.size(), m.empty());"
    )

for kind in ("int", "unsigned", "int64_t"):
    over("Key m, Key n")(f"llvm::DenseSet<{kind}> s; s.insert(m); return s.contains(n);", needs=unreserved(kind))
call = over("Key m, Key n")
call("llvm::SmallSet<int64_t, 1> s; s.insert(m); return s.insert(n).second;")
call(
    "llvm::DenseMap<int64_t, int> map; ++map[m]; return tuple_of(map.lookup(n), map.contains(n));",
    needs=unreserved("int64_t"),
)

# Tuples and optionals

call = over("int a, int8_t b")
call("auto p = std::make_pair(a, b); std::get<0>(p) = 1; return tuple_of(p.first, p.second, a);")
call("std::tie(a, b) = std::make_tuple(b, a); return tuple_of(a, b);")
call("std::tie(std::ignore, b) = std::make_pair(b, a); return b;")
call("tuple_of(std::make_pair(a, 1) == std::make_pair(int(b), 1), std::move(a), std::forward<int>(a), std::abs(b))")
call("auto o = std::make_optional(b); auto kept = o; o.reset(); return tuple_of(o, kept, o.value_or(a));")
call("auto o = std::make_optional(b); o.value() = a; return o;")
over("bool c")('if (c) llvm::report_fatal_error("no"); return 0;')
over("bool a, bool b")("tuple_of(a & b, a | b, a ^ b)")
over("bool c")('llvm::dbgs() << ""; llvm::errs() << std::string("") + ""; llvm::outs() << ""; return c;')
over("")('StringRef a = "a", none = ""; return tuple_of(a.empty(), none.empty(), a.str() == "a");')

# `TypeSwitch`

SWITCH = "llvm::TypeSwitch<Type, int64_t>(t).Case([](IntegerType i) { return i.getWidth(); })"

call = over("Type t")
call(f"{SWITCH}.Case<VectorType, ShapedType>([](auto s) {{ return s.hasRank(); }}).Default([](Type) {{ return -1; }})")
call(f"int64_t n = {SWITCH}; return n;")
call(
    "int n = 0; llvm::TypeSwitch<Type>(t).Case<ShapedType>([&](auto) { n += 1; })"
    ".Case<VectorType, IndexType>([&](auto) { n += 2; }); return n;"
)

call = over("Axes v")
call("tuple_of(llvm::min_element(v) - v.begin(), llvm::max_element(v) - v.begin())")
call("int64_t sum = 0; for (auto [a, b] : llvm::zip_first(v, ArrayRef<int64_t>{1, 2})) sum += a * b; return sum;")
over("List l")(
    "SmallVector<int64_t> own(l); llvm::stable_sort(own, [](int64_t a, int64_t b) { return a / 4 > b / 4; });"
    " return own;"
)
over("Small a, Small b")(
    "std::optional<int64_t> x, y; if (a) x = a; if (b) y = b; return tuple_of(x < y, x >= y, x > b, a <= y);"
)
