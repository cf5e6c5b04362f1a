#include "tree/dynamic_tree.h"

#include <cmath>

#include "base/memory.h"
#include "geometry/tolerances.h"
#include "tests/tree/boxes.h"
#include "tree/static_tree.h"

namespace engine {
namespace {

/// A tree beside the plain list that it should agree with.
struct Mirror {
  DynamicTree tree;
  std::vector<Aabb> boxes;

  explicit Mirror(int idLimit) : boxes(idLimit, Aabb::empty()) {}
  explicit Mirror(const std::vector<Aabb>& all) : Mirror(int(all.size())) {
    EXPECT_TRUE(tree.reserve(int(all.size()), int(all.size())));
    for (Id id = 0; id < Id(all.size()); ++id) put(id, all[id]);
    tree.commit();
  }

  void put(Id id, const Aabb& box) {
    if (isPresent(boxes[id])) {
      tree.update(id, box);
    } else if (tree.reserve(1, id + 1)) {
      tree.insert(id, box);
    } else {
      return;
    }
    boxes[id] = box;
  }
  void move(Id id, const Vec3& by) { put(id, {boxes[id].lower + by, boxes[id].upper + by}); }
  void remove(Id id) {
    tree.remove(id);
    boxes[id] = Aabb::empty();
  }

  void changeAtRandom(Random& random, int count, float removalChance) {
    for (int i = 0; i < count; ++i) {
      const Id id = random.below(int(boxes.size()));
      ASSERT_EQ(tree.contains(id), isPresent(boxes[id]));
      if (random.chance(removalChance)) {
        if (tree.contains(id)) remove(id);
      } else if (tree.contains(id) && random.chance(0.8F)) {
        move(id, random.vector(0.5F));
      } else {
        put(id, randomBox(random, 15));
      }
      if (tree.contains(id)) {
        ASSERT_TRUE(tree.boundsOf(id).lower == boxes[id].lower && tree.boundsOf(id).upper == boxes[id].upper);
      }
    }
  }

  void expectWhole(Random& random) const {
    ASSERT_TRUE(tree.isValid());
    EXPECT_EQ(tree.count(), std::count_if(boxes.begin(), boxes.end(), isPresent));
    expectAgreesWithBruteForce(tree, boxes, random, 15);
  }

