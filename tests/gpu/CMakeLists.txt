cmake_minimum_required(VERSION 3.20)
project(tehon-gpu LANGUAGES CXX)

find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(tinyobjloader REQUIRED)
find_package(tomlplusplus REQUIRED)

# The shaders and the bugs are built in, so that the program can be copied to a machine with a GPU.
file(GLOB embedded_files CONFIGURE_DEPENDS shaders/*.glsl bugs.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${embedded_files})
set(EMBEDDED_FILES "")
foreach(path IN LISTS embedded_files)
    cmake_path(GET path FILENAME name)
    file(READ "${path}" text)
    string(APPEND EMBEDDED_FILES "{\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
configure_file(src/embedded.cpp.in embedded.cpp @ONLY)

add_library(tehon-gpu-renderer OBJECT
    src/batching.cpp
    src/bugs.cpp
    src/constants.cpp
    src/context.cpp
    src/culling.cpp
    src/draw.cpp
    src/draw_order.cpp
    src/fog_pass.cpp
    src/image.cpp
    src/main.cpp
    src/mesh.cpp
    src/probe_file.cpp
    src/probe_textures.cpp
    src/program.cpp
    src/render_state.cpp
    src/renderer.cpp
    src/scene_file.cpp
    src/scene_programs.cpp
    src/shader_source.cpp
    src/shadow_pass.cpp
    src/state_keys.cpp
    src/table.cpp
    src/target.cpp
    src/textures.cpp
    "${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp")
target_include_directories(tehon-gpu-renderer PUBLIC src)
target_compile_features(tehon-gpu-renderer PUBLIC cxx_std_20)
target_compile_options(tehon-gpu-renderer PUBLIC -Wall -Wextra -Werror)
target_link_libraries(tehon-gpu-renderer PUBLIC
    CLI11::CLI11 fmt::fmt OpenGL::EGL OpenGL::OpenGL tinyobjloader::tinyobjloader tomlplusplus::tomlplusplus)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_executable(tehon-gpu src/pfm.cpp)
target_link_libraries(tehon-gpu PRIVATE tehon-gpu-renderer)
# The reference for random GLSL.
add_executable(tehon-compute src/compute.cpp src/context.cpp)
target_compile_features(tehon-compute PRIVATE cxx_std_20)
target_link_libraries(tehon-compute PRIVATE fmt::fmt OpenGL::EGL OpenGL::OpenGL)
if(COMMAND tehon_group_for_lint)  # absent when this folder is built alone
    # For the benchmark of whole processes: the same program, writing any format.
    add_executable(tehon-gpu-oiio src/oiio.cpp)
    target_link_libraries(tehon-gpu-oiio PRIVATE tehon-gpu-renderer PkgConfig::OpenImageIO)
    tehon_group_for_lint(tehon-gpu-renderer)
endif()
