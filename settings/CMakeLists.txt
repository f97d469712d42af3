crashfold_folder(USES crashfold_input crashfold_report crashfold_signature crashfold_store
                      crashfold_symbolizer)
