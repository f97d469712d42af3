crashfold_folder(USES crashfold_proto Boost::headers)
