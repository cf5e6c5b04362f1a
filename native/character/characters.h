// The character controllers. A character takes part in a step twice.
//
// First its body acts as a SolverProxy, which decides the character's effect on other bodies. Then the body is restored
// to where it was, and Mover sweeps it among the other bodies at their new poses, which decides where the character
// goes.
//
// Because a character is a dynamic body, it sleeps and wakes with its island, and queries and sensors need no special
// case for it.
#pragma once

#include "character/mover.h"
#include "graph/islands.h"
#include "model/subsystem.h"

namespace engine {

/// A character is identified by its body index, and is removed with its body. It adds nothing to the world's hash,
/// which already covers the body.
class Characters final : public Subsystem {
 public:
  Characters(Model& model, ContactSet& contacts, Broadphase& broadphase, Islands& islands)
      : model_(model),
        contacts_(contacts),
        broadphase_(broadphase),
        islands_(islands),
        collisionCache_(model, contacts, broadphase, characters_) {}

  /// Makes a character of a new body whose first collider is a capsule along y, and rotates it upright about its feet.
  /// Returns false if memory runs out.
  [[nodiscard]] bool add(Id body);
  bool has(Id body) const { return characters_.has(body); }
  Character& of(Id body) { return characters_[body]; }

  // These wake the character if they change its behaviour.
  void setSettings(Id body, const CharacterSettings& settings);
  void setWalk(Id body, const Vec3& velocity);
  void jump(Id body, float speed);
  /// The capsule takes this height in the first step in which there is room for it. The feet stay where they are.
  void setHeight(Id body, float height);
  void dropThrough(Id body);

  /// Returns the character's ground. There is none once the ground is removed or the character is teleported.
  GroundInfo groundOf(Id body);
  /// Returns the height of the character's capsule, before the body's scale is applied.
  float heightOf(Id body) const;
  float waterDepthOf(Id body) { return characters_[body].waterDepth; }

  void runStage(Stage stage) override;
  void cancelStep() override { endSolverProxies(); }
  void registerState(StateRegistry& state) override;
  void writeUpdate(UpdateScope scope, ByteWriter& update) override;
  void applyUpdate(ByteReader& update) override;
  void beforeBodyRemoved(Id body) override;

 private:
  friend struct StateAccess;

  /// Turns each awake character's body into a solver proxy. This runs before the solver prepares its constraints.
  void beginSolverProxies();
  /// Restores the bodies. This runs after the solver, or when the step is cancelled.
  void endSolverProxies();
  /// Runs the mover for each character that was a solver proxy, and updates the broad phase.
  void moveAll();

  void move(const SolverProxy& proxy);
  /// Rotates the body to stand against its gravity.
  void turnUpright(const Character& character);
  /// Returns the body's first collider if that is round, and otherwise null.
  Collider* capsuleOf(Id body) const;
  /// Gives the capsule a height, unless that is zero.
  void resize(Character& character, float height);
  /// Returns the rotation nearest to the body's own whose y axis points against gravity.
  Quat upright(const Body& body) const;

  Model& model_;
  ContactSet& contacts_;
  Broadphase& broadphase_;
  Islands& islands_;
  CharacterSet characters_;
  CollisionCache collisionCache_;
  Array<SolverProxy> proxies_;
};

}  // namespace engine
