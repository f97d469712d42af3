crashfold_folder(
  SOURCES crash.cpp json.cpp key.cpp late_symbols.cpp message.cpp pattern.cpp record.cpp requests.cpp time.cpp
  USES fmt::fmt nlohmann_json::nlohmann_json PkgConfig::re2 PkgConfig::xxhash)
