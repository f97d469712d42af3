crashfold_folder(USES crashfold_os Threads::Threads)

file(RELATIVE_PATH to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH to_libexec ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBEXECDIR})
set_property(SOURCE companions.cpp PROPERTY COMPILE_DEFINITIONS
             INSTALLED_LIB="${to_lib}" INSTALLED_LIBEXEC="${to_libexec}")

# LLVM's libunwind goes by the same name, but can't unwind another process.
pkg_check_modules(unwind IMPORTED_TARGET libunwind-ptrace libunwind-generic)
if(NOT unwind_FOUND)
  message(FATAL_ERROR "libunwind-ptrace is missing. On Debian it is in libunwind-dev; "
                      "LLVM's libunwind-N-dev is a different library.")
endif()

add_executable(crashfold-unwind
  unwinder/main.cpp unwinder/memory.cpp unwinder/seizure.cpp unwinder/walker.cpp)
crashfold_target(crashfold-unwind)
crashfold_share_headers(crashfold-unwind crashfold_proto)
# libunwind takes over C++ exceptions unless libgcc_s comes before it.
target_link_libraries(crashfold-unwind PRIVATE gcc_s crashfold_capture PkgConfig::unwind PkgConfig::inflaters)
set_target_properties(crashfold-unwind PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/crashfold)
add_dependencies(product crashfold-unwind)
install(TARGETS crashfold-unwind DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/crashfold)
