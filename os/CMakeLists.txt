crashfold_folder(SOURCES descriptor.cpp file.cpp folder.cpp passing.cpp unix_socket.cpp user.cpp
                 USES crashfold_proto Threads::Threads ${CMAKE_DL_LIBS})
