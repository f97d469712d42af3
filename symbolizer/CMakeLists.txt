crashfold_folder(SUBFOLDERS dwarf elf index
  USES crashfold_remote PkgConfig::elfutils PkgConfig::inflaters PkgConfig::xxhash ${IBERTY_LIBRARY})
