crashfold_folder(
  SOURCES facts.cpp group.cpp markdown.cpp stack.cpp summary.cpp table.cpp terminal.cpp
  USES crashfold_proto)
