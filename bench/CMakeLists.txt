add_executable(haarrier_bench main.cpp suites.cpp)
set_target_properties(haarrier_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(haarrier_bench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(haarrier_bench PRIVATE haarrier haarrier_internal haarrier_opencv CLI11::CLI11)

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/training/CMakeLists.txt)
  add_subdirectory(training)
endif()
