// The targets check for themselves, and abort. These tests keep them running where there is no libFuzzer.
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "tests/fuzz/targets.h"
#include "tests/support/random.h"

namespace engine::fuzz {

TEST(Fuzz, InputsThatOnceFailedPass) {
  if (!std::filesystem::exists(ENGINE_FOUND_FOLDER)) GTEST_SKIP() << "No input has been saved.";
  for (const auto& entry : std::filesystem::directory_iterator(ENGINE_FOUND_FOLDER)) {
    const std::string name = entry.path().filename().string();
    const auto isNamed = [&](const Target& target) { return name.starts_with(target.name); };
    const auto target = std::find_if(targets().begin(), targets().end(), isNamed);
    ASSERT_TRUE(target != targets().end()) << name << " is named after no target";
    std::ifstream file(entry.path(), std::ios::binary);
    target->run(std::vector<uint8_t>(std::istreambuf_iterator<char>(file), {}));
  }
}

TEST(Fuzz, RandomBytesPass) {
  Random random(1);
  for (const Target& target : targets()) {
    for (int round = 0; round < 300; ++round) {
      std::vector<uint8_t> bytes(size_t(random.below(400)));
      for (uint8_t& byte : bytes) byte = uint8_t(random.next());
      target.run(bytes);
    }
  }
}

}  // namespace engine::fuzz
