// Tests every query against brute force over all colliders and triangles, in a crowd of all shapes that keeps changing.
#include <algorithm>
#include <map>

#include "collide/distance.h"
#include "model/placement.h"
#include "tests/query/scene.h"

namespace engine::queries {
namespace {

constexpr float tolerance = 3e-4F;
constexpr float crowdSize = 12;

/// The range of distances allowed for a collider's hit. The ends differ only in a borderline case, and an infinite end
/// allows a miss.
struct Allowed {
  float earliest = infinity, latest = infinity;
  Id body = noId;
};
using Expected = std::map<Id, Allowed>;

class Crowd : public testing::TestWithParam<bool>, protected Scene {
 protected:
  Crowd() {
    world.setGravity({});
    addStatic(plane(), center_ + Vec3d{0, -crowdSize - 3, 0});
    addStatic(plane(), center_ + Vec3d{0, crowdSize + 6, 0}, fromRotationVector(Vec3{0.1F, 0, 0.2F}), {2, -1, 1});
    for (int i = 0; i < 90; ++i) addBody();
  }

  /// Calls `ask(scope)` under many filters, with changes and steps between.
  template <class Ask>
  void askOften(int timesPerRound, Ask&& ask) {
    for (int round = 0; round < 6; ++round) {
      for (int i = 0; i < timesPerRound && !HasFailure(); ++i) ask(scope(anyFilter()));
      if (round % 2 == 0) {
        for (int i = 0; i < 25; ++i) change();
      } else {
        for (int i = 0; i < 3; ++i) world.step();
      }
    }
  }

  Vec3d anywhere() { return center_ + Vec3d(random_.vector(crowdSize)); }
  float anyLimit(float most) { return random_.chance(0.3F) ? infinity : random_.between(0, most); }
  Ray anyRay() {
    const Vec3 direction = random_.chance(0.2F) ? Mat3::identity()[random_.below(3)] * -1.0F : random_.direction();
    return {anywhere(), direction, anyLimit(25)};
  }
  QueryShape anyShape() { return {random_.shape(), random_.rotation()}; }

  /// `measure(const Convex&)` gives what is allowed for one convex piece, in the frame about `origin`.
  template <class Measure>
  Expected bruteForce(const QueryFilter& filter, const Vec3d& origin, Measure&& measure) const {
    Expected expected;
    const Model& model = world.model();
    for (Id bodyIndex = 0; bodyIndex < model.bodies.idLimit(); ++bodyIndex) {
      const Body& body = model.bodies[bodyIndex];
      if (!body.inUse || !body.enabled || std::ranges::count(filter.excluded, bodyIndex) > 0) continue;
      model.forEachCollider(body, [&](Id colliderIndex, const Collider& collider) {
        if ((collider.filter.groups & filter.layers) == 0 || (collider.sensor && !filter.includeSensors)) return;
        Allowed& allowed = expected[colliderIndex];
        forEachPiece(place(model, body, collider, origin), [&](const Convex& piece, int) {
          const Allowed own = measure(piece);
          allowed = {min(allowed.earliest, own.earliest), min(allowed.latest, own.latest), bodyIndex};
        });
      });
    }
    return expected;
  }

  /// Checks that `hits` are exactly the expected ones, in order and on their colliders' surfaces, and that `closest` is
  /// the first.
  void expectHits(const Array<Hit>& hits, const Hit& closest, Expected expected, float limit) {
    EXPECT_TRUE(same(closest, hits.empty() ? Hit{} : hits[0]));
    EXPECT_TRUE(
        std::ranges::is_sorted(hits, {}, [](const Hit& a) { return std::tuple(a.distance, a.body, a.collider); }));
    for (const Hit& hit : hits) {
      ASSERT_TRUE(expected.contains(hit.collider));
      const Allowed allowed = expected.extract(hit.collider).mapped();
      const float room = tolerance * max(1.0F, hit.distance / 10);
      EXPECT_EQ(hit.body, allowed.body);
      EXPECT_GE(hit.distance, allowed.earliest - room);
      EXPECT_LE(hit.distance, min(allowed.latest + room, limit));
      EXPECT_NEAR(length(hit.normal), 1, 1e-4);
      if (hit.distance > 0) {
        EXPECT_NEAR(heightOf(hit), 0, room);
      }
      ++hitCounts_[world.model().colliders[hit.collider].type];
    }
    for (const auto& [collider, allowed] : expected) EXPECT_GE(allowed.latest, limit - tolerance) << collider;
  }

