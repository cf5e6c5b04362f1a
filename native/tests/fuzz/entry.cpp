// The program behind `npm run fuzz`. libFuzzer passes over `--target=NAME`, as it does any flag with two dashes.
#include <cstdlib>
#include <string>

#include "tests/fuzz/targets.h"

namespace {

const engine::fuzz::Target* chosen = nullptr;

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  for (const char* argument : std::span(*arguments, size_t(*count))) {
    for (const engine::fuzz::Target& target : engine::fuzz::targets()) {
      if (argument == "--target=" + std::string(target.name)) chosen = &target;
    }
  }
  if (chosen == nullptr) std::exit(EXIT_FAILURE);
  return 0;
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t count) {
  chosen->run({bytes, count});
  return 0;
}
