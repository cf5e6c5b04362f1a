cmake_minimum_required(VERSION 3.20)
project(engine LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(ENGINE_SANITIZE "Build the native tests with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(ENGINE_RACES "Build the native tests with ThreadSanitizer" OFF)
option(ENGINE_FUZZ "Build the libFuzzer targets instead of the tests, with Clang" OFF)
option(ENGINE_CHECKED "Keep assertions in the wasm, and validate the world after each step" OFF)
option(ENGINE_PROFILE "Keep function names in the wasm, for V8 profiles" OFF)

enable_testing()
add_subdirectory(native)
