crashfold_folder(USES crashfold_os)
