# Assembles the package in <build>/python, to put on PYTHONPATH. A wheel installs the component `python`.
if(NOT nanobind_ROOT)
  execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                  OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
find_package(nanobind 3 CONFIG QUIET)
if(NOT nanobind_FOUND)
  message(FATAL_ERROR "nanobind 3 is missing:\n  ${Python_EXECUTABLE} -m pip install nanobind\n")
endif()

# Warnings in nanobind's own sources are not ours to mend.
get_directory_property(our_options COMPILE_OPTIONS)
set_directory_properties(PROPERTIES COMPILE_OPTIONS "")

set(package ${CMAKE_CURRENT_BINARY_DIR}/haarrier)
haarrier_sources(sources native)
nanobind_add_module(haarrier_python STABLE_ABI NB_SUPPRESS_WARNINGS NB_DOMAIN haarrier ${sources})
set_target_properties(haarrier_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})
target_compile_options(haarrier_python PRIVATE ${our_options})
target_compile_definitions(haarrier_python PRIVATE HAARRIER_VERSION="${PROJECT_VERSION}")
target_link_libraries(haarrier_python PRIVATE haarrier haarrier_internal)
# Exporting nothing keeps calls direct, imports quick, and our symbols apart from other modules'.
target_link_options(haarrier_python PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)
add_dependencies(haarrier_python commands)

file(MAKE_DIRECTORY ${package}/bin)
file(CREATE_LINK ${PROJECT_BINARY_DIR}/haarrier ${package}/bin/haarrier SYMBOLIC)
file(GLOB modules CONFIGURE_DEPENDS haarrier/*.py haarrier/*.pyi haarrier/py.typed)
foreach(module IN LISTS modules)
  cmake_path(GET module FILENAME name)
  file(CREATE_LINK ${module} ${package}/${name} SYMBOLIC)
endforeach()

if(SKBUILD)
  install(TARGETS haarrier_python DESTINATION haarrier COMPONENT python)
  install(TARGETS haarrier_command DESTINATION haarrier/bin COMPONENT python)
  foreach(name haarrier ${tool_names})
    string(REGEX REPLACE "^haarrier$" "" tool ${name})
    configure_file(launcher.sh.in scripts/${name} @ONLY)
    install(PROGRAMS ${CMAKE_CURRENT_BINARY_DIR}/scripts/${name} DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
  endforeach()
endif()
