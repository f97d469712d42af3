crashfold_folder(SOURCES input.cpp private_spool.cpp spool.cpp USES crashfold_os)
