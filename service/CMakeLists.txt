crashfold_folder(SOURCES settings.cpp settings_file.cpp USES crashfold_os PkgConfig::toml)
