// The algorithms of LLVM and of the standard library, as far as folds use them. The interpreter runs these.

namespace llvm {

bool any_of(auto &&range, auto test) {
  for (auto &&item : range)
    if (test(item))
      return true;
  return false;
}

bool all_of(auto &&range, auto test) {
  for (auto &&item : range)
    if (!test(item))
      return false;
  return true;
}

bool none_of(auto &&range, auto test) { return !any_of(range, test); }

bool is_contained(auto &&range, const auto &wanted) {
  for (auto &&item : range)
    if (item == wanted)
      return true;
  return false;
}

ptrdiff_t count_if(auto &&range, auto test) {
  ptrdiff_t found = 0;
  for (auto &&item : range)
    if (test(item))
      ++found;
  return found;
}

ptrdiff_t count(auto &&range, const auto &wanted) {
  return count_if(range, [&](const auto &item) { return item == wanted; });
}

auto find_if(auto &&range, auto test) {
  ptrdiff_t place = 0;
  for (auto &&item : range) {
    if (test(item))
      break;
    ++place;
  }
  return range.begin() + place;
}

auto find(auto &&range, const auto &wanted) {
  return find_if(range, [&](const auto &item) { return item == wanted; });
}

// Of several that are alike, these give the first.
auto min_element(auto &&range) {
  return find_if(range, [&](const auto &item) { return none_of(range, [&](const auto &other) { return other < item; }); });
}

auto max_element(auto &&range) {
  return find_if(range, [&](const auto &item) { return none_of(range, [&](const auto &other) { return item < other; }); });
}

bool equal(auto &&left, auto &&right, auto same) {
  if (size(left) != size(right))
    return false;
  for (auto &&[a, b] : zip(left, right))
    if (!same(a, b))
      return false;
  return true;
}

bool equal(auto &&left, auto &&right) {
  return equal(left, right, [](const auto &a, const auto &b) { return a == b; });
}

bool all_equal(auto &&range) {
  auto items = to_vector(range);
  for (auto &&item : items)
    if (!(item == items[0]))
      return false;
  return true;
}

void for_each(auto &&range, auto visit) {
  for (auto &&item : range)
    visit(item);
}

auto copy(auto &&range, auto out) {
  for (auto &&item : range) {
    *out = item;
    ++out;
  }
  return out;
}

// LLVM does not say in which order equal items come, so only numbers are sorted.
void sort(auto &numbers) {
  for (size_t end = numbers.size(); end > 1; --end)
    for (size_t i = 1; i < end; ++i) {
      int64_t a = numbers[i - 1], b = numbers[i];
      if (numbers[i] < numbers[i - 1]) {
        numbers[i - 1] = b;
        numbers[i] = a;
      }
    }
}

void stable_sort(auto &items, auto comesFirst) {
  for (size_t end = items.size(); end > 1; --end)
    for (size_t i = 1; i < end; ++i)
      if (forkedOn(comesFirst(items[i], items[i - 1])))
        std::swap(items[i], items[i - 1]);
}

bool is_sorted(auto &&range) {
  for (size_t i = 1; i < range.size(); ++i)
    if (range[i] < range[i - 1])
      return false;
  return true;
}

} // namespace llvm

namespace std {

// That of LLVM is signed.
size_t size(auto &&range) { return llvm::size(range); }

bool any_of(auto first, auto last, auto test) { return llvm::any_of(llvm::make_range(first, last), test); }
bool all_of(auto first, auto last, auto test) { return llvm::all_of(llvm::make_range(first, last), test); }
bool none_of(auto first, auto last, auto test) { return llvm::none_of(llvm::make_range(first, last), test); }
ptrdiff_t count_if(auto first, auto last, auto test) { return llvm::count_if(llvm::make_range(first, last), test); }

bool equal(auto first, auto last, auto otherFirst, auto otherLast) {
  return llvm::equal(llvm::make_range(first, last), llvm::make_range(otherFirst, otherLast));
}

bool equal(auto first, auto last, auto otherFirst) {
  for (auto [place, item] : llvm::enumerate(llvm::make_range(first, last)))
    if (!(item == otherFirst[place]))
      return false;
  return true;
}

auto next(auto place, ptrdiff_t steps = 1) { return place + steps; }

auto fill_n(auto out, auto count, const auto &item) {
  for (int64_t left = count; left > 0; --left) {
    *out = item;
    ++out;
  }
  return out;
}

template <class T> T accumulate(auto first, auto last, T total, auto combine) {
  for (auto &&item : llvm::make_range(first, last))
    total = combine(total, item);
  return total;
}

void reverse(auto first, auto last) {
  auto items = llvm::to_vector(llvm::reverse(llvm::make_range(first, last)));
  for (auto [place, item] : llvm::enumerate(items))
    first[place] = item;
}

template <class T> const T &max(const T &a, const T &b) { return a < b ? b : a; }
template <class T> const T &min(const T &a, const T &b) { return b < a ? b : a; }

template <class T> const T &clamp(const T &number, const T &low, const T &high) {
  assert(!(high < low));
  return min(max(number, low), high);
}

template <class T = auto> struct plus { T operator()(const T &a, const T &b) const { return a + b; } };
template <class T = auto> struct minus { T operator()(const T &a, const T &b) const { return a - b; } };
template <class T = auto> struct multiplies { T operator()(const T &a, const T &b) const { return a * b; } };
template <class T = auto> struct bit_and { T operator()(const T &a, const T &b) const { return a & b; } };
template <class T = auto> struct bit_or { T operator()(const T &a, const T &b) const { return a | b; } };
template <class T = auto> struct bit_xor { T operator()(const T &a, const T &b) const { return a ^ b; } };
template <class T = auto> struct equal_to { bool operator()(const T &a, const T &b) const { return a == b; } };
template <class T = auto> struct less { bool operator()(const T &a, const T &b) const { return a < b; } };
template <class T = auto> struct greater { bool operator()(const T &a, const T &b) const { return a > b; } };
template <class T = auto> struct greater_equal { bool operator()(const T &a, const T &b) const { return a >= b; } };

} // namespace std
