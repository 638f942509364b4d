cmake_minimum_required(VERSION 3.25)
project(tehon VERSION 0.1.0 LANGUAGES C CXX)

option(TEHON_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TEHON_WERROR "Treat warnings as errors" OFF)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})


include(cmake/dependencies.cmake)
include(cmake/options.cmake)
include(cmake/embed.cmake)
include(cmake/lint.cmake)

# What the library and its two modules share.
file(GLOB base_sources CONFIGURE_DEPENDS src/base/*.cpp)
add_library(tehon_base STATIC ${base_sources} src/image/image.cpp)
target_link_libraries(tehon_base PUBLIC tehon_options PRIVATE TBB::tbb PkgConfig::xxhash ${CMAKE_DL_LIBS})

# OpenImageIO and LLVM are loaded only by commands that need them.
add_library(tehon-codecs MODULE src/image/codecs_module.cpp)
target_link_libraries(tehon-codecs PRIVATE tehon_base PkgConfig::OpenImageIO)

file(GLOB compiler_sources CONFIGURE_DEPENDS src/jit/compiler/*.cpp)
add_library(tehon-compiler MODULE ${compiler_sources})
target_include_directories(tehon-compiler SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(tehon-compiler PRIVATE tehon_base glslang::glslang glslang::SPIRV
                      glslang::glslang-default-resource-limits SPIRV-Tools-opt LLVM)
target_link_options(tehon-compiler PRIVATE LINKER:--exclude-libs,ALL)
target_compile_options(tehon-compiler PRIVATE -O1)
tehon_precompile(tehon-compiler)

file(GLOB library_sources CONFIGURE_DEPENDS src/*/*.cpp)
list(FILTER library_sources EXCLUDE REGEX "/src/(base|cli)/|/src/image/(image|codecs_module).cpp$")
file(GLOB embedded_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src src/*/*.?lsl src/*/*.css src/*/*.js)
tehon_embed(embedded_source ${embedded_files})
add_library(tehon_library STATIC ${library_sources} ${embedded_source})
add_library(tehon::tehon ALIAS tehon_library)
set_target_properties(tehon_library PROPERTIES OUTPUT_NAME tehon)
target_link_libraries(tehon_library PUBLIC tehon_base nlohmann_json::nlohmann_json
                      PRIVATE embree tinyobjloader::tinyobjloader ${tinygltf_library} tomlplusplus::tomlplusplus
                      yaml-cpp)
target_link_options(tehon_library INTERFACE LINKER:-rpath,${PROJECT_BINARY_DIR})
set_source_files_properties(src/workflow/render_job.cpp PROPERTIES
                            COMPILE_DEFINITIONS TEHON_VERSION="${PROJECT_VERSION}" SKIP_PRECOMPILE_HEADERS ON)
add_dependencies(tehon_library tehon-codecs tehon-compiler)
# Little time is spent in these, and they would take most of the build's.
file(GLOB cold_sources CONFIGURE_DEPENDS src/workflow/*.cpp src/load/read_*.cpp src/load/shader_*.cpp src/load/u*.cpp
     src/jit/source.cpp)
if(NOT TEHON_FOR_LINT)
  set_source_files_properties(${cold_sources} PROPERTIES COMPILE_OPTIONS -O1)
endif()
# The code is vectorised by hand. The loops over lanes that are left would become slow gathers.
target_compile_options(tehon_library PRIVATE -fno-tree-vectorize)
tehon_precompile(tehon_library)

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.cpp)
add_executable(tehon ${cli_sources})
target_link_libraries(tehon PRIVATE tehon_library CLI11::CLI11)
target_compile_options(tehon PRIVATE -O1)

if(TEHON_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
tehon_group_for_lint(tehon_base tehon-compiler tehon_library tehon)
