crashfold_folder(SOURCES input.cpp USES crashfold_os)
