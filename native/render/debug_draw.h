// Debug draw: the world as coloured lines. Shapes are placed by the same code as in the narrow phase, so the lines show
// exactly what collides. Static bodies have a layer of their own, because a level has many lines and seldom changes.
#pragma once

#include "model/model.h"
#include "vehicle/vehicles.h"

namespace engine {

/// The category of a line. The host chooses the colour of each category.
enum class DebugColor : uint8_t { awake, asleep, kinematic, staticBody, sensor, bounds, contact, joint };

enum class DebugLayer : uint8_t { staticColliders, movingColliders, bounds, contacts, joints };

struct Line {
  Vec3 from, to;
};

struct DebugLines {
  Array<Line> lines;
  /// The colour of each line.
  Array<DebugColor> colors;
};

/// Replaces `output` with the lines of one layer, in metres from `origin`. Returns false if lines are missing because
/// memory ran out.
bool drawLayer(const Model& model, const Vehicles& vehicles, DebugLayer layer, const Vec3d& origin, DebugLines& output);

/// Returns a hash that changes whenever the layer of static colliders does. It visits every body.
uint32_t staticFingerprint(const Model& model);

}  // namespace engine
