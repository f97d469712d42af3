set(Boost_USE_STATIC_LIBS ON)  # One more shared library would slow every command's start.
find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS url)
pkg_check_modules(systemd REQUIRED libsystemd)  # Its header only: it is loaded on first use.

crashfold_folder(SUBFOLDERS forward http USES crashfold_ingest Boost::headers Boost::url)

file(GLOB web_files CONFIGURE_DEPENDS web/*.css web/*.html web/*.js web/*.svg)
crashfold_embed_files(crashfold_daemon web_files ${web_files})
