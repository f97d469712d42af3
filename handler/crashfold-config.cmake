include(${CMAKE_CURRENT_LIST_DIR}/crashfold-targets.cmake)

# The linker would drop a library that the program never calls.
set_property(TARGET crashfold::crashfold PROPERTY INTERFACE_LINK_OPTIONS
  "LINKER:--push-state,--no-as-needed,$<TARGET_FILE:crashfold::crashfold>,--pop-state")
