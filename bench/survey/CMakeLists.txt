add_executable(haarrier_opencv_detect ../peers/opencv_detect.cpp)
target_link_libraries(haarrier_opencv_detect PRIVATE haarrier_opencv)

haarrier_sources(sources .)
add_executable(haarrier_survey ${sources})
set_target_properties(haarrier_survey PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(haarrier_survey PRIVATE ..)
target_compile_definitions(haarrier_survey PRIVATE HAARRIER_COMMAND="$<TARGET_FILE:haarrier_command>"
                                                   HAARRIER_PEER="$<TARGET_FILE:haarrier_opencv_detect>")
target_compile_options(haarrier_survey PRIVATE -O1)
target_link_libraries(haarrier_survey PRIVATE haarrier_test_support haarrier_opencv)
add_dependencies(haarrier_survey commands haarrier_opencv_detect)
