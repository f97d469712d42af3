crashfold_folder(USES crashfold_proto Threads::Threads ${CMAKE_DL_LIBS} rt util)
