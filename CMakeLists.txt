cmake_minimum_required(VERSION 3.25)
project(crashfold VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Crash backtrace symbolizer and deduplicator")

option(CRASHFOLD_TESTS "Build the tests" OFF)
option(CRASHFOLD_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/folders.cmake)

# What users run, as opposed to the tests. A folder adds its programs to it.
add_custom_target(product)

add_subdirectory(proto)
add_subdirectory(os)
add_subdirectory(symbolizer)
add_subdirectory(parser)
add_subdirectory(signature)
add_subdirectory(input)
add_subdirectory(store)
add_subdirectory(remote)
add_subdirectory(report)
add_subdirectory(service)
add_subdirectory(daemon)
add_subdirectory(cli)

if(CRASHFOLD_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
