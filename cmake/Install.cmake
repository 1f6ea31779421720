# What `cmake --install` gives: the headers, the library, its CMake package, the commands and their completions.
include(CMakePackageConfigHelpers)

install(TARGETS haarrier EXPORT haarrier INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/haarrier TYPE INCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/haarrier)
configure_file(cmake/haarrierConfig.cmake.in haarrierConfig.cmake @ONLY)
write_basic_package_version_file(haarrierConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT haarrier NAMESPACE haarrier:: FILE haarrierTargets.cmake DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/haarrierConfig.cmake ${PROJECT_BINARY_DIR}/haarrierConfigVersion.cmake
        DESTINATION ${package_folder})

if(HAARRIER_DETECTOR_ONLY)
  return()
endif()
install(TARGETS haarrier_command)

# The command prints them, so they need a build that can run here.
function(haarrier_completions shell folder name)
  set(script ${PROJECT_BINARY_DIR}/completions.${shell})
  add_custom_command(TARGET haarrier_command POST_BUILD COMMAND haarrier_command completions ${shell} > ${script})
  install(FILES ${script} DESTINATION ${CMAKE_INSTALL_DATADIR}/${folder} RENAME ${name})
endfunction()
if(NOT CMAKE_CROSSCOMPILING)
  haarrier_completions(bash bash-completion/completions haarrier)
  haarrier_completions(zsh zsh/site-functions _haarrier)
  haarrier_completions(fish fish/vendor_completions.d haarrier.fish)
endif()
