find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(crashfold ${sources})
crashfold_target(crashfold)
crashfold_share_headers(crashfold crashfold_proto)
target_link_libraries(crashfold PRIVATE CLI11::CLI11 crashfold_daemon crashfold_doctor crashfold_publish)
set_property(SOURCE main.cpp PROPERTY COMPILE_DEFINITIONS CRASHFOLD_VERSION="${PROJECT_VERSION}")
crashfold_embed(crashfold manual_outline manual.roff)
add_dependencies(product crashfold)

install(TARGETS crashfold)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ TYPE DOC)
