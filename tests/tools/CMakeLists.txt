haarrier_test(tool_tests FOLDERS . LIBRARIES haarrier_opencv)
target_compile_definitions(tool_tests PRIVATE HAARRIER_BIN="$<TARGET_FILE_DIR:haarrier_command>"
                                              HAARRIER_CMAKE="${CMAKE_COMMAND}")
add_dependencies(tool_tests haarrier_command)
