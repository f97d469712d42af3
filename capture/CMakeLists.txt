crashfold_folder(USES crashfold_os Threads::Threads)

file(RELATIVE_PATH to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH to_libexec ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBEXECDIR})
set_property(SOURCE companions.cpp PROPERTY COMPILE_DEFINITIONS
             INSTALLED_LIB="${to_lib}" INSTALLED_LIBEXEC="${to_libexec}")
