crashfold_folder(
  SOURCES batcher.cpp client.cpp reading.cpp service.cpp settings.cpp settings_file.cpp source.cpp
          spooled.cpp stack_cache.cpp stack_key.cpp
  USES crashfold_input crashfold_parser crashfold_remote crashfold_signature crashfold_store
       crashfold_symbolizer PkgConfig::toml)
