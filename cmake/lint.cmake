# clang-tidy spends nearly all its time in headers, so it reads each folder as one translation unit.
# Names that are private to a file must therefore differ within its folder. Those under load and workflow count as one.
function(tehon_group_for_lint)
  if(NOT TEHON_FOR_LINT)
    return()
  endif()
  foreach(target IN LISTS ARGN)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP
                          UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
      cmake_path(ABSOLUTE_PATH source)
      cmake_path(GET source PARENT_PATH folder)
      string(REGEX REPLACE "(/src/(load|workflow))/[^/]+$" "\\1" folder ${folder})
      cmake_path(GET folder FILENAME group)
      set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
    endforeach()
  endforeach()
endfunction()
