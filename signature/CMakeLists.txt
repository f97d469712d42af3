crashfold_folder(USES crashfold_proto)
crashfold_embed(crashfold_signature built_in_rules ${CMAKE_CURRENT_SOURCE_DIR}/rules.toml)
