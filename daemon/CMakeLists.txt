find_package(Boost 1.81 CONFIG REQUIRED)
pkg_check_modules(systemd REQUIRED libsystemd)  # Its header only: it is loaded on first use.

crashfold_folder(
  SOURCES admission.cpp committer.cpp conversation.cpp job.cpp lanes.cpp log.cpp server.cpp
          spool_drain.cpp symbolizer_process.cpp systemd.cpp
  USES crashfold_report crashfold_service Boost::headers)
