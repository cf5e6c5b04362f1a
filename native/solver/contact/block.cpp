#include "solver/contact/block.h"

namespace engine {
namespace {

/// Four points have only three degrees of freedom, so A is singular. Adding this share to its diagonal picks the least
/// of the changes that would do.
constexpr float regularization = 1e-5F;
/// The guesses can go round in a circle, and seldom succeed after this many.
constexpr int mostGuesses = 5;

/// The problem for N points, with each row of A and b divided by its mᵢ, which makes A symmetric. Every loop has a
/// constant length, and unrolls.
template <int N>
class Block {
 public:
  /// A point that the batch lacks stands at the first point, and never pushes.
  ENGINE_INLINE Block(const ContactBatch& batch, const PointUpdate (&updates)[4]) {
    const BatchPoint* points[N];
    for (int i = 0; i < N; ++i) {
      const bool exists = i < 2 || i < batch.pointCount;
      points[i] = &batch.points[exists ? i : 0];
      for (int k = 0; k <= i; ++k) matrix_[i][k] = points[i]->atPoint(points[k]->velocityPerImpulse);
      const auto [impulse, unclamped, massScale] = exists ? updates[i] : PointUpdate{0, -farAway};
      const Float4 inverseMass = matrix_[i][i];
      const Float4 diagonal = inverseMass / massScale;
      leastPivots_[i] = regularization * inverseMass + square(tiny);
      matrix_[i][i] = diagonal + leastPivots_[i];
      impulses_[i] = impulse;
      wanted_[i] = (unclamped - impulse) * diagonal;
      pushes_[i] = unclamped > 0;
    }
  }

  /// Finds the changes for which the points that push are satisfied and the others let go, by A = L D Lᵀ.
  ENGINE_INLINE void solveGuess() {
    Float4 lower[N][N], inversePivots[N], solution[N];
    for (int i = 0; i < N; ++i) changes_[i] = keep(!pushes_[i], -impulses_[i]);
    for (int i = 0; i < N; ++i) {
      solution[i] = missingAt(i);
      Float4 row[N];
      for (int column = 0; column <= i; ++column) row[column] = matrix_[i][column];
      for (int k = 0; k < i; ++k) {
        lower[i][k] = row[k] * inversePivots[k];
        for (int column = k + 1; column <= i; ++column) row[column] -= row[k] * lower[column][k];
        solution[i] -= lower[i][k] * solution[k];
      }
      inversePivots[i] = keep(pushes_[i], 1 / max(row[i], leastPivots_[i]));
    }
    for (int i = N - 1; i >= 0; --i) {
      solution[i] *= inversePivots[i];
      for (int k = i + 1; k < N; ++k) solution[i] -= lower[k][i] * solution[k];
      changes_[i] += solution[i];
    }
  }

  /// Changes the guess for each point that pulls or is too slow, and returns the lanes that had one.
  ENGINE_INLINE Mask4 correctGuess() {
    Mask4 isWrong{};
    for (int i = 0; i < N; ++i) {
      const Mask4 pulls = !(impulses_[i] + changes_[i] >= 0);
      const Mask4 lags = (!pushes_[i]) & (missingAt(i) > regularization * abs(wanted_[i]));
      isWrong = isWrong | pulls | lags;
      pushes_[i] = (pushes_[i] & !pulls) | lags;
    }
    return isWrong;
  }

  ENGINE_INLINE Mask4 solve(Mask4 lanes, PointUpdate (&updates)[4]) {
    Mask4 isWrong = lanes;
    for (int guess = 0; guess < mostGuesses && any(isWrong & lanes); ++guess) {
      solveGuess();
      isWrong = correctGuess();
    }
    const Mask4 isSolved = lanes & !isWrong;
    for (int i = 0; i < N; ++i) updates[i].unclamped = impulses_[i] + keep(isSolved, changes_[i]);
    return isSolved;
  }

 private:
  /// Returns row i of b - A Δ.
  ENGINE_INLINE Float4 missingAt(int i) const {
    Float4 missing = wanted_[i];
    for (int k = 0; k < N; ++k) missing -= (k < i ? matrix_[i][k] : matrix_[k][i]) * changes_[k];
    return missing;
  }

  /// Only the lower triangle is set.
  Float4 matrix_[N][N];
  Float4 leastPivots_[N], wanted_[N], impulses_[N], changes_[N] = {};
  Mask4 pushes_[N];
};

}  // namespace

Mask4 solveBlock(const ContactBatch& batch, Mask4 lanes, PointUpdate (&updates)[4]) {
  if (!any(lanes)) {
    for (PointUpdate& update : std::span(updates, size_t(batch.pointCount))) update.unclamped = update.impulse;
    return lanes;
  }
  return batch.pointCount == 2 ? Block<2>(batch, updates).solve(lanes, updates)
                               : Block<4>(batch, updates).solve(lanes, updates);
}

}  // namespace engine