  /// Returns the cost of queries, divided by their cost in a freshly built tree.
  double decay() const {
    std::vector<Aabb> present;
    std::copy_if(boxes.begin(), boxes.end(), std::back_inserter(present), isPresent);
    StaticTree fresh;
    EXPECT_TRUE(fresh.build(present));
    return meanNodesVisited(tree.nodes(), present) / meanNodesVisited(fresh.nodes(), present);
  }
};

constexpr double mostDecay = 1.6;

TEST(DynamicTree, AgreesWithBruteForceThroughRandomChanges) {
  Random random(1);
  for (const int idLimit : {3, 20, 1500}) {
    Mirror mirror(idLimit);
    for (int round = 0; round < 600; ++round) {
      const bool draining = round / 100 % 2 == 1;
      mirror.changeAtRandom(random, random.below(random.chance(0.05F) ? idLimit : 12), draining ? 0.95F : 0.1F);
      mirror.tree.commit();
      mirror.expectWhole(random);
    }
  }
}

TEST(DynamicTree, KeepsItsQualityInAnyOrderOfInserts) {
  constexpr int count = 8000;
  Random random(2);
  const auto cubeAt = [](int x, int y, int z) { return Aabb::around(Vec3(Vector3<int>{x, y, z}), uniform(0.55F)); };
  for (int order = 0; order < 4; ++order) {
    Mirror mirror(count + 1);
    mirror.put(count, {uniform(-farAway), {farAway, -30, farAway}});
    for (Id id = 0; id < count; ++id) {
      const Aabb choices[] = {cubeAt(id, 0, 0), cubeAt(id % 90, 0, id / 90), cubeAt(id % 20, id / 400, id / 20 % 20),
                              randomBox(random, 25)};
      mirror.put(id, choices[order]);
      mirror.tree.commit();
      if (id % 1500 == 1499) {
        EXPECT_LT(mirror.decay(), mostDecay) << order << ' ' << id;
        EXPECT_LE(depthOf(mirror.tree.nodes()), 16) << order << ' ' << id;
      }
    }
    EXPECT_LT(mirror.tree.work(), 60 * count) << order;
    for (Id id = 0; id < count * 9 / 10; ++id) {
      mirror.remove(id);
      mirror.tree.commit();
    }
    EXPECT_LT(mirror.decay(), mostDecay) << order;
    mirror.expectWhole(random);
  }
}

TEST(DynamicTree, StaysShallowForIdenticalAndNestedBoxes) {
  Random random(3);
  for (const float growth : {1.0F, 1.01F, 0.99F}) {
    Mirror mirror(2000);
    for (Id id = 0; id < 2000; ++id) {
      mirror.put(id, {{}, uniform(std::pow(growth, float(id)))});
      mirror.tree.commit();
    }
    mirror.expectWhole(random);
    EXPECT_LE(depthOf(mirror.tree.nodes()), 20);
    EXPECT_LT(mirror.tree.work(), 100 * 2000);
  }
}

TEST(DynamicTree, KeepsItsQualityAsItemsMove) {
  constexpr int count = 4000;
  for (const int movers : {40, 400, count}) {
    Random random(4);
    Mirror mirror(randomBoxes(random, count, 25));
    for (int step = 1; step <= 120; ++step) {
      for (Id id = 0; id < movers; ++id) mirror.move(id, Random(id).vector(0.2F));
      mirror.tree.commit();
      if (step % 30 == 0) {
        EXPECT_LT(mirror.decay(), mostDecay) << movers << ' ' << step;
      }
    }
    for (Id id = 0; id < movers; ++id) mirror.put(id, randomBox(random, 25));
    mirror.tree.commit();
    EXPECT_LT(mirror.decay(), mostDecay) << movers;
    mirror.expectWhole(random);
  }
}

TEST(DynamicTree, AFewChangesAmongManyCostLittle) {
  constexpr int count = 100000;
  Random random(5);
  Mirror mirror(randomBoxes(random, count, 100));
  EXPECT_LT(mirror.tree.nodes().size_bytes() + count * (sizeof(TreeItem) + sizeof(Id)), 90U * count);
  const int64_t built = mirror.tree.work();
  mirror.tree.commit();
  EXPECT_EQ(mirror.tree.work(), built);

  constexpr int steps = 1000;
  for (int step = 0; step < steps; ++step) {
    mirror.move(0, {0.1F, 0, 0});
    mirror.put(1, randomBox(random, 100));
    mirror.remove(2 + step);
    mirror.put(2 + step, randomBox(random, 100));
    mirror.tree.commit();
  }
  EXPECT_LT(mirror.tree.work() - built, 100 * steps);
  mirror.expectWhole(random);
}

TEST(DynamicTree, NoCommitRebuildsALargeTreeThatIsStreamedThrough) {
  constexpr int count = 20000;
  constexpr int perCommit = 100;
  const auto boxAt = [](Id id) {
    const int column = id / perCommit;
    return Aabb::around({float(column) - 200, 0, float(id % perCommit) - 50}, uniform(0.3F));
  };
  Random random(9);
  Mirror mirror(2 * count);
  for (Id id = 0; id < count; ++id) mirror.put(id, boxAt(id));
  mirror.tree.commit();
  for (Id first = 0; first < count; first += perCommit) {
    const int64_t before = mirror.tree.work();
    for (Id id = first; id < first + perCommit; ++id) {
      mirror.remove(id);
      mirror.put(count + id, boxAt(count + id));
    }
    mirror.tree.commit();
    ASSERT_LT(mirror.tree.work() - before, count / 2);
    if (first % (count / 8) != 0) continue;
    mirror.expectWhole(random);
    EXPECT_LT(mirror.decay(), mostDecay);
  }
}

TEST(DynamicTree, KeepsItsQualityWhenALargeTreeChangesALittleAtATime) {
  constexpr int count = 10000;
  Random random(10);
  Mirror mirror(count);
  for (int commit = 0; commit < 1500; ++commit) {
    mirror.changeAtRandom(random, 30, 0.2F);
    mirror.tree.commit();
  }
  mirror.expectWhole(random);
  EXPECT_LT(mirror.decay(), mostDecay);
}

TEST(DynamicTree, StaysRightWhereverAnAllocationFails) {
  for (int grants = 0, failures = 1; failures > 0; ++grants) {
    Random random(6);
    Mirror mirror(600);
    const int before = memory::failureCount();
    memory::failAfter(grants);
    for (int round = 0; round < 40; ++round) {
      mirror.changeAtRandom(random, round % 10 == 9 ? 300 : 10, 0.2F);
      mirror.tree.commit();
      mirror.expectWhole(random);
    }
    memory::failAfter(-1);
    failures = memory::failureCount() - before;
    mirror.tree.commit();
    mirror.expectWhole(random);
  }
}

TEST(DynamicTree, ReservedInsertsSurviveACommitWithoutMemory) {
  Random random(7);
  Mirror mirror(400);
  for (Id id = 0; id < 200; ++id) mirror.put(id, randomBox(random, 15));
  mirror.tree.commit();
  ASSERT_TRUE(mirror.tree.reserve(200, 400));
  memory::failAfter(0);
  for (Id id = 0; id < 200; ++id) {
    mirror.put(id, randomBox(random, 100));
    mirror.tree.commit();
    mirror.tree.insert(200 + id, mirror.boxes[200 + id] = randomBox(random, 15));
  }
  mirror.tree.commit();
  memory::failAfter(-1);
  mirror.expectWhole(random);
}

TEST(DynamicTree, ARestoredTreeRepeatsItsFuture) {
  Random random(8);
  Mirror mirror(randomBoxes(random, 500, 15));
  mirror.changeAtRandom(random, 50, 0.3F);
  StateRegistry state;
  mirror.tree.registerState(state);
  Array<std::byte> saved;
  ASSERT_TRUE(state.save(saved));
  const std::vector<Aabb> boxes = mirror.boxes;

  std::vector<Id> orders[2];
  for (std::vector<Id>& order : orders) {
    Random changes(9);
    for (int round = 0; round < 50; ++round) {
      mirror.changeAtRandom(changes, 30, 0.3F);
      mirror.tree.commit();
    }
    mirror.expectWhole(random);
    mirror.tree.query(Aabb::around({}, uniform(100.0F)), [&](Id id) { order.push_back(id); });
    state.restore(saved);
    mirror.boxes = boxes;
  }
  EXPECT_EQ(orders[0], orders[1]);
}

}  // namespace
}  // namespace engine
