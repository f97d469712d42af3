crashfold_folder(SOURCES descriptor.cpp file.cpp folder.cpp unix_socket.cpp USES crashfold_proto Threads::Threads)
