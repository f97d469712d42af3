crashfold_folder(SOURCES descriptor.cpp file.cpp USES crashfold_proto Threads::Threads)
