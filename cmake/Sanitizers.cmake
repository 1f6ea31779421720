# Builds that check themselves as they run.
set(HAARRIER_SANITIZE "" CACHE STRING "The sanitizers to build with, such as address,undefined or thread")
option(HAARRIER_FUZZ "Build the fuzzer, which needs Clang" OFF)

if(HAARRIER_SANITIZE)
  # Quoted, as the value holds commas. The library's assertions catch what stays within an allocation.
  add_compile_options("-fsanitize=${HAARRIER_SANITIZE}" -fno-sanitize-recover=all -O1 -g1 -D_GLIBCXX_ASSERTIONS)
  add_link_options("-fsanitize=${HAARRIER_SANITIZE}")
endif()
if(HAARRIER_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
