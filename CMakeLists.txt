cmake_minimum_required(VERSION 3.22)
project(haarrier VERSION 0.1.0 LANGUAGES CXX DESCRIPTION "Trains and runs boosted cascade detectors")

option(HAARRIER_TESTS "Build the tests and benchmarks, which need GoogleTest and OpenCV 4" OFF)
option(HAARRIER_PYTHON "Build the Python package, which needs nanobind" OFF)
option(HAARRIER_DETECTOR_ONLY "Build only the detector, which needs no compiled library" OFF)
option(HAARRIER_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# A fused multiply-add rounds once, not twice: boxes and models would differ between processors.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                    $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>
                    $<$<BOOL:${HAARRIER_WERROR}>:-Werror>)

include(cmake/Sanitizers.cmake)
include(GNUInstallDirs)
include(cmake/Dependencies.cmake)

# Sets `result` to the source files of the given folders.
function(haarrier_sources result)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${patterns})
  set(${result} ${files} PARENT_SCOPE)
endfunction()

# Puts the files of `folder` into the library, where the function `name` lists them.
function(haarrier_embed name folder)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*)
  add_custom_command(OUTPUT ${name}.cpp DEPENDS ${files} cmake/EmbedFiles.cmake VERBATIM
                     COMMAND ${CMAKE_COMMAND} "-DFILES=${files}" -DFUNCTION=${name} -DOUTPUT=${name}.cpp
                             -P ${PROJECT_SOURCE_DIR}/cmake/EmbedFiles.cmake)
  target_sources(haarrier PRIVATE ${name}.cpp)
endfunction()

# What the project's own code needs beyond the public headers.
add_library(haarrier_internal INTERFACE)
target_include_directories(haarrier_internal INTERFACE src)
target_include_directories(haarrier_internal SYSTEM INTERFACE ${HIGHWAY_INCLUDE_DIR})
target_link_libraries(haarrier_internal INTERFACE ${HAARRIER_FMT} Threads::Threads)
# Highway's assertions come on in debug builds, and would need its library.
target_compile_definitions(haarrier_internal INTERFACE HWY_IS_DEBUG_BUILD=0)

haarrier_sources(sources src/base src/image src/model src/detect)
add_library(haarrier STATIC ${sources})
add_library(haarrier::haarrier ALIAS haarrier)
target_include_directories(haarrier PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(haarrier PUBLIC cxx_std_20)
target_link_libraries(haarrier PRIVATE $<BUILD_INTERFACE:haarrier_internal> Threads::Threads)

if(NOT HAARRIER_DETECTOR_ONLY)
  haarrier_sources(sources src/io src/samples src/eval src/train src/report)
  target_sources(haarrier PRIVATE ${sources})
  haarrier_embed(model_files models)
  haarrier_embed(web_files web)
  target_link_libraries(haarrier PRIVATE ${HAARRIER_FMT} ${HAARRIER_FORMAT_LIBRARIES})

  haarrier_sources(sources src/cli)
  add_executable(haarrier_command ${sources})
  set_target_properties(haarrier_command PROPERTIES OUTPUT_NAME haarrier)
  target_compile_definitions(haarrier_command PRIVATE HAARRIER_VERSION="${PROJECT_VERSION}")
  target_link_libraries(haarrier_command PRIVATE haarrier haarrier_internal CLI11::CLI11
                        nlohmann_json::nlohmann_json PkgConfig::EVENT)
  add_custom_target(commands DEPENDS haarrier_command)
  include(cmake/Tools.cmake)
endif()

haarrier_lighten_kernels(haarrier)
include(cmake/Install.cmake)
if(HAARRIER_PYTHON)
  add_subdirectory(python)
endif()

if(HAARRIER_TESTS)
  enable_testing()
  add_subdirectory(tests)
  if(NOT HAARRIER_DETECTOR_ONLY)
    add_subdirectory(bench)
  endif()
endif()
