#include "graph/coloring.h"

#include <bit>

namespace engine {
namespace {

constexpr uint32_t pairColors = (1U << color::sceneryOverflow) - (1U << color::firstForPairs);
constexpr uint32_t sceneryColors = ~0U << color::firstForScenery;

uint32_t& colorsOf(Model& model, Id body) { return model.awake.bodies.records[model.awake.bodies.slotOf(body)].colors; }

}  // namespace

void addConstraint(Model& model, Id manifold) {
  Manifold& record = model.manifolds[manifold];
  const bool pair = model.bodies[record.bodyA].isDynamic();
  if (record.constraint != noId || !model.isAwake(record.bodyB) || (pair && !model.isAwake(record.bodyA))) return;

  uint32_t& colorsB = colorsOf(model, record.bodyB);
  uint32_t& colorsA = pair ? colorsOf(model, record.bodyA) : colorsB;
  const uint32_t free = (pair ? pairColors : sceneryColors) & ~(colorsA | colorsB);
  int chosen = pair ? color::pairOverflow : color::sceneryOverflow;
  if (free != 0) {
    chosen = std::countr_zero(free);
    colorsA |= 1U << chosen;
    colorsB |= 1U << chosen;
  }
  Array<Constraint>& constraints = model.awake.constraints;
  ENGINE_ASSERT(constraints.size() < constraints.capacity());
  record.constraint = constraints.size();
  constraints.push({manifold, uint8_t(chosen), uint8_t(record.pointCount)});
}

void removeConstraint(Model& model, Id manifold) {
  Manifold& record = model.manifolds[manifold];
  const int index = record.constraint;
  if (index == noId) return;

  Array<Constraint>& constraints = model.awake.constraints;
  const int chosen = constraints[index].color;
  colorsOf(model, record.bodyB) &= ~(1U << chosen);
  if (chosen < color::sceneryOverflow) colorsOf(model, record.bodyA) &= ~(1U << chosen);
  model.manifolds[constraints.back().manifold].constraint = index;
  record.constraint = noId;
  constraints.swapRemove(index);
}

}  // namespace engine
