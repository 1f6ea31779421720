# Finds every dependency, then stops once with the names of all that are missing.

set(missing "")

# Records Debian's `package` as missing unless the variable named `found` is true.
macro(haarrier_need found package)
  if(NOT ${found})
    list(APPEND missing ${package})
  endif()
endmacro()

find_package(Threads REQUIRED)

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
  find_package(fmt QUIET)
  haarrier_need(fmt_FOUND libfmt-dev)
  set(HAARRIER_FMT fmt::fmt)

  find_package(CLI11 QUIET)
  haarrier_need(CLI11_FOUND libcli11-dev)
  find_package(pugixml QUIET)
  haarrier_need(pugixml_FOUND libpugixml-dev)
  find_package(Iconv REQUIRED)
  find_package(nlohmann_json QUIET)
  haarrier_need(nlohmann_json_FOUND nlohmann-json3-dev)
  find_package(ZLIB QUIET)
  haarrier_need(ZLIB_FOUND zlib1g-dev)
  find_package(JPEG QUIET)
  haarrier_need(JPEG_FOUND libjpeg-dev)
  find_package(PNG QUIET)
  haarrier_need(PNG_FOUND libpng-dev)
  find_package(TIFF 4.5 QUIET)
  haarrier_need(TIFF_FOUND libtiff-dev)
  find_package(PkgConfig QUIET)
  haarrier_need(PKG_CONFIG_FOUND pkg-config)
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(WEBP QUIET IMPORTED_TARGET libwebp libwebpdemux)
    pkg_check_modules(EXIF QUIET IMPORTED_TARGET libexif)
  endif()
  haarrier_need(WEBP_FOUND libwebp-dev)
  haarrier_need(EXIF_FOUND libexif-dev)

  set(HAARRIER_FORMAT_LIBRARIES
      pugixml::pugixml Iconv::Iconv
      nlohmann_json::nlohmann_json ZLIB::ZLIB JPEG::JPEG PNG::PNG TIFF::TIFF PkgConfig::WEBP PkgConfig::EXIF)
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
  list(JOIN missing " " missing)
  message(FATAL_ERROR "These libraries are missing (by their Debian names):\n  ${missing}\n"
                      "On Debian or Ubuntu:\n  sudo apt-get install ${missing}\n")
endif()
