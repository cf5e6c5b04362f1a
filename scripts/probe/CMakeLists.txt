# Configures only where the native tests can be built. The set-up scripts use it to learn what to install.
cmake_minimum_required(VERSION 3.20)
project(probe LANGUAGES CXX)

if(NOT cxx_std_20 IN_LIST CMAKE_CXX_COMPILE_FEATURES)
  message(FATAL_ERROR "The compiler does not support C++20")
endif()
find_package(GTest REQUIRED)
