#include "solver/direct/block_matrix.h"

namespace engine {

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
#pragma GCC unroll 1
        for (int k = 0; k < 6; ++k) blocks[target].addOuter(blocks[a].rows[k], blocks[b].rows[k], -pivots.rows[k][k]);
      }
    }
  }
}

void BlockMatrix::solve(Vec6* b) const {
  for (int row = 0; row < pattern.size; ++row) {
    const Block& pivots = diagonal(row);
    double scaled[6];
    for (int k = 0; k < 6; ++k) {
      double rest = b[row][k];
      for (int above = 0; above < k; ++above) rest -= pivots.rows[above][k] * scaled[above];
      b[row][k] = rest;
      scaled[k] = rest * pivots.rows[k][k];
    }
    for (int index = pattern.rowStarts[row] + 1; index < pattern.rowStarts[row + 1]; ++index) {
      Vec6 sum = b[pattern.columns[index]];
      for (int k = 0; k < 6; ++k) sum.addScaled(blocks[index].rows[k], -scaled[k]);
      b[pattern.columns[index]] = sum;
    }
  }
  for (int row = pattern.size - 1; row >= 0; --row) {
    const Block& pivots = diagonal(row);
    double x[6];
    for (int k = 0; k < 6; ++k) x[k] = b[row][k];
    for (int index = pattern.rowStarts[row] + 1; index < pattern.rowStarts[row + 1]; ++index) {
      for (int k = 0; k < 6; ++k) x[k] -= dot(blocks[index].rows[k], b[pattern.columns[index]]);
    }
    for (int k = 5; k >= 0; --k) {
      for (int after = 5; after > k; --after) x[k] -= pivots.rows[k][after] * x[after];
      b[row][k] = x[k] *= pivots.rows[k][k];
    }
  }
}

}  // namespace engine
