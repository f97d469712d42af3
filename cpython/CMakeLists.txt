add_library(crashfold_cpython STATIC frames.c lines.c)
crashfold_target(crashfold_cpython)
set_target_properties(crashfold_cpython PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_STANDARD 11 C_VISIBILITY_PRESET hidden)
target_compile_options(crashfold_cpython PRIVATE -fasynchronous-unwind-tables)
