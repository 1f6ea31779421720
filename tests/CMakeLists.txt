if(CMAKE_CROSSCOMPILING)
  add_subdirectory(${GOOGLETEST_SOURCE_DIR} googletest EXCLUDE_FROM_ALL)
endif()

# Tests spend their time in the library; optimising them only slows the build.
add_compile_options(-O1)

haarrier_sources(sources support)
add_library(haarrier_test_support STATIC ${sources})
target_include_directories(haarrier_test_support PUBLIC .)
target_compile_definitions(haarrier_test_support PRIVATE HAARRIER_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(haarrier_test_support PUBLIC haarrier haarrier_internal GTest::gmock_main)

# One test program for the given folders.
function(haarrier_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;LIBRARIES")
  haarrier_sources(sources ${arg_FOLDERS})
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE haarrier_test_support ${arg_LIBRARIES})
  add_test(NAME ${name} COMMAND ${name})
endfunction()

haarrier_test(detector_tests FOLDERS base image model detect)
if(NOT HAARRIER_DETECTOR_ONLY)
  haarrier_test(io_tests FOLDERS io LIBRARIES haarrier_opencv ${HAARRIER_FORMAT_LIBRARIES})
  haarrier_test(oracle_tests FOLDERS oracle LIBRARIES haarrier_opencv)
  haarrier_test(training_tests FOLDERS eval train)
  haarrier_test(command_tests FOLDERS cli LIBRARIES haarrier_opencv nlohmann_json::nlohmann_json)
  target_compile_definitions(command_tests PRIVATE HAARRIER_COMMAND="$<TARGET_FILE:haarrier_command>")
  add_dependencies(command_tests commands)
  add_subdirectory(tools)
endif()
