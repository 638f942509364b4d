find_package(Catch2 REQUIRED)
find_package(rapidcheck REQUIRED)
add_subdirectory(gpu)

set(TEHON_SHARED "${PROJECT_SOURCE_DIR}/../shared" CACHE PATH "Third-party data, GPU captures and baselines; tests that need them skip without")

file(GLOB test_sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(tehon-tests support/main.cpp support/support.cpp ${test_sources})
target_include_directories(tehon-tests PRIVATE .)
target_link_libraries(tehon-tests PRIVATE tehon_library Catch2::Catch2 rapidcheck)
target_compile_options(tehon-tests PRIVATE -O0)
target_compile_definitions(tehon-tests PRIVATE
  TEHON_SOURCE="${PROJECT_SOURCE_DIR}" TEHON_BUILD="${PROJECT_BINARY_DIR}" TEHON_SHARED="${TEHON_SHARED}")
target_precompile_headers(tehon-tests PRIVATE support/support.h)
set_source_files_properties(support/main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
add_dependencies(tehon-tests tehon tehon-gpu)

foreach(source IN LISTS test_sources)
  cmake_path(GET source STEM name)
  add_test(NAME ${name} COMMAND tehon-tests --filenames-as-tags "[#${name}]")
  set_tests_properties(${name} PROPERTIES ENVIRONMENT RC_PARAMS=seed=7 TIMEOUT 900)
endforeach()
tehon_group_for_lint(tehon-tests)
