"""Programs for the corners of C++ that random ones seldom reach.

Each is the body of `run`, after any declarations and an `@`. With `/*any*/`, its lists have any length.
"""

from generated_programs import PARAMETERS


def whole(text):
    declarations, _, body = text.rpartition("@")
    return f"{declarations}\nint64_t run({PARAMETERS}) {{ {body} }}"


MODELLED = [
    # A `?:` of two lvalues is an lvalue.
    "Point p{1}, q{2}; int &r = a > 0 ? p.x : q.x; r = 9; return p.x * 10 + q.x;",
    "auto x = a, y = b; auto &r = c > 0 ? x : y; r = 9; return x ^ y * 2u;",
    "Point p{1}, q{2}; const int &r = true ? p.x : q.x; p.x = 5; return r;",
    "SmallVector<int> v, w; (a > 0 ? v : (w)).push_back(1); return v.size() * 2 + w.size();",
    "int x = 1, y = 2, z = 3; (a > 0 ? x : b > 0 ? y : z) = 7; return x * 100 + y * 10 + z;",
    "int x = 1; int64_t y = 2; const int64_t &r = a > 0 ? x : y; x = y = 5; return r;",
    "int x = 1, y = 2; a > 0 ? x : y = 7; return x * 10 + y;",
    "int x = 1, y = 2; a > 0 ? x = 3 : b > 0 ? y = 4 : x = 5; return x * 10 + y;",
    "int x = 1, y = 2, z = 0; z = a > 0 ? x = 4 : b > 0 ? x : y += 7; return x * 100 + y * 10 + z;",
    "int x = 1, y = 0; const int &r = std::max(x, y); x = 2; return r;",
    "return std::max<int64_t>(5, a) ^ std::min<int64_t>(b, 2);",
    # The type of a `?:` takes in the arm that is not run.
    "return which(true ? 1 : Green) * 100 + which(true ? Green : 1u) * 10 + which(false ? One : Many);",
    "return which(true ? -1 : static_cast<int64_t>(xs[9])) + which(true ? -1 : (unsigned)xs[9]);",
    "std::optional<unsigned> o; return (o ? *o : -1) > 0;",
    "SmallVector<unsigned> v; return (v.empty() ? -1 : v[0]) > 0;",
    "SmallVector<unsigned> v; return (a > 0 ? -1 : v.back() + 1) > 0;",
    "unsigned *p = nullptr; return (p ? *p : -1) > 0;",
    "auto f = [](int x) { return x + 1u; }; return (true ? -1 : f(1)) > 0;",
    "auto f(int x) { return x + 1u; } @ return (true ? -1 : f(1)) > 0;",
    "unsigned zero = 0; return (zero == 0 ? -1 : 7 / zero) > 0;",
    "auto o = true ? std::nullopt : std::optional<uint8_t>(1); o = 300; return *o;",
    # What two branches left is joined anew wherever more is known of the input.
    "std::optional<int> o; if (a > 0) o = 1; if (b > 0) o = 2; std::optional<int> p = 3; if (c > 0) p = o;"
    " int n = 0; if (!o) n = p.has_value(); return n + p.value_or(5) * 2;",
    "std::optional<uint8_t> o = halved(a); return (o ? *o : xs.size()) + o.value_or(3);",
    # Enums
    "return which(Green) * 1000 + which(High) * 100 + which(Many) * 10 + (Red - 1u > 0);",
    "return int(static_cast<Small>(a)) + int(Mode(b));",
    "bool set = Green; return set + (a & ~Green) + -Blue;",
    "enum Bit { A = 1, B = 2 }; int operator|(Bit, Bit) { return 9; } @ return (A | B) + (A | 4);",
    "int f(uint8_t) { return 1; } int f(int) { return 2; } @ return f(One) * 10 + f(Green);",
    # Objects
    "int x = 1; Alias<int> r{x}; r.set(a); return x;",
    "struct S { int x; bool y; }; @ S s{}, t = S(), u = {}; return s.x + t.y + u.x;",
    "struct S { S(int n) : x(n) {} const int x = 1; const int y = x + 1; }; @ return S(a & 3).y;",
    "int x = 1; SmallVector<int> v = {x, x = 5, x}; return v[0] * 100 + v[1] * 10 + v[2];",
    "auto p = std::make_pair(1, uint8_t(2)); p = std::make_pair(a, b); return p.first ^ p.second;",
    "std::optional<std::optional<int>> o = std::nullopt, p = o; return o.has_value() + p.has_value();",
    "struct B { int x = 1; int f() { return x; } }; struct D : B { int g() { return f() + 1; } }; @ D d; return d.g();",
    "struct P { Point p{1}; int x = 2; Point *operator->() { return &p; } }; @ P p; return p->x;",
    "int x = 1; auto f = [&]() -> const int & { return x; }; const int &r = f(); x = 2; return r;",
    # Overloads and templates
    "int f(int &) { return 1; } int f(int64_t) { return 2; } @ return f(1) * 10 + f(a);",
    "int f(int64_t &) { return 1; } int f(short) { return 2; } @ int x = 0; return f(x);",
    "template <class T> int f(T, T) { return 1; } int f(int64_t, int64_t) { return 2; } @ return f(1, short(1));",
    "template <unsigned N> bool f() { return N - 4 > 0; } @ return f<3>();",
    "template <int64_t N = 2> int64_t f() { return N * 2147483647; } @ return f() + f<3>();",
    "template <class T> struct S; template <> struct S<int> { static int f() { return 1; } };"
    " template <> struct S<bool> { static int f() { return 2; } }; @ return S<int>::f() * 10 + S<bool>::f();",
    "template <class T> struct S { static int f() { return 1; } };"
    " template <> struct S<bool> { static int f() { return 2; } }; @ return S<int>::f() * 10 + S<bool>::f();",
    # Scopes
    "int x = 1; switch (a & 1) { case 0: int x; x = 5; break; case 1: x = 7; } return x;",
    "int x = 1, n = 0; switch (a & 1) { default: n = x; break; case 1: int x = 7; n = x; } return n;",
    "int x = 3, n = 0; auto f = [&] { return x--; }; while (int f_ = f()) n += f_; return n;",
    "int x = 1, n = 0; for (int i = 0; i < 2; ++i) { n += x; int x = 5; n += x; } return n;",
    # What the parser takes for a cast or a template
    "return (kOffset) - 1 + ((kLimit) & a) + (Green) * 2;",
    "template <int N> int f(int x) { return (N) - x * 2; } @ return f<3>(a & 7);",
    "int x = a & 3; return (Index)-x * 2 + (Half)+x + (Index)(x) * 2;",
    "int f(bool x, bool y) { return x + 2 * y; } @ Point p{1}; return f(p.x < a, b > (c)) + f(kLimit < a, b > (c));",
    "return unsigned(a) + !unsigned(b) + (3 % long(c | 1));",
    "return (int8_t(a)) - 1 + ((uint8_t(b)) & 7);",
    "int x = 0, y = (x = a, x ^= 1, x); if (x = b, x > 0) return (y |= 2, y); return y;",
    "return ((Counter::limit) * (a & 3)) + (short)-(b & 7) + ((kLimit * (std::get<1>(split(c)))) & 7);",
    "int x = a & 7, y = 3; return (x - (y)) * 2 + ((x * (y)) & 3) + ((x & (y)) - 1);",
    # Macros
    "#define F(x) G(x) + 1\n#define G(x) x * 2\n#define APPLY(f, x) f(f(x))\n@ return APPLY(F, 1 + (a & 3));",
    "#define n (n + 1)\n#define NEG -\nint f(int) { return 0; }\n#undef n\n@ int n = a & 3; return -NEG n NEG-1;",
    "#define V 2\n#if V > 1 && !(V == 3)\n#define W 5\n#elif V\n#define W 6\n#else\n#define W 7\n#endif\n@ return W;",
    "#define OR_FAIL(x) do { if (!(x)) return -1; } while (0)\n@ for (int64_t x : xs) OR_FAIL(x > 0); return 1;",
    # Aliasing
    "int f(int &x, const int &y) { x = 5; return y; } @ int n = 1; int m = f(n, n); return m * 10;",
    "int x = 1, y = 2, *p = a > 0 ? &x : &y, **q = &p; **q = 7; *q = &x; return (p == &x) + x * 10 + y * 100;",
    "SmallVector<SmallVector<int>> v(2); for (int64_t x : xs) v[x & 1].push_back(x); auto w = v; w[0].clear();"
    " return total<int>(v[0]) * 7 + v[1].size() + w[0].size();",
    "SmallVector<Point> v = {{1}, {2}}; v[a & 1].shift(4); for (auto &p : v) p.y += p.x;"
    " return v[0].sum() * v[1].sum();",
    "SmallVector<int> v; if (a > 0) v.push_back(1); v.push_back(2); v.push_back(3); int &r = v[0];"
    " if (a <= 0) v.erase(v.end() - 1); r = 9; return total<int>(v);",
    "SmallVector<int, 8> v, w = {4, 5}; if (a > 0) v.push_back(1); v.push_back(2); int &r = v[0]; v = w; return r;",
    "SmallVector<int, 8> v = {1, 2}; int &r = v[1]; v.insert(v.end(), 3); if (a > 0) v.pop_back(); r = 7;"
    " return total<int>(v);",
    "std::optional<int> o, p = 2; if (a > 0) o = 1; (o ? *o : *p) = 7; return o.value_or(0) * 10 + *p;",
    "std::optional<Point> o; if (a > 0) o = Point{1}; if (o) o->x = 4; return o ? o->sum() : 0;",
    "auto make = [](int n) { return [n](int x) { return x ^ n; }; }; auto f = make(a), g = make(b);"
    " return f(1) ^ g(2) / 2;",
    "SmallVector<int> v = {1, 2, 3}; auto r = llvm::map_range(v, [](int x) { return 6 / (x - 1); });"
    " return *(r.begin() + 1 + (a & 1));",
    "bool x = a > 0; x += 2; x -= b & 1; bool y = x; y ^= 2; return x + 2 * y;",
    # Undefined behaviour
    "int64_t far = INT64_MAX; return a > 0 ? 1 << far : 0;",
    "int f(int64_t x) { if (x > 0) return 1; } @ return f(a);",
    "int x = 1, *p = a > 0 ? &x : nullptr; return *p;",
    "int x = 1, y = 2, *p = &x; for (int64_t z : xs) if (z > 0) p = &y; *p = 5; return x * 10 + y;",
    # Loops of any length
    "/*any*/ int64_t i = 0; for (int64_t x : xs) { if (i == 2) break; «6 / «(2 - i)»»; ++i; } return i;",
    "/*any*/ SmallVector<int64_t> v; for (int64_t x : xs) { if (x < 0) break; v.push_back(x); }"
    " return v.empty() ? -1 : v[0];",
    "/*any*/ int n = 0; for (int64_t x : xs) { if (x == 1) continue; if (x < 0) return n; } return ++n;",
    "/*any*/ for (size_t i = 0; i < xs.size() + 0 * ys[0]; ++i) if (xs[i] == 2) return i; return -1;",
    "/*any*/ return llvm::any_of(xs, [&](int64_t x) { return «6 / «x»» > a; }) + llvm::is_contained(ys, b) * 2;",
    "/*any*/ bool last = false; for (int64_t x : xs) { if (x == 0) break; last = x > 2; } return last;",
    "/*any*/ bool seen = false; for (int64_t x : xs) { if (x == 0) break; seen |= x > 2; } return seen;",
    "/*any*/ bool seen = false; SmallVector<int64_t> v; for (int64_t x : xs) { v.push_back(seen); seen |= x > 2; }"
    " return v.size() > 2 ? v[2] : -1;",
    "/*any*/ SmallVector<int64_t> v(xs.begin(), xs.end()); v.push_back(7); return v[a];",
]

