// The scenes of tests/determinism/scenes.js, built by the same calls in the same order.
#pragma once

#include <iomanip>
#include <numbers>
#include <sstream>

#include "tests/support/scene.h"

namespace engine::golden {

constexpr int count = 256;

inline Collider propOf(World& world, int i) {
  if (i % 6 == 0) return boxOf(uniform(0.5F));
  Collider collider = ballOf(0.5F);
  const auto reshape = [&](ShapeType type, const Vec3& size) {
    collider.type = type;
    collider.size = size;
  };
  if (i % 6 == 2) reshape(ShapeType::capsule, uniform(collider.halfHeight = 0.25F));
  if (i % 6 == 3) reshape(ShapeType::cylinder, {0.5F, 0.25F, 0.5F});
  if (i % 6 == 4) reshape(ShapeType::cone, uniform(0.5F));
  if (i % 6 == 5) {
    const Vec3 points[] = {{0.5F, 0, 0},  {-0.5F, 0, 0.25F}, {0, 0.75F, 0},
                           {0, 0, -0.5F}, {0, -0.25F, 0.5F}, {0.25F, -0.5F, -0.25F}};
    Hull hull;
    if (buildHull(points, 48, hull) == HullResult::built)
      collider.geometry = world.model().geometry.add(std::move(hull));
    reshape(ShapeType::hull, uniform(1.0F));
  }
  return collider;
}

inline BodyDefinition inCell(int i, double gap, double height) {
  BodyDefinition definition;
  definition.position = {gap * (i % 8 - 3.5), height + gap * (i >> 6), gap * ((i >> 3) % 8 - 3.5)};
  return definition;
}

inline void dropProps(World& world, double height) {
  for (int i = 0; i < count; ++i) {
    BodyDefinition definition = inCell(i, 1.25, height);
    definition.angularVelocity = {float(i % 3 - 1), float(i % 5 - 2), float(i % 7 - 3)};
    Collider collider = propOf(world, i);
    collider.material.restitution = float(i % 4) / 8;
    world.addBody(definition, {&collider, 1});
  }
}

inline void contacts(World& world) {
  addGround(world);
  dropProps(world, 1);
}

inline void addCar(World& world) {
  const Id body = add(world, boxOf({0.75F, 0.25F, 1.5F}), {0, 1, 0});
  const VehicleSettings settings{.axes = Quat::identity(),
                                 .hertz = -1,
                                 .dampingRatio = 0.5F,
                                 .travel = -1,
                                 .antiRoll = 1,
                                 .torque = -1,
                                 .maxEngineSpeed = float(6500 * (std::numbers::pi / 30)),
                                 .torqueCurve = {1},
                                 .torquePointCount = 1,
                                 .gears = {16, 16, 8},
                                 .topGear = 2,
                                 .differentialLock = 0.5F,
                                 .brakeTorque = -1,
                                 .assists = true,
                                 .canRollOver = false};
  const auto wheelAt = [](float x, float z) { return WheelDefinition{{x, -0.375F, z}, 0.375F, 0.25F, 1, z > 0, true}; };
  const WheelDefinition wheels[] = {wheelAt(1, 1), wheelAt(-1, 1), wheelAt(1, -1), wheelAt(-1, -1)};
  world.applyEdits();
  if (!world.vehicles().add(body, settings, wheels)) return;
  world.vehicles().setControl(body, VehicleControl::throttle, 1);
  world.vehicles().setControl(body, VehicleControl::steering, 0.25);
}

inline void meshes(World& world) {
  add(world, terrainOf(world, 24, [](float x, float z) { return (x * x + z * z) / 32; }), {}, BodyType::staticBody);
  dropProps(world, 3);
  addCar(world);
}

inline void chains(World& world) {
  addGround(world);
  const Collider collider = boxOf({0.375F, 0.125F, 0.125F});
  Id base = noId;
  for (int i = 0; i < count; ++i) {
    const int link = i % 4;
    const int z = i >> 2;
    const Vec3d anchor{double(link), 3, double(z)};
    BodyDefinition definition;
    definition.position = anchor + Vec3d{0.5, 0, 0};
    definition.velocity.z = float(link * (z % 3 - 1));
    const Id body = world.addBody(definition, {&collider, 1});
    JointSettings settings;
    settings.locks = z % 2 == 0 ? linearLocks : linearLocks | hingeLocks;
    const Quat none = Quat::identity();
    const JointRow limit{.low = -0.0625F, .high = 0.0625F, .coordinate = JointCoordinate::twist};
    world.addJoint({{link > 0 ? base : noId, body}, {anchor, anchor}, {none, none}, none}, settings,
                   {&limit, size_t(z % 4 == 1)});
    base = body;
  }
}

inline void continuous(World& world) {
  addGround(world);
  add(world, boxOf({0.0625F, 20, 20}), {12, 20, 0}, BodyType::staticBody);
  for (int i = 0; i < count; ++i) {
    BodyDefinition definition = inCell(i, 2, 2);
    definition.velocity = {float(100 + i), -float(i % 16), 0};
    definition.settings.bullet = i % 2 == 0;
    Collider collider = propOf(world, i);
    collider.material.restitution = 0.5F;
    world.addBody(definition, {&collider, 1});
  }
}

inline void sleep(World& world) {
  addGround(world);
  for (int i = 0; i < count; ++i) add(world, boxOf(uniform(0.5F)), {2.0 * ((i >> 2) % 8), 0.5 + i % 4, 2.0 * (i >> 5)});
  add(world, ballOf(0.5F), {0.25, 16, 0.25});
}

/// Returns every scene's hash in the format of golden.txt. `play(world, steps)` must take the steps.
template <class Play>
std::string hashAll(Play&& play) {
  std::ostringstream text;
  const auto hash = [&](const char* name, void (*build)(World&), int steps, const Settings& settings = {}) {
    World world(settings);
    build(world);
    play(world, steps);
    text << name << ' ' << std::hex << std::setw(16) << std::setfill('0') << world.hash() << '\n';
  };
  Settings xpbd;
  xpbd.method = Method::xpbd;
  xpbd.substeps = 12;
  hash("contacts", contacts, 90);
  hash("meshes", meshes, 90);
  hash("joints", chains, 60);
  hash("xpbd", chains, 60, xpbd);
  hash("continuous", continuous, 30);
  hash("sleep", sleep, 120);
  return text.str();
}

}  // namespace engine::golden
