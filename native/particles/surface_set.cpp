#include "particles/surface_set.h"

#include "tree/node.h"

namespace engine::particles {
namespace {

/// An allowance is these shares of the distance between surfaces, of the particle's move against the mean, and of its
/// fall from rest. A wider allowance finds more pairs, and a narrower one has to find them more often.
constexpr float distanceShare = 0.15F, moveShare = 0.25F, fallShare = 2;

/// The angle in radians, as a root mean square, through which patches may turn before the horizon.
constexpr float maxTurn = 0.15F;
/// When one particle strays, all that have used this share of their allowances get new forecasts with it.
constexpr float renewalShare = 0.7F;

Float4 withLastLane(Float4 row, Float4 last) { return shuffle<0, 1, 2, 7>(row, last); }

}  // namespace

void SurfaceSet::clear() {
  surfaces.clear();
  starts.clear();
  patchCount = nodeCount = horizon_ = 0;
}

bool SurfaceSet::add(StepContext& context) {
  const Vec3d& origin = (surfaces.empty() ? &context : surfaces[0].context)->system->origin;
  const std::span<const Float4> restShape = context.column<Float4>(Column::restShape);
  const Surface surface{&context,
                        pack(Vec3(context.system->origin - origin)),
                        context.column<Patch>(Column::patches),
                        starts.size(),
                        patchCount,
                        nodeCount,
                        restShape.empty() ? nullptr : restShape.data()};
  patchCount += int(surface.patches.size());
  nodeCount += int(context.column<TreeNode>(Column::patchTree).size());
  const int count = starts.size() + context.count;
  return surfaces.push(surface) && starts.resize(count) && positions.resize(count) && ends.resize(count) &&
         strides_.resize(count) && isRenewed.resize(count) && duePasses.resize(count);
}

// The horizon is the end of the step, unless the surfaces turn or crumple so fast that a straight line would soon be
// far from the truth. Two particles of each patch are a sample of that rate.
int SurfaceSet::chooseHorizon() const {
  float sum = 0;
  for (const Surface& surface : surfaces) {
    const Float4 *from = surface.context->starts.data(), *to = surface.context->positions;
    for (const Patch& patch : surface.patches) {
      const Id a = patch.particles[0], b = patch.particles[patch.particleCount - 1];
      const Float4 span = from[b] - from[a], change = to[b] - to[a] - span;
      sum += min(dotRows(change, change) / (dotRows(span, span) + tiny), 1.0F);
    }
  }
  const StepContext& first = *surfaces[0].context;
  const auto left = float(first.substeps - first.substepsDone);
  const float parts = __builtin_ceilf(clamp(left * sqrt(sum / float(patchCount)) / maxTurn, 1, left));
  return first.substepsDone + int(__builtin_ceilf(left / parts));
}

ENGINE_PARTICLE_KERNEL void SurfaceSet::forecast(bool isForAll) {
  if (isForAll) horizon_ = chooseHorizon();
  const StepContext& first = *surfaces[0].context;
  const auto substepsLeft = float(horizon_ - first.substepsDone);
  const float seconds = substepsLeft * first.substep;
  drift = first.meanVelocity * seconds;
  for (const Surface& surface : surfaces) {
    const StepContext& context = *surface.context;
    const Float4 meanMove = context.meanVelocity * seconds, offset = surface.offset;
    const Float4 least = distanceShare * surface.distance() + fallShare * length(context.gravity) * square(seconds) / 2;
    const Float4 most = surface.distance() / 2;
    const Float4 *from = context.starts.data(), *to = context.positions;
    Float4 *start = &starts[surface.firstParticle], *end = &ends[surface.firstParticle];
    Float4* stride = &strides_[surface.firstParticle];
    bool* isNew = &isRenewed[surface.firstParticle];
    for (Id i = 0, count = context.count; i < count; ++i) {
      const Float4 error = abs(to[i] + offset + stride[i] * (substepsLeft - 1) - end[i]);
      isNew[i] = isForAll || (bits(error > renewalShare * splat<3>(end[i])) & 0b111) != 0;
      if (!isNew[i]) continue;
      const Float4 move = (stride[i] = to[i] - from[i]) * substepsLeft;
      start[i] = from[i] + offset;
      end[i] = withLastLane(start[i] + move, least + min(moveShare * maxAcross(abs(move - meanMove)), most));
    }
  }
}

ENGINE_PARTICLE_KERNEL bool SurfaceSet::load(int pass, float largeMove) {
  Float4 excess = 0;
  for (const Surface& surface : surfaces) {
    const StepContext& context = *surface.context;
    const Float4 substepsAfter = float(horizon_ - context.substepsDone - 1), offset = surface.offset;
    const Float4 *from = context.starts.data(), *to = context.positions;
    const Float4 *end = &ends[surface.firstParticle], *stride = &strides_[surface.firstParticle];
    Float4 *start = &starts[surface.firstParticle], *position = &positions[surface.firstParticle];
    uint8_t* duePass = &duePasses[surface.firstParticle];
    for (Id i = 0, count = context.count; i < count; ++i) {
      const Float4 moved = to[i] + offset;
      if (pass == 0 || (bits(abs(moved - position[i]) > largeMove) & 0b111) != 0) duePass[i] = uint8_t(pass);
      excess = max(excess, abs(moved + stride[i] * substepsAfter - end[i]) - splat<3>(end[i]));
      start[i] = from[i] + offset;
      position[i] = withLastLane(moved, context.contactInverseMass(i));
    }
  }
  return maxComponent(xyz(excess)) > 0;
}

// Adding the change, which is zero for most particles, keeps them from being rounded to the set's origin.
ENGINE_PARTICLE_KERNEL void SurfaceSet::store() const {
  for (const Surface& surface : surfaces) {
    const Float4* position = &positions[surface.firstParticle];
    for (Float4& own : std::span(surface.context->positions, size_t(surface.context->count))) {
      own += withLastLane(*position++ - (own + surface.offset), 0);
    }
  }
}

void SurfaceSet::haltAll() {
  horizon_ = 0;
  for (const Surface& surface : surfaces) {
    const StepContext& context = *surface.context;
    for (Id i = 0; i < context.count; ++i) {
      if (context.contactInverseMass(i) > 0) context.positions[i] = context.starts[i];
    }
  }
}

}  // namespace engine::particles
