#pragma once

#include <span>

namespace engine {

/// Sorts by `key(item)` in place. Shell's method is a dozen lines of wasm where std::sort is kilobytes for each type,
/// and it is quick on what the engine sorts: lists that are short, or in order already.
template <class T, class Key>
void sortBy(std::span<T> items, Key&& key) {
  const int count = int(items.size());
  T* const data = items.data();
  int ordered = 1;
  while (ordered < count && !(key(data[ordered]) < key(data[ordered - 1]))) ++ordered;
  if (ordered >= count) return;

  // Gaps that shrink by about 2.2 (Gonnet and Baeza-Yates).
  for (int gap = count; gap > 1;) {
    gap = gap < 5 ? 1 : (5 * gap - 1) / 11;
    for (int i = gap; i < count; ++i) {
      const T item = data[i];
      int j = i;
      for (; j >= gap && key(item) < key(data[j - gap]); j -= gap) data[j] = data[j - gap];
      data[j] = item;
    }
  }
}

template <class T>
void sortValues(std::span<T> values) {
  sortBy(values, [](T value) { return value; });
}

}  // namespace engine
