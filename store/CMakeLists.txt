find_package(SQLite3 REQUIRED)

crashfold_folder(USES crashfold_os SQLite::SQLite3)
