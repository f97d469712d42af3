find_package(Boost 1.81 CONFIG REQUIRED)

crashfold_folder(
  SOURCES conversation.cpp server.cpp worker.cpp
  USES crashfold_service Boost::headers)