REFUSED = [
    "struct S { int x : 3; }; @ S s{1}; s.x = a; return s.x;",
    "struct B { virtual int f() { return 1; } int g() { return f(); } }; struct D : B { int f() { return 2; } };"
    " @ D d; return d.g();",
    "struct B { int f() { return 1; } }; struct D : B { int f() { return 2; } }; @ D d; B &r = d; return r.f();",
    "struct B { B() : x(2) {} int x = 1; }; struct D : B {}; @ D d; return d.x;",
    "struct B { int x = 1; int f() { return x; } }; struct D : B { int x = 2; }; @ D d; return d.f();",
    "struct P { operator bool() { return true; } int operator&&(int) { return 0; } }; @ P p; return p && 1;",
    "int f(int n) { static const int first = n; return first; } @ int x = f(1); return x + f(2);",
    "int f(int64_t) { return 1; } int g() { return f(1); }\nint f(int) { return 2; } @ return g();",
    "int f(int &) { return 1; } int f(int64_t) { return 2; } @ const int x = 0; return f(x);",
    "template <class T, class = std::enable_if_t<std::is_same_v<T, bool>>> int f(T) { return 1; }"
    " int f(int64_t) { return 2; } @ return f(1);",
    "int n = 0; switch (a & 1) { case 0: { n = 1; case 1: n += 2; } } return n;",
    "int n = 0; auto f = [n]() mutable { return ++n; }; f(); return f();",
    "using R = const int &; int x = 1; R r = x; x = 2; return r;",
    "int x = 1; auto f = [&] { return x = 5; }; return (a > 0 ? b : c) + (x + f());",
    "int x = 1, y = 1; auto f = [&] { return y = 5; }; return (a > 0 ? x : y) + f();",
    "return '\\0' ? 1 : 2;",
    "/*any*/ SmallVector<int64_t> v(xs.size() + 1, 1); for (auto &x : v) x = 2; return v[0];",
    "/*any*/ int64_t i = 0, n = 0; while (i++ < int64_t(xs.size())) ++n; return n;",
]
