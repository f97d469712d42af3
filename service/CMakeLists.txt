crashfold_folder(
  SOURCES batcher.cpp checkup.cpp checkup_program.cpp client.cpp collector.cpp keeper.cpp
          reading.cpp service.cpp settings.cpp settings_file.cpp source.cpp spooled.cpp
          stack_cache.cpp stack_key.cpp twins.cpp watch.cpp
  USES crashfold_capture crashfold_input crashfold_parser crashfold_remote crashfold_report
       crashfold_signature crashfold_store crashfold_symbolizer PkgConfig::toml)
