crashfold_folder(USES fmt::fmt nlohmann_json::nlohmann_json PkgConfig::re2 PkgConfig::xxhash
                      tomlplusplus::tomlplusplus Iconv::Iconv)
