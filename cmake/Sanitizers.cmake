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

# Checks on the stack and on references force each vector out of its register, which makes training too slow to
# test. Kernels keep those on the buffers that they read and write, and on arithmetic.
function(haarrier_lighten_kernels target)
  set(options -fno-sanitize=null,alignment,pointer-overflow,object-size)
  if(HAARRIER_FUZZ)
    # With the fuzzer's counters, one file takes minutes to compile. One set of vectors is enough here.
    list(APPEND options -fno-sanitize=fuzzer-no-link -mllvm -asan-stack=0 "-DHWY_BROKEN_TARGETS=(HWY_SSE4|HWY_AVX3)")
  elseif(HAARRIER_SANITIZE MATCHES address AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    list(APPEND options -O2 --param=asan-stack=0)
  else()
    return()
  endif()
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "/src/")
  foreach(source IN LISTS sources)
    file(STRINGS ${source} is_kernel REGEX "foreach_target" LIMIT_COUNT 1)
    if(is_kernel)
      set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "${options}")
    endif()
  endforeach()
endfunction()
