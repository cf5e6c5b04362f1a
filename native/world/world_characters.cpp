// What a character is told to do, and when that wakes it.
#include "world/world.h"

namespace engine {

void World::setCharacterTuning(Id body, const CharacterTuning& tuning) {
  if (std::exchange(characters_.of(body).tuning, tuning) != tuning) islands_.wake(body);
}

void World::setWalk(Id body, const Vec3& velocity) {
  characters_.of(body).walk = velocity;
  if (velocity != Vec3{}) islands_.wake(body);
}

void World::jump(Id body, float speed) {
  if (speed > 0 && islands_.wake(body)) characters_.of(body).jump = speed;
}

}  // namespace engine
