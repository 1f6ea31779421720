# Finds every dependency, then stops once with the names of all that are missing.

set(missing "")

# With conda's compiler, take conda's libraries before the system's.
cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH compiler_folder)
if(DEFINED ENV{CONDA_PREFIX} AND compiler_folder STREQUAL "$ENV{CONDA_PREFIX}/bin")
  list(APPEND CMAKE_PREFIX_PATH $ENV{CONDA_PREFIX})
endif()

# Records Debian's `package` as missing unless the variable named `found` is true.
macro(haarrier_need found package)
  if(NOT ${found})
    list(APPEND missing ${package})
  endif()
endmacro()

# The library is static, so a program that links it links these too. Each macro also notes its search in
# HAARRIER_SEARCHES, for the installed CMake package to repeat.
set(HAARRIER_SEARCHES "")
macro(haarrier_find_linked package name)
  find_package(${name} ${ARGN} QUIET)
  haarrier_need(${name}_FOUND ${package})
  string(JOIN " " search ${name} ${ARGN})
  string(APPEND HAARRIER_SEARCHES "find_dependency(${search})\n")
endmacro()

# The same through pkg-config. The target is PkgConfig::haarrier_<name>.
macro(haarrier_find_linked_module package name)
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(haarrier_${name} QUIET IMPORTED_TARGET ${name})
  endif()
  haarrier_need(haarrier_${name}_FOUND ${package})
  string(APPEND HAARRIER_SEARCHES "haarrier_find_module(${name})\n")
endmacro()

haarrier_find_linked(libc6-dev Threads)

# Headers only: loading Highway's shared library takes as long as scanning a photo.
find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h)
haarrier_need(HIGHWAY_INCLUDE_DIR libhwy-dev)

if(HAARRIER_DETECTOR_ONLY)
  find_path(FMT_INCLUDE_DIR fmt/format.h)
  haarrier_need(FMT_INCLUDE_DIR libfmt-dev)
  add_library(haarrier_fmt INTERFACE)
  target_include_directories(haarrier_fmt SYSTEM INTERFACE ${FMT_INCLUDE_DIR})
  target_compile_definitions(haarrier_fmt INTERFACE FMT_HEADER_ONLY)
  set(HAARRIER_FMT haarrier_fmt)
else()
  haarrier_find_linked(libfmt-dev fmt)
  set(HAARRIER_FMT fmt::fmt)

  find_package(CLI11 QUIET)
  haarrier_need(CLI11_FOUND libcli11-dev)
  find_package(nlohmann_json QUIET)
  haarrier_need(nlohmann_json_FOUND nlohmann-json3-dev)

  haarrier_find_linked(libpugixml-dev pugixml)
  haarrier_find_linked(libc6-dev Iconv)
  haarrier_find_linked(libjpeg-dev JPEG)
  haarrier_find_linked(libpng-dev PNG)
  haarrier_find_linked(libtiff-dev TIFF 4.5)
  haarrier_find_linked(pkg-config PkgConfig)
  haarrier_find_linked_module(libwebp-dev libwebp)
  haarrier_find_linked_module(libwebp-dev libwebpdemux)
  haarrier_find_linked_module(libexif-dev libexif)
  haarrier_find_linked_module(libdeflate-dev libdeflate)
  # For the annotator's server, which the library itself does not hold.
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(EVENT QUIET IMPORTED_TARGET libevent_extra libevent_core)
  endif()
  haarrier_need(EVENT_FOUND libevent-dev)

  # One that has only headers goes in $<BUILD_INTERFACE:>, so that the library's users need not have it.
  set(HAARRIER_FORMAT_LIBRARIES
      $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> pugixml::pugixml Iconv::Iconv JPEG::JPEG PNG::PNG
      TIFF::TIFF PkgConfig::haarrier_libwebp PkgConfig::haarrier_libwebpdemux PkgConfig::haarrier_libexif
      PkgConfig::haarrier_libdeflate)
endif()

if(HAARRIER_PYTHON)
  find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
  haarrier_need(Python_FOUND python3-dev)
endif()

if(HAARRIER_TESTS)
  if(CMAKE_CROSSCOMPILING)
    find_path(GOOGLETEST_SOURCE_DIR googlemock/CMakeLists.txt PATHS /usr/src/googletest)
    haarrier_need(GOOGLETEST_SOURCE_DIR googletest)
  else()
    find_package(GTest QUIET CONFIG COMPONENTS GMock)
    haarrier_need(GTest_FOUND libgmock-dev)
  endif()
  if(NOT HAARRIER_DETECTOR_ONLY)
    # Debian ships OpenCV's CMake package only with all of its modules, so these are found by hand.
    find_path(OPENCV_INCLUDE_DIR opencv2/objdetect.hpp PATH_SUFFIXES opencv4)
    add_library(haarrier_opencv INTERFACE)
    target_include_directories(haarrier_opencv SYSTEM INTERFACE ${OPENCV_INCLUDE_DIR})
    foreach(module objdetect imgcodecs imgproc core)
      find_library(OPENCV_${module} opencv_${module})
      haarrier_need(OPENCV_${module} libopencv-${module}-dev)
      target_link_libraries(haarrier_opencv INTERFACE ${OPENCV_${module}})
    endforeach()
  endif()
endif()

if(missing)
  list(REMOVE_DUPLICATES missing)
  list(JOIN missing " " missing)
  message(FATAL_ERROR "These libraries are missing (by their Debian names):\n  ${missing}\n"
                      "On Debian or Ubuntu:\n  sudo apt-get install ${missing}\n"
                      "Elsewhere, or without root, environment.yml lists conda-forge's packages.\n")
endif()
