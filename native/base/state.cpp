#include "base/state.h"

#include <algorithm>
#include <cstring>

namespace engine {

[[gnu::noinline]] void StateRegistry::addPiece(RawArray* array, void* value, int elementSize) {
  pieces_.push({array, value, elementSize});
}

std::span<std::byte> StateRegistry::bytesOf(int piece) const {
  const auto [array, value, elementSize] = pieces_[piece];
  if (array == nullptr) return {static_cast<std::byte*>(value), size_t(elementSize)};
  return {static_cast<std::byte*>(array->data_), size_t(array->size_) * size_t(elementSize)};
}

bool StateRegistry::reserve(int piece, int byteCount) {
  const auto [array, value, elementSize] = pieces_[piece];
  const int count = byteCount / elementSize;
  return array == nullptr || count <= array->capacity_ || array->grow(count, elementSize);
}

void StateRegistry::resize(int piece, int byteCount) {
  if (RawArray* array = pieces_[piece].array) array->size_ = byteCount / pieces_[piece].elementSize;
}

// The pieces' sizes come first, and then the pieces.
bool StateRegistry::save(Array<std::byte>& bytes) const {
  if (!bytes.resize(pieceCount() * int(sizeof(int)))) return false;
  for (int piece = 0; piece < pieceCount(); ++piece) {
    const int size = int(bytesOf(piece).size());
    if (!bytes.resize(bytes.size() + size)) return false;
    std::memcpy(bytes.data() + piece * sizeof(int), &size, sizeof(int));
    std::ranges::copy(bytesOf(piece), bytes.end() - size);
  }
  return true;
}

bool StateRegistry::restore(const Array<std::byte>& bytes) {
  const auto sizeOf = [&](int piece) {
    int size = 0;
    std::memcpy(&size, bytes.data() + piece * sizeof(int), sizeof(int));
    return size;
  };
  for (int piece = 0; piece < pieceCount(); ++piece) {
    if (!reserve(piece, sizeOf(piece))) return false;
  }
  const std::byte* cursor = bytes.data() + pieceCount() * sizeof(int);
  for (int piece = 0; piece < pieceCount(); ++piece) {
    resize(piece, sizeOf(piece));
    std::copy_n(cursor, sizeOf(piece), bytesOf(piece).data());
    cursor += sizeOf(piece);
  }
  return true;
}

}  // namespace engine
