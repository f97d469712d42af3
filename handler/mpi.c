// MPI's ways to end a job. The launcher then kills the caller too, so no handler would ever run.

#include <dlfcn.h>

#include "handler/reporter.h"

/// Each MPI has its own types, but all pass these arguments in registers.
typedef int (*Abort)(void* communicator, void* code, void* status);

/// A library that was opened locally, as mpi4py's is, is known only to the caller.
static Abort find_real(const char* name, Call call) {
  Abort real = (Abort)dlsym(RTLD_NEXT, name);
  Dl_info caller;
  if (real != NULL || dladdr((void*)call.return_address, &caller) == 0) return real;
  void* library = dlopen(caller.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  return library == NULL ? NULL : (Abort)dlsym(library, name);
}

#define CRASHFOLD_REPORTS_ABORT(name)                               \
  EXPORTED int name(void* communicator, void* code, void* status) { \
    report_job_abort(THIS_CALL());                                  \
    const Abort real = find_real(#name, THIS_CALL());               \
    if (real == NULL || real == (name)) _exit(1);                   \
    return real(communicator, code, status);                        \
  }

CRASHFOLD_REPORTS_ABORT(MPI_Abort)
CRASHFOLD_REPORTS_ABORT(mpi_abort_)
CRASHFOLD_REPORTS_ABORT(mpi_abort_f08_)
// Open MPI's fatal errors end here.
CRASHFOLD_REPORTS_ABORT(ompi_mpi_abort)