  /// Checks that a list with a limit is the start of the whole list.
  template <class List>
  static void expectNearestFew(const Array<Hit>& all, List&& list) {
    Array<Hit> few;
    for (const int most : {1, 3}) {
      list(few, most);
      ASSERT_EQ(few.size(), min(most, all.size()));
      for (int i = 0; i < few.size(); ++i) EXPECT_EQ(few[i].collider, all[i].collider);
    }
  }

  void expectEveryTypeWasHit() { EXPECT_EQ(hitCounts_.size(), size_t(ShapeType::triangle)); }

  static Convex pointAtOrigin() { return {shapeOf(ball(0)).shape, Mat3::identity(), {}}; }

  Random random_{GetParam() ? 1U : 2U};

 private:
  template <class Visit>
  static void forEachPiece(const Placed& placed, Visit&& visit) {
    if (!placed.isMesh()) return visit(placed.asConvex(), noId);
    const PlacedMesh mesh = placed.asMesh();
    for (Id leaf = 0; leaf < placed.mesh->leafCount(); ++leaf) {
      const Trianglex4 triangles = mesh.trianglesOf(leaf);
      for (int i = 0; i < laneCount; ++i) {
        const Vec3 corners[] = {lane(triangles.a, i), lane(triangles.b, i), lane(triangles.c, i)};
        visit(triangleAt(corners), placed.mesh->sourceIndex(leaf, i));
      }
    }
  }

  /// Returns the height of the hit's point above the collider or triangle that it names. The height is measured from a
  /// little way along the normal, which tests the normal too.
  float heightOf(const Hit& hit) const {
    const Model& model = world.model();
    constexpr float lift = 0.02F;
    const Vec3d lifted = hit.point + Vec3d(hit.normal * lift);
    float height = infinity;
    forEachPiece(place(model, model.bodies[hit.body], model.colliders[hit.collider], lifted),
                 [&](const Convex& piece, int triangle) {
                   if (triangle == hit.triangle) height = separation(piece, pointAtOrigin()).distance - lift;
                 });
    return height;
  }

  QueryFilter anyFilter() {
    excluded_.clear();
    if (random_.chance()) return {};
    for (Id bodyIndex = 0; bodyIndex < world.model().bodies.idLimit(); ++bodyIndex) {
      if (random_.chance(0.2F)) excluded_.push_back(bodyIndex);
    }
    return {random_.next(), random_.chance(), excluded_};
  }

  Collider anyCollider(bool mayBeMesh, float spread) {
    Collider collider;
    if (mayBeMesh && random_.chance(0.12F)) {
      collider = grid(4, [&] { return random_.between(-0.5F, 0.5F); });
      collider.size = random_.scale();
    } else {
      const Shape shape = random_.shape();
      collider = colliderOf(shape.type, shape.size);
      collider.halfHeight = shape.halfHeight;
      if (shape.type == ShapeType::hull) collider = hullOf(shape.hull->corners.span(), shape.size);
    }
    collider.offset = random_.vector(spread);
    if (spread > 0) collider.rotation = random_.rotation();
    collider.sensor = random_.chance(0.15F);
    collider.filter.groups = uint64_t(1) << random_.below(64);
    return collider;
  }

  void addBody() {
    BodyDefinition definition;
    definition.type = BodyType(random_.below(3));
    definition.position = anywhere();
    if (random_.chance(0.8F)) definition.rotation = random_.rotation();
    if (random_.chance()) definition.scale = random_.scale(0.6F, 1.5F);
    definition.velocity = random_.vector(10);
    definition.angularVelocity = random_.vector(4);
    definition.asleep = random_.chance();
    // A body gets one collider, a few, or enough to have a tree.
    std::vector<Collider> colliders(random_.chance(0.7F) ? 1 : random_.chance(0.7F) ? 3 : 14);
    const float spread = sqrt(float(colliders.size() - 1));
    for (Collider& collider : colliders) collider = anyCollider(definition.type != BodyType::dynamic, spread);
    bodies_.push_back(world.addBody(definition, colliders));
  }

  void change() {
    const auto chosen = bodies_.begin() + random_.below(int(bodies_.size()));
    const Id bodyIndex = *chosen;
    switch (random_.below(7)) {
      case 0:
        bodies_.erase(chosen);
        return world.removeBody(bodyIndex);
      case 1:
        return addBody();
      case 2: {
        const Vec3d position = anywhere();
        return world.setPose(bodyIndex, position, random_.rotation());
      }
      case 3:
        return world.setScale(bodyIndex, random_.scale(0.6F, 1.5F));
      case 4:
        EXPECT_NE(world.addCollider(bodyIndex, anyCollider(false, 2)), noId);
        return;
      case 5:
        EXPECT_TRUE(world.setEnabled(bodyIndex, !world.body(bodyIndex).enabled));
        return;
      default:
        return world.model().isAwake(bodyIndex) ? world.sleep(bodyIndex) : world.wake(bodyIndex);
    }
  }

