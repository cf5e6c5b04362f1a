// Tests whether bodies are near each other by their shapes, for code that cannot rely on their having a contact.
#pragma once

#include "model/model.h"

namespace engine {

/// Returns whether `collider`, of `owner`, is within `distance` of a collider of `other` that it blocks or floats.
/// The distance is at most `speculativeDistance`, and a negative one asks for a penetration.
bool isWithin(const Model& model, const Body& owner, const Collider& collider, const Body& other, float distance);

/// The same as isWithin(), for any collider of `a`.
bool areWithin(const Model& model, const Body& a, const Body& b, float distance);

/// Writes the sensor of one body and the collider of the other that are deepest in each other, or else nearest, and
/// returns whether they overlap.
bool findSensed(const Model& model, const Body& sensor, const Body& visitor, Id* colliders);

}  // namespace engine
