find_package(Boost 1.81 CONFIG REQUIRED)
pkg_check_modules(systemd REQUIRED libsystemd)  # Its header only: it is loaded on first use.

crashfold_folder(USES crashfold_report crashfold_service Boost::headers)
