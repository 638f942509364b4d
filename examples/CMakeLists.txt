# Builds by itself against an installed tehon, or with -DTEHON_URL=.. fetches and builds one.
cmake_minimum_required(VERSION 3.25)
project(golden_test LANGUAGES CXX)

if(TEHON_URL)
  include(FetchContent)
  FetchContent_Declare(tehon GIT_REPOSITORY ${TEHON_URL} GIT_TAG HEAD)
  FetchContent_MakeAvailable(tehon)
elseif(NOT TARGET tehon::tehon)
  find_package(tehon REQUIRED)
endif()

add_executable(golden_test golden_test.cpp)
target_link_libraries(golden_test PRIVATE tehon::tehon)
