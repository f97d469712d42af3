find_package(SQLite3 REQUIRED)

crashfold_folder(
  SOURCES connection.cpp open.cpp queries.cpp record.cpp schema.cpp
  USES crashfold_os SQLite::SQLite3)
