find_library(UCS_LIBRARY ucs)
find_path(DMLC_INCLUDE_DIR dmlc/logging.h)
if(UCS_LIBRARY AND DMLC_INCLUDE_DIR)
  add_executable(mesh mesh.cpp)
  crashfold_target(mesh)
  # It crashes on purpose, and for another handler.
  target_compile_options(mesh PRIVATE -g -O2 -fno-sanitize=all)
  target_link_options(mesh PRIVATE -fno-sanitize=all)
  target_compile_definitions(mesh PRIVATE DMLC_LOG_STACK_TRACE=1)
  # libucs installs its handler when it is loaded, though nothing calls it.
  target_link_libraries(mesh PRIVATE -Wl,--no-as-needed ${UCS_LIBRARY})
  set_target_properties(mesh PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endif()
