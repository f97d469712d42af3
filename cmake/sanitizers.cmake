# Every C++ program gets the sanitizers. The handler, which is C and lives in others' programs, doesn't.
set(sanitize -fsanitize=${CRASHFOLD_SANITIZE} -fno-sanitize-recover=all)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${sanitize}>")
add_link_options("$<$<LINK_LANGUAGE:CXX>:${sanitize}>")
configure_file(${CMAKE_CURRENT_LIST_DIR}/sanitizer_options.cpp.in sanitizer_options.cpp @ONLY)
add_library(sanitizer_options OBJECT ${PROJECT_BINARY_DIR}/sanitizer_options.cpp)
target_compile_options(sanitizer_options PRIVATE -fno-sanitize=all)
link_libraries("$<$<LINK_LANGUAGE:CXX>:$<TARGET_OBJECTS:sanitizer_options>>")
