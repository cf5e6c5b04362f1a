// A character goes through a step twice. First its body is lent to the solver, as a frictionless capsule that strives
// for the walk with a limited force. That decides what it does to others: it pushes props, weighs on what it stands on
// and is reported in contacts. Then the body is put back, and the mover decides where it goes among the others' new
// places. Being a dynamic body, it sleeps and wakes with its island, and queries and sensors need not know of it.
#pragma once

#include "character/mover.h"

namespace engine {

class Characters {
 public:
  Characters(Model& model, ContactSet& contacts, Broadphase& broadphase)
      : model_(model), contacts_(contacts), broadphase_(broadphase), surroundings_(model, contacts, broadphase) {}

  /// Stands the body upright, about its feet. False without memory.
  [[nodiscard]] bool add(Id body);
  /// Any body may be given.
  void remove(Id body);

  bool has(Id body) const { return body < places_.size() && places_[body] != noId; }
  Character& of(Id body) { return characters_[places_[body]]; }
  /// None once the ground has been removed, or the character teleported.
  Footing footingOf(Id body);

  /// Before the solver prepares.
  void lend();
  /// After the solver, or in its place. It leaves the bodies as they were before lend().
  void takeBack();
  /// Moves those that were lent, and brings the broad phase up to date.
  void move();

  void registerState(StateRegistry& state);

 private:
  /// What the solver must not change.
  struct Loan {
    Id body;
    Vec3d position;
    float mass;
    float restTime;
  };

  void lend(Character& character, int slot);
  void move(const Loan& loan);
  void keepInBounds(Id body);
  /// The least turn of the body that sets its y axis against gravity.
  Quat upright(const Body& body) const;

  Model& model_;
  ContactSet& contacts_;
  Broadphase& broadphase_;
  Surroundings surroundings_;

  Array<Character> characters_;
  /// By body, as far as the last that has been a character. noId for other bodies.
  Array<int> places_;
  Array<Loan> loans_;
};

}  // namespace engine
