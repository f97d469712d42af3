find_package(CLI11 REQUIRED)

add_executable(crashfold
  addr2line.cpp
  capture.cpp
  console.cpp
  doctor.cpp
  export.cpp
  flags.cpp
  ingest.cpp
  inputs.cpp
  list.cpp
  main.cpp
  run.cpp
  serve.cpp
  show.cpp
  symbolize.cpp
  symbols.cpp)
crashfold_target(crashfold)
target_link_libraries(crashfold PRIVATE CLI11::CLI11 crashfold_daemon crashfold_report crashfold_service)
set_property(SOURCE main.cpp PROPERTY COMPILE_DEFINITIONS CRASHFOLD_VERSION="${PROJECT_VERSION}")
add_dependencies(product crashfold)

install(TARGETS crashfold)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ TYPE DOC)
