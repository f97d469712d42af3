find_package(doctest REQUIRED)

# Tests are judged by how soon they answer, and most of that is compiling them.
add_compile_options(-O0)
add_compile_definitions(DOCTEST_CONFIG_SUPER_FAST_ASSERTS)

add_library(test_support STATIC support/main.cpp support/sandbox.cpp)
crashfold_target(test_support)
crashfold_share_headers(test_support test_support <doctest/doctest.h>)
target_link_libraries(test_support PUBLIC doctest::doctest crashfold_os)
set_property(SOURCE support/main.cpp PROPERTY SKIP_PRECOMPILE_HEADERS ON)
set_property(SOURCE support/sandbox.cpp PROPERTY COMPILE_DEFINITIONS
  SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

# Each folder with *_test.cpp files is one suite, linked with the product's folder of that name.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
foreach(source IN LISTS sources)
  get_filename_component(suite ${source} DIRECTORY)
  if(NOT TARGET ${suite}_test)
    add_executable(${suite}_test)
    crashfold_target(${suite}_test)
    crashfold_share_headers(${suite}_test test_support)
    target_link_libraries(${suite}_test PRIVATE test_support $<TARGET_NAME_IF_EXISTS:crashfold_${suite}>)
    add_test(NAME ${suite} COMMAND ${suite}_test)
    set_tests_properties(${suite} PROPERTIES TIMEOUT 600)
  endif()
  target_sources(${suite}_test PRIVATE ${source})
endforeach()

# The same tests, on the other engine.
foreach(suite IN ITEMS service store)
  add_test(NAME ${suite}_postgresql COMMAND ${suite}_test)
  set_tests_properties(${suite}_postgresql PROPERTIES TIMEOUT 600 ENVIRONMENT CRASHFOLD_TEST_POSTGRES=1)
endforeach()

# These run the product, and some the example, so building one of them builds those.
foreach(suite IN ITEMS capture cli cluster daemon handler jobs symbolizer unwind)
  add_dependencies(${suite}_test product)
  if(TARGET mesh AND suite MATCHES "capture|cli")
    add_dependencies(${suite}_test mesh)
  endif()
endforeach()

add_dependencies(gitea_test product)
add_dependencies(publish_test product)
set_tests_properties(gitea PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED")

# Two types of one name in two headers break a program silently, unless one file sees both.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/*.h)
list(FILTER headers EXCLUDE REGEX "^(build[^/]*|cmake|fuzz|handler|tests)/")
list(TRANSFORM headers REPLACE "(.+)" "#include \"\\1\"\n")
string(JOIN "" includes ${headers})
file(CONFIGURE OUTPUT all_headers.cpp CONTENT "${includes}")
add_library(all_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/all_headers.cpp)
crashfold_target(all_headers)
find_package(PostgreSQL REQUIRED)
target_include_directories(all_headers SYSTEM PRIVATE ${PostgreSQL_INCLUDE_DIRS})

# scripts/fuzz builds these with its own flags. This gives clang-tidy their compile commands.
file(GLOB fuzz_sources ${PROJECT_SOURCE_DIR}/fuzz/*.cpp)
add_library(fuzz_sources OBJECT EXCLUDE_FROM_ALL ${fuzz_sources})
crashfold_target(fuzz_sources)
add_dependencies(parser_test crashfold)

# HTTP and the web view are tested from outside, by Debian's Python, which has Selenium.
find_program(SYSTEM_PYTHON python3 HINTS /usr/bin)
set(pytest ${SYSTEM_PYTHON} -B -m pytest -q -rs -p no:cacheprovider)
set(entries ${CMAKE_CURRENT_SOURCE_DIR}/http/entries_test.py)
add_test(NAME http COMMAND ${pytest} ${CMAKE_CURRENT_SOURCE_DIR}/http --ignore ${entries})
add_test(NAME entries COMMAND ${pytest} ${entries})
add_test(NAME web_postgresql COMMAND ${CMAKE_COMMAND} -E env CRASHFOLD_TEST_POSTGRES=1
                                     ${pytest} ${CMAKE_CURRENT_SOURCE_DIR}/http/web_test.py)
set_tests_properties(http entries web_postgresql PROPERTIES TIMEOUT 600 ENVIRONMENT CRASHFOLD_BUILD=${PROJECT_BINARY_DIR})
