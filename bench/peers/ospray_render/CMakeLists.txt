cmake_minimum_required(VERSION 3.25)
project(ospray-render LANGUAGES CXX)

# Without OSPRay there is nothing to build, and the benchmark skips this peer.
list(PREPEND CMAKE_PREFIX_PATH $ENV{OSPRAY_ROOT})  # Its own Embree and TBB are there too.
find_package(ospray 3 QUIET)
if(NOT ospray_FOUND)
    return()
endif()
find_package(nlohmann_json 3 REQUIRED)

add_executable(ospray-render main.cpp world.cpp)
target_compile_features(ospray-render PRIVATE cxx_std_20)
target_compile_options(ospray-render PRIVATE -Wall -Wextra)
target_link_libraries(ospray-render PRIVATE ospray::ospray nlohmann_json::nlohmann_json)

# OSPRay may bring a newer C++ runtime than the compiler's, which only the loader will find.
target_link_options(ospray-render PRIVATE LINKER:--allow-shlib-undefined)
