#include "solver/contact/block.h"

namespace engine {
namespace {

/// Four points have only three degrees of freedom, so A is singular. Adding this share to its diagonal picks the least
/// of the changes that would do.
constexpr float regularization = 1e-5F;
/// The guesses can go round in a circle, and seldom succeed after this many.
constexpr int mostGuesses = 5;

/// Calls `visit(i)` for each i below N. Each i is a constant, so that arrays which it indexes stay in registers.
template <int N, class Visit>
ENGINE_INLINE void repeat(Visit&& visit) {
  if constexpr (N > 0) {
    repeat<N - 1>(visit);
    visit(std::integral_constant<int, N - 1>{});
  }
}

/// Solves for N points. Each row of A and b is divided by its mᵢ, which makes A symmetric.
template <int N>
ENGINE_INLINE Mask4 solvePivoting(const ContactBatch& batch, Mask4 lanes, PointUpdate (&updates)[4]) {
  // Only the lower triangle is used. A fourth point that the batch lacks stands on the third.
  Float4 matrix[N][N], wanted[N], changes[N];
  Mask4 pushes[N];
  const auto pointAt = [&](int i) -> const BatchPoint& { return batch.points[i < 3 ? i : batch.pointCount - 1]; };
  repeat<N>([&](auto i) {
    repeat<i + 1>([&](auto k) { matrix[i][k] = pointAt(i).atPoint(pointAt(k).velocityPerImpulse); });
    const Float4 diagonal = matrix[i][i] / updates[i].massScale;
    matrix[i][i] = diagonal + (regularization * matrix[i][i] + square(tiny));
    wanted[i] = (updates[i].unclamped - updates[i].impulse) * diagonal;
    pushes[i] = updates[i].unclamped > 0;
  });
  // This is row i of b - A Δ.
  const auto missingAt = [&](auto i) {
    Float4 missing = wanted[i];
    repeat<N>([&](auto k) { missing -= (k < i ? matrix[i][k] : matrix[k][i]) * changes[k]; });
    return missing;
  };

  Mask4 isWrong = lanes;
  for (int guess = 0; guess < mostGuesses && any(isWrong & lanes); ++guess) {
    // The points that do not push let go, and the others are solved by A = L D Lᵀ.
    Float4 lower[N][N], inversePivots[N], solution[N];
    repeat<N>([&](auto i) { changes[i] = keep(!pushes[i], -updates[i].impulse); });
    repeat<N>([&](auto i) {
      Float4 row[N];
      repeat<i + 1>([&](auto column) { row[column] = matrix[i][column]; });
      solution[i] = missingAt(i);
      repeat<i>([&](auto k) {
        lower[i][k] = row[k] * inversePivots[k];
        repeat<i - k>([&](auto after) { row[k + 1 + after] -= row[k] * lower[k + 1 + after][k]; });
        solution[i] -= lower[i][k] * solution[k];
      });
      inversePivots[i] = keep(pushes[i], 1 / max(row[i], regularization * matrix[i][i]));
    });
    repeat<N>([&](auto fromEnd) {
      constexpr int i = N - 1 - fromEnd;
      solution[i] *= inversePivots[i];
      repeat<fromEnd>([&](auto after) { solution[i] -= lower[i + 1 + after][i] * solution[i + 1 + after]; });
      changes[i] += solution[i];
    });

    isWrong = Mask4{};
    repeat<N>([&](auto i) {
      const Mask4 pulls = !(updates[i].impulse + changes[i] >= 0);
      const Mask4 isIdle = !pushes[i];
      const Mask4 lags = isIdle & (missingAt(i) > regularization * abs(wanted[i]));
      isWrong = isWrong | pulls | lags;
      pushes[i] = (pushes[i] & !pulls) | lags;
    });
  }
  const Mask4 isSolved = lanes & !isWrong;
  repeat<N>([&](auto i) { updates[i].unclamped = updates[i].impulse + keep(isSolved, changes[i]); });
  return isSolved;
}

}  // namespace

[[gnu::flatten]] Mask4 solveBlock(const ContactBatch& batch, Mask4 lanes, PointUpdate (&updates)[4]) {
  if (!any(lanes)) {
    for (PointUpdate& update : std::span(updates, size_t(batch.pointCount))) update.unclamped = update.impulse;
    return lanes;
  }
  if (batch.pointCount == 2) return solvePivoting<2>(batch, lanes, updates);
  if (batch.pointCount == 3) updates[3] = {0, -farAway};
  return solvePivoting<4>(batch, lanes, updates);
}

}  // namespace engine
