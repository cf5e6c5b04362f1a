#include "particles/groups.h"

#include <algorithm>

#include "model/interaction.h"

namespace engine::particles {

bool SystemGroups::reset(Store& store) {
  const Id limit = store.indexLimit();
  surfaces_.clear();
  bounds_.clear();
  places_.clear();
  if (!surfaces_.reserve(limit) || !bounds_.reserve(limit) || !members.reserve(limit) || !places_.extend(limit, noId))
    return false;
  for (Id systemIndex = 0; systemIndex < limit; ++systemIndex) {
    const System* system = store.system(systemIndex);
    if (system == nullptr || system->isFluid) continue;
    surfaces_.push(systemIndex);
    bounds_.push(system->bounds());
  }
  return surfaces_.size() < 2 || tree_.build(bounds_.span());
}

bool SystemGroups::collect(Store& store, Id systemIndex) {
  if (places_[systemIndex] != noId) return false;
  members.clear();
  pairs.clear();
  const auto add = [&](Id index) {
    places_[index] = members.size();
    members.push(index);
  };
  add(systemIndex);
  if (surfaces_.size() < 2 || store.system(systemIndex)->isFluid) return true;

  bool isWhole = true;
  for (int place = 0; place < members.size(); ++place) {
    const System& system = *store.system(members[place]);
    tree_.query(bounds_[int(std::ranges::lower_bound(surfaces_, members[place]) - surfaces_.begin())], [&](Id item) {
      const Id other = surfaces_[item];
      if (!layersMatch(system.collision.asCollider(), store.system(other)->collision.asCollider())) return;
      if (places_[other] == noId) add(other);
      if (places_[other] > place && places_[other] < members.size() && members[places_[other]] == other)
        isWhole &= pairs.push({place, places_[other]});
    });
  }
  return isWhole;
}

}  // namespace engine::particles
