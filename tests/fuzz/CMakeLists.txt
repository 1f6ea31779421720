add_library(haarrier_fuzz_targets STATIC targets.cpp)
target_link_libraries(haarrier_fuzz_targets PUBLIC haarrier_test_support PkgConfig::haarrier_libdeflate)

haarrier_test(fuzz_tests FOLDERS replay LIBRARIES haarrier_fuzz_targets)

# Compiled in every build, so that it keeps compiling; only libFuzzer can link it.
add_library(haarrier_fuzz_entry OBJECT entry.cpp)
target_link_libraries(haarrier_fuzz_entry PRIVATE haarrier_fuzz_targets)
if(HAARRIER_FUZZ)
  add_executable(haarrier_fuzzer $<TARGET_OBJECTS:haarrier_fuzz_entry> targets.cpp ../support/temp_dir.cpp)
  set_target_properties(haarrier_fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_include_directories(haarrier_fuzzer PRIVATE ..)
  target_link_libraries(haarrier_fuzzer PRIVATE haarrier haarrier_internal PkgConfig::haarrier_libdeflate)
  target_link_options(haarrier_fuzzer PRIVATE -fsanitize=fuzzer)
endif()