  const Vec3d center_ = GetParam() ? farOut : Vec3d{};
  std::vector<Id> bodies_;
  std::vector<Id> excluded_;
  std::map<ShapeType, int> hitCounts_;
};

TEST_P(Crowd, RaysAgreeWithBruteForce) {
  Array<Hit> hits;
  askOften(300, [&](const QueryScope& scope) {
    const Ray ray = anyRay();
    const Expected expected = bruteForce(scope.filter, ray.origin, [&](const Convex& piece) {
      const float t = castRay(piece, {}, ray.direction, infinity).t;
      return Allowed{t, t};
    });
    castRayAll(scope, ray, hits);
    expectHits(hits, castRay(scope, ray), expected, ray.maxDistance);
    EXPECT_EQ(castRayAny(scope, ray), !hits.empty());
    expectNearestFew(hits, [&](Array<Hit>& few, int most) { castRayAll(scope, ray, few, most); });
    for (const Hit& hit : hits) EXPECT_LE(dot(hit.normal, ray.direction), 0);
  });
  expectEveryTypeWasHit();
}

TEST_P(Crowd, ShapeCastsAgreeWithBruteForce) {
  Array<Hit> hits;
  askOften(80, [&](const QueryScope& scope) {
    const Ray path = anyRay();
    const QueryShape shape = anyShape();
    const Expected expected = bruteForce(scope.filter, path.origin, [&](const Convex& piece) {
      Convex moving{shape.shape, toMatrix(shape.rotation), {}};
      const float t = castShape(piece, moving, path.direction, infinity).t;
      if (t == infinity) return Allowed{};
      // A hit is certain if going on a little makes a real overlap.
      moving.position = path.direction * (t + 0.05F);
      return Allowed{t, separation(piece, moving).distance < -2 * touchingDepth ? t : infinity};
    });
    castShapeAll(scope, shape, path, hits);
    expectHits(hits, castShape(scope, shape, path), expected, path.maxDistance);
    expectNearestFew(hits, [&](Array<Hit>& few, int most) { castShapeAll(scope, shape, path, few, most); });
  });
  expectEveryTypeWasHit();
}

TEST_P(Crowd, OverlapsAgreeWithBruteForce) {
  size_t found = 0;
  askOften(100, [&](const QueryScope& scope) {
    const Vec3d position = anywhere();
    QueryShape shape = anyShape();
    shape.shape = scaled(shape.shape, uniform(random_.between(1, 6)));
    const Expected expected = bruteForce(scope.filter, position, [&](const Convex& piece) {
      const float distance = separation(piece, {shape.shape, toMatrix(shape.rotation), {}}, 0).distance;
      return Allowed{distance, distance};
    });
    std::vector<Id> bodies;
    for (const auto& [collider, allowed] : expected) {
      if (allowed.earliest < -touchingDepth) bodies.push_back(allowed.body);
    }
    std::ranges::sort(bodies);
    bodies.erase(std::unique(bodies.begin(), bodies.end()), bodies.end());
    EXPECT_EQ(overlapping(shape, position, scope.filter), bodies);
    found += bodies.size();
  });
  EXPECT_GT(found, 300U);
}

TEST_P(Crowd, ClosestPointsAgreeWithBruteForce) {
  Array<Hit> hits;
  askOften(30, [&](const QueryScope& scope) {
    const Vec3d point = anywhere() + Vec3d(random_.chance(0.2F) ? random_.vector(200) : Vec3{});
    const float limit = anyLimit(6);
    const Expected expected = bruteForce(scope.filter, point, [&](const Convex& piece) {
      const float distance = max(separation(piece, pointAtOrigin()).distance, 0.0F);
      return Allowed{distance, distance};
    });
    closestPointAll(scope, point, limit, hits);
    expectHits(hits, closestPoint(scope, point, limit), expected, limit);
    expectNearestFew(hits, [&](Array<Hit>& few, int most) { closestPointAll(scope, point, limit, few, most); });
    for (const Hit& hit : hits) EXPECT_NEAR(length(hit.point - point), hit.distance, tolerance);
  });
  expectEveryTypeWasHit();
}

INSTANTIATE_TEST_SUITE_P(Queries, Crowd, testing::Bool(),
                         [](const auto& info) { return info.param ? "FarOut" : "AtTheOrigin"; });

}  // namespace
}  // namespace engine::queries
