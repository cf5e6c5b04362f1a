file(GLOB_RECURSE engineSources CONFIGURE_DEPENDS *.cpp)
file(GLOB_RECURSE testSources CONFIGURE_DEPENDS tests/*.cpp)
list(REMOVE_ITEM engineSources ${testSources})
list(FILTER testSources EXCLUDE REGEX "/tests/fuzz/entry.cpp$")
if(ENGINE_TEST_LAYERS)
  list(FILTER testSources INCLUDE REGEX "/tests/(${ENGINE_TEST_LAYERS})/")
endif()

include_directories(${CMAKE_CURRENT_SOURCE_DIR})

# With no fused multiply-add and no fast-math, native and wasm builds give the same bits.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra)
set(engineOptions -fno-exceptions -fno-rtti)
# Parsing these takes longer than compiling most of the files that include them.
set(standardHeaders <algorithm> <array> <atomic> <bit> <cstring> <limits> <span> <utility>)

if(EMSCRIPTEN)
  set(wasmOptions -O3 -flto -msimd128 -mbulk-memory -mnontrapping-fptoint -matomics)
  if(ENGINE_QUICK)
    # The same results from a larger and slower module, which links in a second.
    list(REMOVE_ITEM wasmOptions -O3 -flto)
    list(APPEND wasmOptions -O1)
  endif()

  function(add_wasm_module name)
    add_executable(${name} ${ARGN})
    set_target_properties(${name} PROPERTIES SUFFIX .wasm)
    target_compile_definitions(${name} PRIVATE $<$<NOT:$<BOOL:${ENGINE_CHECKED}>>:NDEBUG>)
    target_compile_options(${name} PRIVATE ${wasmOptions} ${engineOptions})
    target_link_options(${name} PRIVATE ${wasmOptions} ${engineOptions}
      # No JavaScript glue. PURE_WASI also drops the import that announces growth, so a step never calls out.
      --no-entry -sSTANDALONE_WASM -sPURE_WASI -Wno-experimental
      # A standalone module grows by exactly the pages it lacks. The stack lies first, so overflowing it traps.
      -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=1MB -sMAXIMUM_MEMORY=2GB -sSTACK_SIZE=256KB -Wl,--stack-first
      # Out of memory is a null pointer, which the engine turns into an error.
      -sMALLOC=emmalloc -sABORTING_MALLOC=0
      # Binaryen would merge a whole step into one function, which V8 is slow to optimise and no profile can see into.
      # It may fold small offsets into loads, since the first kilobyte is the far end of the stack.
      # Folding the ends of like branches saves nearly a kilobyte, and so does repeating its passes until they gain nothing.
      -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=100,--low-memory-unused,--code-folding,--converge
      # conda-forge has Binaryen 121, which works, where this Emscripten asks for 123.
      -Wno-version-check
      $<$<BOOL:${ENGINE_PROFILE}>:--profiling-funcs>)
  endfunction()

  file(GLOB decompositionSources CONFIGURE_DEPENDS tools/decomposition/*.cpp)
  add_subdirectory(tools/decomposition)

  list(REMOVE_ITEM engineSources ${decompositionSources})
  add_wasm_module(engine ${engineSources})
  # scripts/lib/split.mjs finds the functions that it moves by name, and then drops the names unless they are wanted.
  target_link_options(engine PRIVATE --profiling-funcs)
  if(ENGINE_QUICK)
    # A precompiled header holds for one level of optimisation only.
    target_precompile_headers(engine PRIVATE ${standardHeaders})
  else()
    include(optimisation.cmake)
  endif()
  return()
endif()

# Named outright in compile_commands.json, since clang-tidy does not find conda's standard library by itself.
set(CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
list(FILTER CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES INCLUDE REGEX "/c[+][+]")

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_compile_options(-msse4.1)
endif()
if(ENGINE_SANITIZE)
  add_compile_options(-g -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()
if(ENGINE_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
if(ENGINE_RACES)
  add_compile_options(-g1 -fsanitize=thread)
  add_link_options(-fsanitize=thread)
endif()

# NDEBUG stays undefined here, which keeps ENGINE_ASSERT on.
add_library(engine STATIC ${engineSources})
target_compile_options(engine PRIVATE $<IF:$<BOOL:${ENGINE_RACES}>,-O1,-O2> ${engineOptions})
target_precompile_headers(engine PRIVATE ${standardHeaders})
# GCC 12's vectoriser drops the rounding from a double that goes through a float and back.
target_compile_options(engine PRIVATE -fno-tree-vectorize -fno-tree-slp-vectorize)

if(ENGINE_FUZZ)
  add_executable(engine_fuzz tests/fuzz/entry.cpp tests/fuzz/targets.cpp)
  target_compile_options(engine_fuzz PRIVATE -O1 ${engineOptions})
  target_link_options(engine_fuzz PRIVATE -fsanitize=fuzzer)
  target_link_libraries(engine_fuzz PRIVATE engine)
  return()
endif()

find_package(GTest REQUIRED)
find_package(Threads REQUIRED)
add_executable(engine_tests ${testSources})
# Test bodies take far longer to optimise than to run.
target_compile_options(engine_tests PRIVATE -O1)
set_source_files_properties(tests/threads/threads_test.cpp PROPERTIES
  COMPILE_DEFINITIONS "ENGINE_GOLDEN_FILE=\"${PROJECT_SOURCE_DIR}/tests/determinism/golden.txt\"")
set_source_files_properties(tests/fuzz/fuzz_test.cpp PROPERTIES
  COMPILE_DEFINITIONS "ENGINE_FOUND_FOLDER=\"${CMAKE_CURRENT_SOURCE_DIR}/tests/fuzz/found\"")
target_precompile_headers(engine_tests PRIVATE <gtest/gtest.h>)
target_link_libraries(engine_tests PRIVATE engine GTest::gtest_main Threads::Threads)
add_test(NAME engine_tests COMMAND engine_tests)
