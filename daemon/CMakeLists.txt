# One more shared library would slow every command's start.
option(Boost_USE_STATIC_LIBS "Link Boost.URL statically" ON)
find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS url)

crashfold_folder(SUBFOLDERS forward http USES crashfold_ingest Boost::headers Boost::url)

file(GLOB web_files CONFIGURE_DEPENDS web/*.css web/*.html web/*.js web/*.svg)
crashfold_embed_files(crashfold_daemon web_files ${web_files})
