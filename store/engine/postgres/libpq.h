#pragma once

#include <libpq-fe.h>

#include <memory>

#include "os/library.h"

namespace crashfold::store::postgres {

struct Libpq {
  Library library{"libpq.so.5", "use a PostgreSQL database"};
  CRASHFOLD_IMPORT(PQclear);
  CRASHFOLD_IMPORT(PQcmdTuples);
  CRASHFOLD_IMPORT(PQconnectdbParams);
  CRASHFOLD_IMPORT(PQconninfoFree);
  CRASHFOLD_IMPORT(PQconninfoParse);
  CRASHFOLD_IMPORT(PQconsumeInput);
  CRASHFOLD_IMPORT(PQenterPipelineMode);
  CRASHFOLD_IMPORT(PQerrorMessage);
  CRASHFOLD_IMPORT(PQexitPipelineMode);
  CRASHFOLD_IMPORT(PQfinish);
  CRASHFOLD_IMPORT(PQflush);
  CRASHFOLD_IMPORT(PQfreemem);
  CRASHFOLD_IMPORT(PQftype);
  CRASHFOLD_IMPORT(PQgetResult);
  CRASHFOLD_IMPORT(PQgetisnull);
  CRASHFOLD_IMPORT(PQgetvalue);
  CRASHFOLD_IMPORT(PQisBusy);
  CRASHFOLD_IMPORT(PQnfields);
  CRASHFOLD_IMPORT(PQntuples);
  CRASHFOLD_IMPORT(PQparameterStatus);
  CRASHFOLD_IMPORT(PQpingParams);
  CRASHFOLD_IMPORT(PQpipelineSync);
  CRASHFOLD_IMPORT(PQresultErrorField);
  CRASHFOLD_IMPORT(PQresultStatus);
  CRASHFOLD_IMPORT(PQsendPrepare);
  CRASHFOLD_IMPORT(PQsendQuery);
  CRASHFOLD_IMPORT(PQsendQueryPrepared);
  CRASHFOLD_IMPORT(PQsetNoticeProcessor);
  CRASHFOLD_IMPORT(PQsetSingleRowMode);
  CRASHFOLD_IMPORT(PQsetnonblocking);
  CRASHFOLD_IMPORT(PQsocket);
  CRASHFOLD_IMPORT(PQstatus);
  CRASHFOLD_IMPORT(PQunescapeBytea);
};

/// Loads the library on first use.
inline const Libpq& pq() {
  static const Libpq loaded;
  return loaded;
}

struct Release {
  void operator()(PGresult* result) const { pq().PQclear(result); }
  void operator()(PGconn* connection) const { pq().PQfinish(connection); }
  void operator()(PQconninfoOption* options) const { pq().PQconninfoFree(options); }
  void operator()(unsigned char* bytes) const { pq().PQfreemem(bytes); }
};

template <typename Object>
using Owned = std::unique_ptr<Object, Release>;

}  // namespace crashfold::store::postgres
