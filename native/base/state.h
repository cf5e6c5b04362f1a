// All that a later step depends on lives in plain arrays and values, and each owner lists its own here.
// Saving or restoring a world is then one loop, and cannot forget a cache.
#pragma once

#include <cstddef>

#include "base/array.h"

namespace engine {

/// The arrays and values must stay where they are for as long as the registry is used.
class StateRegistry {
 public:
  template <class T>
  void add(Array<T>& array) {
    addPiece(&array, nullptr, sizeof(T));
  }

  template <class T>
  void addValue(T& value) {
    static_assert(std::is_trivially_copyable_v<T>);
    addPiece(nullptr, &value, sizeof(T));
  }

  [[nodiscard]] bool save(Array<std::byte>& bytes) const;
  /// Takes bytes that this registry saved. Without memory, it returns false and changes nothing.
  bool restore(const Array<std::byte>& bytes);

  // For a host that keeps the bytes itself. Each array or value is a piece, and a size is one that the piece once had.

  int pieceCount() const { return pieces_.size(); }
  std::span<std::byte> bytesOf(int piece) const;
  [[nodiscard]] bool reserve(int piece, int byteCount);
  /// Needs room reserved.
  void resize(int piece, int byteCount);

 private:
  struct Piece {
    RawArray* array;
    void* value;
    int elementSize;
  };

  void addPiece(RawArray* array, void* value, int elementSize);

  Array<Piece> pieces_;
};

}  // namespace engine
