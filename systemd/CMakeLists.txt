# systemd looks in lib/, whatever the platform calls its library folder.
foreach(manager IN ITEMS system user)
  configure_file(${manager}/crashfold.service.in ${manager}/crashfold.service @ONLY)
  install(FILES ${manager}/crashfold.socket ${CMAKE_CURRENT_BINARY_DIR}/${manager}/crashfold.service
          DESTINATION lib/systemd/${manager})
endforeach()
install(FILES sysusers.conf DESTINATION lib/sysusers.d RENAME crashfold.conf)
install(FILES tmpfiles.conf DESTINATION lib/tmpfiles.d RENAME crashfold.conf)
