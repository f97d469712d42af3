find_package(SQLite3 REQUIRED)

crashfold_folder(
  SOURCES connection.cpp late_symbols.cpp open.cpp queries.cpp record.cpp schema.cpp stacks.cpp
  USES crashfold_os SQLite::SQLite3)
