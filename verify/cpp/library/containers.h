// Sets and maps, as lists. None can be iterated, since LLVM does not say in which order their items come.

namespace llvm {

struct SmallBitVector {
  SmallBitVector() {}
  explicit SmallBitVector(unsigned size, bool isSet = false) : bits(size, isSet) {}

  size_t size() const { return bits.size(); }
  size_t count() const { return llvm::count(bits, true); }
  bool any() const { return is_contained(bits, true); }
  bool none() const { return !any(); }
  bool all() const { return !is_contained(bits, false); }
  bool test(unsigned index) const { return bits[index]; }
  bool &operator[](unsigned index) { return bits[index]; }
  void set(unsigned index) { bits[index] = true; }
  void reset(unsigned index) { bits[index] = false; }

  bool anyCommon(const SmallBitVector &other) const {
    for (auto [a, b] : zip(bits, other.bits))
      if (a && b)
        return true;
    return false;
  }

  SmallVector<bool> bits;
};

using BitVector = SmallBitVector;

template <class T> struct DenseSet {
  size_t size() const { return items.size(); }
  bool empty() const { return items.empty(); }
  bool contains(T item) const { return is_contained(items, item); }
  size_t count(T item) const { return contains(item); }

  // The iterator that it also gives has no model.
  std::pair<bool, bool> insert(T item) {
    bool isNew = !contains(item);
    if (isNew)
      items.push_back(item);
    return {isNew, isNew};
  }

  void insert_range(auto &&range) {
    for (auto &&item : range)
      insert(item);
  }

  void insert(auto first, auto last) { insert_range(make_range(first, last)); }

  SmallVector<T> items;
};

template <class T, unsigned Inline = 0> using SmallDenseSet = DenseSet<T>;
template <class T, unsigned Inline = 0> using SmallSet = DenseSet<T>;
template <class T, unsigned Inline = 0> using SmallSetVector = DenseSet<T>;
template <class Allocator = void> using StringSet = DenseSet<StringRef>;

template <class Key, class T> struct DenseMap {
  size_t size() const { return keys.size(); }
  bool empty() const { return keys.empty(); }
  bool contains(Key key) const { return is_contained(keys, key); }
  size_t count(Key key) const { return contains(key); }
  T lookup(Key key) const { return contains(key) ? values[placeOf(key)] : T(); }

  void insert(std::pair<Key, T> entry) {
    if (!contains(entry.first)) {
      keys.push_back(entry.first);
      values.push_back(entry.second);
    }
  }

  T &operator[](Key key) {
    insert({key, T()});
    return values[placeOf(key)];
  }

  size_t placeOf(Key key) const { return find(keys, key) - keys.begin(); }

  SmallVector<Key> keys;
  SmallVector<T> values;
};

} // namespace llvm

namespace std {
template <class Key, class T> using map = llvm::DenseMap<Key, T>;
} // namespace std

namespace mlir {
// Cloning a region maps its own values by itself. Mapping any other has no model.
struct IRMapping {};
} // namespace mlir
