crashfold_folder(SOURCES input.cpp spool.cpp USES crashfold_os)
