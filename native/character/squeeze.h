// A solver proxy that is caught between two heavier bodies is a spring between them, which throws them apart. A
// character never bounces, so that rebound is taken back after the solve.
#pragma once

#include "character/character.h"
#include "contacts/contact_set.h"
#include "model/model.h"

namespace engine {

/// A body pins a character if it faces a blow to within 45°. Otherwise the character is squeezed out sideways.
constexpr float pinningCosine = 0.7F;
/// It does so through this many other bodies too.
constexpr int maxBodiesBetween = 4;

/// Stops the bodies that squeezed a character in this step from parting. The impulses on the two are equal and
/// opposite, and no greater than the one that passed through the character.
void absorbRebound(Model& model, const ContactSet& contacts, const CharacterSet& characters, Id character);

}  // namespace engine
