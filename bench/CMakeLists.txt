add_executable(haarrier_bench main.cpp suites.cpp)
set_target_properties(haarrier_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(haarrier_bench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(haarrier_bench PRIVATE haarrier haarrier_internal haarrier_opencv CLI11::CLI11)

add_subdirectory(python)
add_subdirectory(annotations)
add_subdirectory(survey)
add_subdirectory(training)
add_subdirectory(video)

# Slow to compile, so only on request.
find_library(DLIB dlib)
if(DLIB)
  add_executable(haarrier_dlib_bench EXCLUDE_FROM_ALL dlib/main.cpp)
  set_target_properties(haarrier_dlib_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  # dlib chooses its vector instructions when it is compiled.
  target_compile_options(haarrier_dlib_bench PRIVATE -march=native)
  target_link_libraries(haarrier_dlib_bench PRIVATE haarrier haarrier_internal ${DLIB} lapack blas)
endif()
