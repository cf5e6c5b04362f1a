// The world as coloured lines, for a person to look at. Shapes are read as the narrow phase reads them, so what is
// shown is what collides. Static bodies are a layer of their own, since a level is many lines and seldom changes.
#pragma once

#include "model/model.h"

namespace engine {

/// What a line shows. The host gives each its colour.
enum class Ink : uint8_t { awake, asleep, kinematic, fixed, sensor, bounds, contact, joint };

enum class OutlineLayer : uint8_t { staticColliders, movingColliders, bounds, contacts, joints };

struct Line {
  Vec3 from, to;
};

struct Outline {
  Array<Line> lines;
  /// One for each line.
  Array<Ink> inks;
};

/// Replaces `outline` with one layer, in metres from `origin`. False if memory ran out, which leaves lines out.
bool traceLayer(const Model& model, OutlineLayer layer, const Vec3d& origin, Outline& outline);

/// Changes whenever the layer of static colliders does. It visits every body.
uint32_t staticFingerprint(const Model& model);

}  // namespace engine
