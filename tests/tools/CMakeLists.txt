haarrier_test(tool_tests FOLDERS .)
target_compile_definitions(tool_tests PRIVATE HAARRIER_BIN="$<TARGET_FILE_DIR:haarrier_command>")
add_dependencies(tool_tests haarrier_command)
