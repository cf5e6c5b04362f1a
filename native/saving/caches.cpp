// The caches begin with four plans, for bodies, colliders, joints and particle systems. A plan is the limit of the
// indices, their count, and each index in the order of loading. The packed sections follow.
#include "saving/caches.h"

namespace engine {
namespace {

struct Plan {
  Id limit;
  std::span<const Id> order;
};

struct Plans {
  Plan bodies, colliders, joints, systems;
};

/// Appends a plan whose indices come from `list(push)`.
template <class List>
void writePlan(Array<uint32_t>& words, Id limit, List&& list) {
  const int at = words.size();
  if (!words.extend(at + 2, uint32_t(limit))) return;
  list([&](Id index) { words.push(uint32_t(index)); });
  words[at + 1] = uint32_t(words.size() - at - 2);
}

/// Reads the plans of caches that have `wordCount` words. No index may come twice in a plan.
bool readPlans(std::span<const uint32_t> words, size_t wordCount, Plans& plans) {
  // A record takes at least two bytes of the caches, even if it is free.
  const size_t greatestLimit = 2 * wordCount;
  for (Plan* plan : {&plans.bodies, &plans.colliders, &plans.joints, &plans.systems}) {
    if (words.size() < 2 || words[0] > greatestLimit || words[1] > words.size() - 2) return false;
    *plan = {Id(words[0]), {reinterpret_cast<const Id*>(words.data() + 2), words[1]}};
    words = words.subspan(2 + plan->order.size());
    saving::IndexSet free;
    if (!free.fill(plan->limit)) return false;
    for (const Id index : plan->order) {
      if (!free.take(index)) return false;
    }
  }
  return true;
}

/// Makes an empty pool's free list the plan's indices.
template <class T>
bool follow(Pool<T>& pool, const Plan& plan) {
  if (!StateAccess::records(pool).extend(plan.limit, {})) return false;
  for (size_t i = plan.order.size(); i-- > 0;)
    pool[plan.order[i]].next = std::exchange(StateAccess::firstFree(pool), plan.order[i]);
  return true;
}

/// A new system takes the lowest free index, so each index that must stay free gets an empty system for now.
bool follow(particles::Store& store, const Plan& plan) {
  auto& extents = StateAccess::extents(store);
  constexpr int columnCount = int(particles::Column::count);
  if (plan.limit > INT32_MAX / columnCount || !extents.extend(plan.limit * columnCount, {})) return false;
  auto& rows = StateAccess::rows(store);
  size_t next = 0;
  for (Id index = 0; index < plan.limit; ++index) {
    const bool isPlanned = next < plan.order.size() && plan.order[next] == index;
    next += size_t(isPlanned);
    const int firstRow = rows.size();
    if (!isPlanned && !rows.extend(firstRow + saving::rowsFor(sizeof(particles::System)), 0)) return false;
    extents[index * columnCount] = {firstRow, isPlanned ? 0 : int(sizeof(particles::System))};
    for (int column = 1; column < columnCount; ++column) extents[index * columnCount + column] = {rows.size(), 0};
  }
  return next == plan.order.size();
}

/// Lists the world's state, with the fat AABBs in place of the trees that hold them.
StateRegistry sectionsOf(World& world, Array<Aabb>& fatAabbs) {
  StateRegistry state;
  state.includesLookups = false;
  world.registerState(state);
  state.add(fatAabbs);
  return state;
}

}  // namespace

bool writeCaches(World& world, std::span<const Id> bodies, std::span<const Id> joints, Array<uint32_t>& words) {
  const int failures = memory::failureCount();
  const Model& model = world.model();
  particles::Store& store = world.particles().store();
  writePlan(words, model.bodies.idLimit(), [&](auto push) { std::ranges::for_each(bodies, push); });
  writePlan(words, model.colliders.idLimit(), [&](auto push) {
    for (const Id body : bodies) model.forEachCollider(model.bodies[body], [&](Id id, const Collider&) { push(id); });
  });
  writePlan(words, model.joints.idLimit(), [&](auto push) { std::ranges::for_each(joints, push); });
  writePlan(words, store.indexLimit(), [&](auto push) {
    for (Id index = 0; index < store.indexLimit(); ++index) {
      if (store.system(index) != nullptr) push(index);
    }
  });

  Array<Aabb> fatAabbs;
  if (!fatAabbs.extend(model.bodies.idLimit(), {})) return false;
  for (const Id body : bodies) {
    if (model.bodies[body].enabled) fatAabbs[body] = world.broadphase().boundsOf(body);
  }
  return packSections(sectionsOf(world, fatAabbs), words) && memory::failureCount() == failures;
}

CacheFault planIndices(World& world, std::span<const uint32_t> words, size_t wordCount) {
  Model& model = world.model();
  Plans plans;
  const bool follows =
      readPlans(words, wordCount, plans) && follow(model.bodies, plans.bodies) &&
      follow(model.colliders, plans.colliders) && follow(StateAccess::joints(model.joints), plans.joints) &&
      model.awake.bodies.reserve(0, plans.bodies.limit) && follow(world.particles().store(), plans.systems);
  return follows ? CacheFault::none : CacheFault::layout;
}

CacheReader::CacheReader(World& world, size_t wordCount)
    : world_(world), checks_(world), state_(sectionsOf(world, fatAabbs_)), sections_(state_, wordCount) {}

CacheFault CacheReader::check(std::span<const uint32_t> words, size_t wordCount) {
  Plans plans;
  if (!readPlans(words, wordCount, plans) || !sections_.isDone()) return CacheFault::layout;

  // Each check may rely on those before it.
  if (!checks_.checkBodies()) return CacheFault::bodies;
  if (!checks_.checkMotion() || !checks_.rebuildTrees(fatAabbs_.span())) return CacheFault::motion;
  if (!checks_.checkJoints()) return CacheFault::joints;
  if (!checks_.checkContacts()) return CacheFault::contacts;
  if (!checks_.checkCharacters()) return CacheFault::characters;
  if (!checks_.checkVehicles()) return CacheFault::vehicles;
  if (!checks_.checkParticles(plans.systems.order)) return CacheFault::particles;
  return checks_.checkIslands() && world_.isValid() ? CacheFault::none : CacheFault::islands;
}

}  // namespace engine
