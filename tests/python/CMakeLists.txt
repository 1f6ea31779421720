# The slow ones apart, so that CTest can run them side by side.
function(haarrier_python_test name)
  add_test(NAME ${name} COMMAND ${Python_EXECUTABLE} -m pytest -q -p no:cacheprovider ${ARGN}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT
                       "PYTHONPATH=${PROJECT_BINARY_DIR}/python;HAARRIER_BUILD=${PROJECT_BINARY_DIR};CMAKE=${CMAKE_COMMAND}")
endfunction()

haarrier_python_test(python_tests --ignore=test_dask.py --ignore=test_installed_library.py)
haarrier_python_test(dask_tests test_dask.py)
haarrier_python_test(install_tests test_installed_library.py)
