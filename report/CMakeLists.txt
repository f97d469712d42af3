crashfold_folder(
  SOURCES caught.cpp facts.cpp group.cpp markdown.cpp stack.cpp summary.cpp table.cpp terminal.cpp
  USES crashfold_proto)
