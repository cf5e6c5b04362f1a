// A constraint takes the first colour that neither of its bodies has, and keeps it until it ends or sleeps. A body's
// colours are the bits of one word, so the choice is one instruction. Bodies that the solver never moves take none.
#pragma once

#include "model/model.h"

namespace engine {

/// Hands a manifold to the solver, unless it is there already or one of its dynamic bodies sleeps. There is always room
/// for every manifold.
void addConstraint(Model& model, Id manifold);

/// Takes it back, if it is there.
void removeConstraint(Model& model, Id manifold);

/// The same for a joint, which is also idle while either body is disabled or neither is dynamic.
void addJointConstraint(Model& model, Id joint);
void removeJointConstraint(Model& model, Id joint);

}  // namespace engine
