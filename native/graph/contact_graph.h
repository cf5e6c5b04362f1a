// The serial half of the narrow phase. Making or breaking a manifold touches colours, islands and events, all of which
// are shared, so it is done here, in the order of the active list.
#pragma once

#include "contacts/narrowphase.h"
#include "graph/islands.h"

namespace engine {

class ContactGraph {
 public:
  ContactGraph(Model& model, ContactSet& contacts, Islands& islands)
      : model_(model), contacts_(contacts), islands_(islands) {}

  /// Only ever appends to the active list, so the indices of other changes stay good.
  void apply(const ContactChange& change, std::span<const Manifold> born);
  /// Then takes out of that list the contacts that have parted or have no awake body.
  void prune();

  /// Removes the manifolds that have no points, or all.
  void removeManifolds(Contact& contact, bool all);
  void removeContact(Id contact);

 private:
  struct Leaver {
    Id contact;
    bool parted;
  };

  void addManifolds(Id id, std::span<const Manifold> born);
  void wakeIfPushed(Id contact, Id body, Id by);

  Model& model_;
  ContactSet& contacts_;
  Islands& islands_;
  Array<Leaver> leavers_;
};

}  // namespace engine
