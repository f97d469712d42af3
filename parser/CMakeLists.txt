crashfold_folder(SUBFOLDERS formats USES crashfold_correlate)

# Every byte of a log is hashed. Where xxHash can pick its vector code at run time, let it.
include(CheckLibraryExists)
check_library_exists(xxhash XXH3_128bits_update_dispatch "" HAVE_XXHASH_DISPATCH)
target_compile_definitions(crashfold_parser PRIVATE
  $<$<BOOL:${HAVE_XXHASH_DISPATCH}>:CRASHFOLD_XXHASH_DISPATCH>)
