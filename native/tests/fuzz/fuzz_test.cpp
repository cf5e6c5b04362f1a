// The targets check for themselves, and abort. This replays what libFuzzer has saved, and needs no libFuzzer.
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <vector>

#include "tests/fuzz/targets.h"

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

}  // namespace engine::fuzz
