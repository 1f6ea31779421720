# A project of its own, which uses the installed library: cmake -S examples -B build-examples
cmake_minimum_required(VERSION 3.22)
project(haarrier_examples LANGUAGES CXX)

find_package(haarrier 0.1 REQUIRED)

foreach(example cats faces_and_eyes)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE haarrier::haarrier)
endforeach()
