crashfold_folder(SOURCES daemon_client.cpp USES crashfold_os)
