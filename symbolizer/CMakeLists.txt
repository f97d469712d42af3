crashfold_folder(
  SOURCES demangle.cpp locate.cpp modules.cpp names.cpp refute.cpp suspects.cpp symbolizer.cpp
          dwarf/debug_info.cpp dwarf/entries.cpp dwarf/forms.cpp dwarf/functions.cpp dwarf/lines.cpp
          dwarf/outline.cpp dwarf/ranges.cpp dwarf/unit_table.cpp dwarf/units.cpp
          elf/calls.cpp elf/elf_file.cpp elf/elf_image.cpp elf/inflate.cpp elf/mapping.cpp
          index/checked_bytes.cpp index/indexed_image.cpp index/reader.cpp index/writer.cpp
          adding.cpp stored.cpp symbol_store.cpp symbols_json.cpp
          companions.cpp debuginfod.cpp dwarf/split.cpp
  USES crashfold_os PkgConfig::elfutils PkgConfig::inflaters PkgConfig::xxhash ${IBERTY_LIBRARY})
