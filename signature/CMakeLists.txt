crashfold_folder(
  SOURCES functions.cpp globs.cpp kind.cpp normalize.cpp recursion.cpp rules.cpp signature.cpp
  USES crashfold_proto PkgConfig::toml)
crashfold_embed(crashfold_signature built_in_rules ${CMAKE_CURRENT_SOURCE_DIR}/rules.toml)
