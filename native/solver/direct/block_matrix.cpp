#include "solver/direct/block_matrix.h"

namespace engine {
namespace {

/// Subtracts aᵀ D⁻¹ b, where D⁻¹ is the diagonal of `pivots`.
ENGINE_INLINE void subtractProduct(Block& target, const Block& a, const Block& pivots, const Block& b) {
#pragma GCC unroll 1
  for (int i = 0; i < 6; ++i) {
    Vec6 row = target.rows[i];
    for (int k = 0; k < 6; ++k) row.addScaled(b.rows[k], -a.rows[k][i] * pivots.rows[k][k]);
    target.rows[i] = row;
  }
}

/// Returns A⁻¹ b, given the factors of a diagonal block A.
ENGINE_INLINE Vec6 substitute(const Block& pivots, const Vec6& b) {
  double x[6], scaled[6];
  for (int k = 0; k < 6; ++k) {
    x[k] = b[k];
    for (int above = 0; above < k; ++above) x[k] -= pivots.rows[above][k] * scaled[above];
    scaled[k] = x[k] * pivots.rows[k][k];
  }
  for (int k = 5; k >= 0; --k) {
    for (int after = 5; after > k; --after) x[k] -= pivots.rows[k][after] * x[after];
    x[k] *= pivots.rows[k][k];
  }
  return Vec6::of({x[0], x[1], x[2]}, {x[3], x[4], x[5]});
}

}  // namespace

void Block::addOuter(const Vec6& a, const Vec6& b, double scale) {
  const Vec6 row = b;
  for (int i = 0; i < 6; ++i) rows[i].addScaled(row, a[i] * scale);
}

void BlockMatrix::factor() const {
  for (int row = 0; row < pattern.size; ++row) {
    const int first = pattern.rowStarts[row], end = pattern.rowStarts[row + 1];
    Block& pivots = blocks[first];
    for (int k = 0; k < 6; ++k) {
      // A pivot is positive but for rounding.
      const double inverse = 1 / max(abs(pivots.rows[k][k]), double(tiny));
#pragma GCC unroll 1
      for (int below = k + 1; below < 6; ++below) {
        const double multiplier = -pivots.rows[k][below] * inverse;
        for (Block* block = blocks + first; block < blocks + end; ++block)
          block->rows[below].addScaled(block->rows[k], multiplier);
      }
      pivots.rows[k][k] = inverse;
    }
    // The Schur complement: each pair of this row's blocks changes the block at which their columns meet.
    for (int a = first + 1; a < end; ++a) {
      for (int b = a, target = pattern.rowStarts[pattern.columns[a]]; b < end; ++b) {
        while (pattern.columns[target] != pattern.columns[b]) ++target;
        subtractProduct(blocks[target], blocks[a], pivots, blocks[b]);
      }
    }
    for (Block* block = blocks + first + 1; block < blocks + end; ++block) {
#pragma GCC unroll 1
      for (int k = 5; k >= 0; --k) {
        Vec6 rest = block->rows[k];
        for (int after = 5; after > k; --after) rest.addScaled(block->rows[after], -pivots.rows[k][after]);
        for (int i = 0; i < 3; ++i) block->rows[k].pairs[i] = rest.pairs[i] * pivots.rows[k][k];
      }
    }
  }
}

void BlockMatrix::solve(Vec6* b) const {
  for (int row = 0; row < pattern.size; ++row) {
    for (int index = pattern.rowStarts[row] + 1; index < pattern.rowStarts[row + 1]; ++index)
      b[pattern.columns[index]].addScaled(blocks[index].mulTransposed(b[row]), -1);
  }
  for (int row = 0; row < pattern.size; ++row) b[row] = substitute(diagonal(row), b[row]);
  for (int row = pattern.size - 1; row >= 0; --row) {
    for (int index = pattern.rowStarts[row] + 1; index < pattern.rowStarts[row + 1]; ++index) {
      const Vec6 x = b[pattern.columns[index]];
      const Vec6* rows = blocks[index].rows;
      for (int i = 0; i < 3; ++i) b[row].pairs[i] -= lanes::Doubles{dot(rows[2 * i], x), dot(rows[2 * i + 1], x)};
    }
  }
}

}  // namespace engine
