# OpenCV's names for the command, which tells them apart by the name that it is called by.
set(tool_names opencv_createsamples opencv_traincascade opencv_haartraining opencv_performance
               opencv_visualisation opencv_annotation convert_cascade)

foreach(name IN LISTS tool_names)
  add_custom_command(TARGET haarrier_command POST_BUILD
                     COMMAND ${CMAKE_COMMAND} -E create_symlink haarrier $<TARGET_FILE_DIR:haarrier_command>/${name})
endforeach()

configure_file(cmake/InstallTools.cmake.in InstallTools.cmake @ONLY)
install(SCRIPT ${PROJECT_BINARY_DIR}/InstallTools.cmake)
