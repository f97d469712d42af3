PRAGMA application_id = 1128688740; PRAGMA user_version = 3;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE groups (
  id          TEXT PRIMARY KEY,
  signature   TEXT NOT NULL,
  kind        TEXT NOT NULL,
  provisional INTEGER NOT NULL,
  status      TEXT NOT NULL DEFAULT 'open',
  decided     INTEGER NOT NULL DEFAULT 0,  -- when a person last set the status, if ever
  fixed_in    TEXT NOT NULL DEFAULT '',
  link        TEXT NOT NULL DEFAULT ''
) WITHOUT ROWID;
INSERT INTO "groups" VALUES('2dc5dd9b071346c3','parse','',0,'regressed',1798558339,'1.1','');
INSERT INTO "groups" VALUES('3aaf4f983ff46368','io::Writer::flush','',0,'open',0,'','https://bugs.example.org/1');
INSERT INTO "groups" VALUES('41e143b02b99d0d4','idle','',0,'ignored',1798558338,'','');
INSERT INTO "groups" VALUES('7d6dd97f2b94a938','mesh::Cell::split','',0,'open',0,'','');
INSERT INTO "groups" VALUES('8b88d62b1247f7e2','mesh::Cell::split','',0,'resolved',1798558338,'1.2','');
INSERT INTO "groups" VALUES('e0ef52255bf36a28','write_block','',0,'open',0,'','');
CREATE TABLE history (
  id       INTEGER PRIMARY KEY AUTOINCREMENT,
  time     INTEGER NOT NULL,
  who      TEXT NOT NULL,
  action   TEXT NOT NULL,
  group_id TEXT NOT NULL,
  other    TEXT NOT NULL,
  text     TEXT NOT NULL
);
INSERT INTO history VALUES(1,1798558337,'','new','8b88d62b1247f7e2','','1.0');
INSERT INTO history VALUES(2,1798558338,'','new','3aaf4f983ff46368','','1.0');
INSERT INTO history VALUES(3,1798558338,'','new','e0ef52255bf36a28','','1.1');
INSERT INTO history VALUES(4,1798558338,'','new','2dc5dd9b071346c3','','1.0');
INSERT INTO history VALUES(5,1798558338,'','new','41e143b02b99d0d4','','1.1');
INSERT INTO history VALUES(6,1798558338,'maintainer','note','e0ef52255bf36a28','','Only on a full disk');
INSERT INTO history VALUES(7,1798558338,'maintainer','merge','e0ef52255bf36a28','3aaf4f983ff46368','');
INSERT INTO history VALUES(8,1798558338,'maintainer','link','3aaf4f983ff46368','','https://bugs.example.org/1');
INSERT INTO history VALUES(9,1798558338,'maintainer','split','8b88d62b1247f7e2','7d6dd97f2b94a938','d2ccdcc3');
INSERT INTO history VALUES(10,1798558338,'maintainer','ignore','41e143b02b99d0d4','','');
INSERT INTO history VALUES(11,1798558338,'maintainer','resolve','8b88d62b1247f7e2','','1.2');
INSERT INTO history VALUES(12,1798558339,'maintainer','resolve','2dc5dd9b071346c3','','1.1');
INSERT INTO history VALUES(13,1798558339,'','regressed','2dc5dd9b071346c3','','1.1');
CREATE TABLE group_history (
  group_id TEXT NOT NULL,
  entry    INTEGER NOT NULL,
  PRIMARY KEY (group_id, entry)
) WITHOUT ROWID;
INSERT INTO group_history VALUES('2dc5dd9b071346c3',4);
INSERT INTO group_history VALUES('2dc5dd9b071346c3',12);
INSERT INTO group_history VALUES('2dc5dd9b071346c3',13);
INSERT INTO group_history VALUES('3aaf4f983ff46368',2);
INSERT INTO group_history VALUES('3aaf4f983ff46368',7);
INSERT INTO group_history VALUES('3aaf4f983ff46368',8);
INSERT INTO group_history VALUES('41e143b02b99d0d4',5);
INSERT INTO group_history VALUES('41e143b02b99d0d4',10);
INSERT INTO group_history VALUES('7d6dd97f2b94a938',1);
INSERT INTO group_history VALUES('7d6dd97f2b94a938',9);
INSERT INTO group_history VALUES('8b88d62b1247f7e2',1);
INSERT INTO group_history VALUES('8b88d62b1247f7e2',9);
INSERT INTO group_history VALUES('8b88d62b1247f7e2',11);
INSERT INTO group_history VALUES('e0ef52255bf36a28',3);
INSERT INTO group_history VALUES('e0ef52255bf36a28',6);
INSERT INTO group_history VALUES('e0ef52255bf36a28',7);
CREATE TABLE splits (
  signature_group TEXT NOT NULL,
  variant         TEXT NOT NULL,
  entry           INTEGER NOT NULL,
  home            TEXT NOT NULL,
  PRIMARY KEY (signature_group, variant, entry)
) WITHOUT ROWID;
INSERT INTO splits VALUES('8b88d62b1247f7e2','d2ccdcc3',9,'7d6dd97f2b94a938');
CREATE TABLE merges (
  source TEXT PRIMARY KEY,
  target TEXT NOT NULL,
  entry  INTEGER NOT NULL
) WITHOUT ROWID;
INSERT INTO merges VALUES('e0ef52255bf36a28','3aaf4f983ff46368',7);
CREATE TABLE releases (
  id         INTEGER PRIMARY KEY,
  name       TEXT NOT NULL UNIQUE,
  first_seen INTEGER NOT NULL
);
INSERT INTO releases VALUES(1,'1.0',1772367060);
INSERT INTO releases VALUES(2,'1.1',1772540220);
INSERT INTO releases VALUES(3,'1.2',1798558338);
CREATE TABLE rules (
  revision    INTEGER PRIMARY KEY,  -- a hash of the rest
  version     INTEGER NOT NULL,  -- of the signing code
  built_in    TEXT NOT NULL,
  user_rules  TEXT NOT NULL,
  user_origin TEXT NOT NULL,
  learnt      TEXT NOT NULL
);
INSERT INTO rules VALUES(-7678068189150684023,3,replace('# crashfold''s built-in rules. For each function of a stack, the first rule that matches decides.\n# Names are normalized first, and a pattern matches a whole name. See docs/grouping.md.\n\n# Functions that show what kind of fault this is, where no message says so.\n\n[[rule]]\nname = "abort"\naction = "skip"\nkind = "abort"\nfails = true\nfunction = [\n  "abort", "raise", "gsignal", "__raise", "__abort", "pthread_kill", "__pthread_kill*", "kill",\n  "tgkill", "__libc_message*", "__libc_fatal", "abort_message", "__abort_message",\n]\n\n[[rule]]\nname = "assert"\naction = "skip"\nkind = "assertion"\nfunction = [\n  "__assert*", "_wassert", "std::__glibcxx_assert_fail", "std::__replacement_assert",\n  "g_assertion_message*", "g_assert_warning",\n]\n\n[[rule]]\nname = "C++ exceptions"\naction = "skip"\nkind = "exception"\nfails = true\nfunction = [\n  "__cxa_throw", "__cxa_rethrow", "__cxa_call_terminate", "std::terminate", "std::__terminate",\n  "std::__throw_*", "std::rethrow_exception", "__cxxabiv1::__terminate", "__clang_call_terminate",\n  "__gnu_cxx::__verbose_terminate_handler", "boost::throw_exception",\n]\n\n[[rule]]\nname = "allocator"\naction = "skip"\nkind = "memory"\nfunction = [\n  "malloc", "calloc", "realloc", "free", "cfree", "memalign", "posix_memalign", "aligned_alloc",\n  "malloc_printerr", "malloc_consolidate", "munmap_chunk", "unlink_chunk", "sysmalloc", "_int_*alloc",\n  "_int_free*", "_int_memalign", "_mid_memalign", "tcache_*", "__libc_*alloc", "__libc_free", "__free",\n  "__stack_chk_fail*", "__fortify_fail*", "__chk_fail", "operator new*", "operator delete*",\n  "tcmalloc::*", "tc_malloc*", "tc_free*", "tc_new*", "tc_delete*", "je_*", "mi_malloc*", "mi_free*",\n]\n\n# Signal handlers, for printers that hide the trampoline.\n\n[[rule]]\nname = "signal handler"\naction = "handler"\nnameless-callers = 2\nfunction = "ucs_handle_error"\n\n[[rule]]\nname = "signal handler"\naction = "handler"\nfunction = [\n  "ucs_error_signal_handler", "ucs_debug_handle_error_signal",\n  "mxm_handle_error", "mxm_error_signal_handler", "show_stackframe", "::FailureSignalHandler",\n  "::AbslFailureSignalHandler", "llvm::sys::RunSignalHandlers", "llvm::sys::CleanupOnSignal",\n  "::CrashRecoverySignalHandler", "for__signal_handler", "_gfortrani_backtrace_handler",\n  "faulthandler_fatal_error", "::SegfaultLogger", "::segfault_logger", "::*segv_handler",\n  "::*segfault_handler", "::*crash_handler", "::handle_fatal_signal", "::*fatal_signal_handler",\n  "::*CrashHandler", "::*FatalSignalHandler",\n]\n\n# The X server''s complaint arrives late, and the program''s error handler only reports it.\n[[rule]]\nname = "X error handler"\naction = "handler"\nkind = "X error"\nfunction = ["_XError", "_XIOError"]\n\n[[rule]]\nname = "stack printer"\naction = "skip"\nprints = true\nfunction = [\n  "backtrace", "__backtrace", "::*print_backtrace", "::*print_stacktrace", "::*print_stack_trace",\n  "::print_trace", "::*dump_backtrace", "::dump_stack", "::*PrintStackTrace*", "::*DumpStackTrace*",\n  "::printStackTrace", "::printBacktrace", "::GetStackTrace", "::StackTrace", "::Backtrace",\n  "::get_backtrace", "::BackTrace", "boost::stacktrace::*", "backward::*", "cpptrace::*",\n]\n\n# A program may start a debugger on itself, and wait for it.\n[[rule]]\nname = "stack printer"\naction = "skip"\nprints = true\nunwinder = "debugger"\nfunction = ["wait4", "waitpid", "__wait4", "__waitpid"]\n\n# Functions that fail on their caller''s behalf.\n\n[[rule]]\nname = "logging and check macros"\naction = "skip"\nfails = true\nnameless-callers = 1\nfunction = ["ucs_fatal_error_message", "ceph::__ceph_assert_fail"]\n\n[[rule]]\nname = "logging and check macros"\naction = "skip"\nfails = true\nfunction = [\n  "dmlc::LogMessageFatal::*", "*::LogMessageFatal::*", "google::LogMessage*", "google::Fail",\n  "google::logging_fail", "absl::log_internal::*", "absl::raw_log_internal::*", "*::LogMessage::Fail*",\n  "tvm::runtime::detail::LogFatal*", "tvm::ffi::details::ErrorBuilder::*",\n  "tvm::runtime::deta", # LogFatal, as TVM cuts its name short.\n  "c10::Error::*", "c10::*Error::*Error", "c10::ThrowEnforce*", "c10::detail::torch*Fail",\n  "c10::cuda::c10_cuda_check_implementation", "c10::GetFetchStackTrace*", "c10::PyTorchStyleBacktrace::*",\n  "ray::RayLog::~RayLog", "ucs_fatal_error*", "ucs_log_fatal_error", "__ucs_abort", "ucs_log_dispatch",\n  "ucs_log_default_handler", "llvm::report_fatal_error", "llvm::llvm_unreachable_internal",\n  "g_log", "g_logv", "g_log_structured*", "g_log_default_handler", "g_log_writer_default",\n  "_g_log_abort", "qFatal", "qt_message_*", "qt_assert*", "QMessageLogger::fatal", "Py_FatalError",\n  "_Py_FatalError*", "WTFCrash*", "MOZ_Crash", "mozalloc_abort", "V8_Fatal",\n]\n\n[[rule]]\nname = "logging and check macros"\naction = "skip"\nfails = true\nmodule = ["libglog.so"]\n\n[[rule]]\nname = "fail helper"\naction = "helper"\nfunction = [\n  "::die", "::die_*", "::*_die", "::Die", "::DieWith*", "::fatal", "::fatalf", "::fatal_*", "::*_fatal",\n  "::*_fatal_error", "::Fatal", "::*FatalError", "::fatalError", "::panic", "::panicf", "::panic_*",\n  "::*_panic", "::Panic", "::fail", "::Fail", "::failf", "::fail_with*", "::fail_fast", "::FailFast",\n  "::fail_hard", "::fail_if*", "::fail_unless", "::bail", "::bail_out", "::croak", "::barf",\n  "::*assert_fail*", "::*assertion_fail*", "::*AssertFail*", "::*AssertionFail*", "::assertionFail*",\n  "::assertFail*", "::*check_fail*", "::*CheckFail*", "::checkFail*", "::*invariant_fail*",\n  "::*invariant_violat*", "::*contract_violat*", "::*unreachable", "::require", "::ensure",\n  "::enforce", "::invariant", "::precondition",\n  # A transaction''s abort and a die''s throw are no helpers, so these need more than the verb.\n  "Abort", "MPI_Abort", "PMPI_Abort", "::*_and_abort", "::*_or_abort", "::do_abort", "::abort_with*",\n  "::abort_if*", "::abort_unless", "::abort_on_*", "::abort_msg", "::AbortWith*", "::*_or_throw",\n  "::throw_*error*", "::throw_*exception*", "::throw_errno", "::throw_if*", "::throw_unless",\n  "::throw_with*", "::throw_bad_*", "::throw_invalid_*", "::throw_out_of_*", "::Throw", "::ThrowIf*",\n  "::Throw*Error*", "::Throw*Exception*", "::throw*Error", "::throw*Exception", "::raise_error",\n]\n\n[[rule]]\nname = "MPI''s fatal errors"\naction = "helper"\nfunction = ["ompi_mpi_errors_are_fatal*", "ompi_errhandler_*", "backend_fatal*", "backend_abort*"]\n\n[[rule]]\nname = "MPI''s interface"\naction = "helper"\nunwinder = "runtime"\nmodule = "libmpi*"\nfunction = ["MPI_*", "PMPI_*", "mpi_*", "pmpi_*", "ompi_*_f"]\n\n# Runtimes and standard libraries.\n\n[[rule]]\nname = "C++ standard library"\naction = "skip"\nfunction = [\n  "std::*", "__gnu_cxx::*", "__gnu_debug::*", "__cxxabiv1::*", "__cxa_*", "__gxx_personality*",\n  "_Unwind_*", "__dynamic_cast", "execute_native_thread_routine*",\n]\n\n# gdb leaves the scope off some of its functions. The path alone won''t do: gdb also puts a\n# program''s own method in the header that it inlined last.\n[[rule]]\nname = "C++ standard library"\naction = "skip"\nfunction = ["_*", "operator*", "invoke", "sort", "for_each", "construct", "destroy", "~*"]\nfile = ["*/include/c++/*"]\n\n[[rule]]\nname = "C library"\naction = "skip"\nmodule = [\n  "libc.so", "libc.musl*", "libpthread.so", "libm.so", "libdl.so", "librt.so", "ld.so", "ld-linux*",\n  "ld-musl*", "ld64.so", "linux-vdso*", "linux-gate*", "[vdso]", "libgcc_s.so", "libstdc++.so",\n  "libc++.so", "libc++abi*", "libc++.dylib", "libunwind.so", "libsystem_*", "libdyld.dylib", "dyld",\n  "libgfortran.so", "libifcore*", "libtcmalloc*", "libjemalloc*", "libcrashfold.so", "ntdll.dll",\n  "ucrtbase.dll", "kernel32.dll", "KERNELBASE.dll",\n]\n\n[[rule]]\nname = "C library"\naction = "skip"\nfunction = [\n  "_start", "start", "__libc_*", "start_thread", "clone", "clone3", "__clone*", "thread_start",\n  "__kernel_*", "__restore_rt", "_dl_*", "syscall", "exit", "__run_exit_handlers", "__funlockfile",\n  "killpg", "mem*cpy", "memmove", "memset", "memcmp", "memchr", "bcmp", "bzero", "strlen", "strnlen",\n  "strcpy", "strncpy", "stpcpy", "strcat", "strncat", "strcmp", "strncmp", "strcasecmp*",\n  "strncasecmp*", "strchr", "strchrnul", "strrchr", "strstr", "strdup", "strndup", "strtol", "strtod",\n  "atoi", "wcslen", "__mem*", "__str*", "____str*", "_intel_fast_mem*", "__intel_*mem*", "printf",\n  "fprintf", "sprintf", "snprintf", "vfprintf", "vsnprintf", "vsprintf", "vasprintf", "__*printf*",\n  "_IO_*", "fputs", "puts", "fwrite", "fread", "fclose", "fgets", "qsort", "qsort_r", "msort_with_tmp",\n  "getenv", "strerror", "strerror_r", "__dcigettext",\n  "pthread_*", "__pthread_*", "___pthread_*", "__lll_*", "__futex_*", "futex_wait*", "sched_yield",\n]\n\n[[rule]]\nname = "C library"\naction = "skip"\nfile = ["../sysdeps/*", "*/glibc-2.*/*", "./nptl/*", "./malloc/*.c", "./stdlib/*.c", "./libio/*"]\n\n[[rule]]\nname = "sanitizer"\naction = "skip"\nfunction = [\n  "__asan*", "__tsan*", "__msan*", "__lsan*", "__ubsan*", "__hwasan*", "__sanitizer*",\n  "__interceptor_*", "___interceptor_*", "__interception::*", "wrap_*alloc", "wrap_free",\n  "*MemcmpInterceptorCommon", "printf_common", "asan_thread_start",\n]\n\n[[rule]]\nname = "sanitizer"\naction = "skip"\nmodule = ["libasan.so", "libtsan.so", "liblsan.so", "libubsan.so", "libclang_rt.*"]\n\n[[rule]]\nname = "OpenMP"\naction = "skip"\nfunction = ["GOMP_*", "gomp_*", "__kmp*", "omp_in_parallel", ".omp_outlined*", ".omp_task_entry*"]\n\n[[rule]]\nname = "OpenMP"\naction = "skip"\nmodule = ["libgomp.so", "libomp.so", "libiomp5.so"]\n\n[[rule]]\nname = "Fortran runtime"\naction = "skip"\nfunction = ["_gfortran*", "for_*_seq_*", "for__*", "for_alloc*", "for_dealloc*", "for_emit_diagnostic"]\n\n# General-purpose libraries. A crash in a container, a type check or the dispatch of a signal is\n# nearly always the fault of whoever passed it the pointer.\n\n[[rule]]\nname = "GLib"\naction = "skip"\nfunction = [\n  "g_*", "_g_*", "signal_emit_unlocked_R", "signal_emit_valist_unlocked", "magazine_cache_*",\n  "magazine_chain_*", "thread_memory_magazine*", "slab_allocator_*", "type_*_Wm", "type_*_W",\n  "type_*_L", "type_*_I", "*_marshal_*__*", "gtk_main", "Glib::*", "sigc::*", "ffi_call*",\n]\n\n[[rule]]\nname = "GLib"\naction = "skip"\nmodule = ["libglib.so", "libgobject.so", "libgio.so", "libgthread.so", "libffi.so"]\n\n[[rule]]\nname = "Qt''s containers and dispatch"\naction = "skip"\nfunction = [\n  "QMetaObject::*", "doActivate", "QtPrivate::*", "QHashPrivate::*", "QArrayData*", "QString::*",\n  "QByteArray::*", "QList::*", "QListData::*", "QVector::*", "QHash::*", "QHashData::*", "QMap::*",\n  "QMapData*", "QSet::*", "QVariant::*", "QAtomic*", "QBasicAtomic*", "QSharedPointer::*",\n  "QScopedPointer::*", "QWeakPointer::*", "QPointer::*", "QMutex*", "QBasicMutex::*", "qGetPtrHelper",\n  "qobject_cast", "::qt_static_metacall", "::qt_metacall",\n]\n\n[[rule]]\nname = "containers and smart pointers"\naction = "skip"\nfunction = [\n  "boost::shared_ptr::*", "boost::intrusive_ptr::*", "boost::detail::*", "boost::function*",\n  "boost::container::*", "boost::unordered::*", "boost::optional::*", "absl::container_internal::*",\n  "absl::InlinedVector::*", "fmt::*", "gsl::*",\n]\n\n[[rule]]\nname = "Xlib''s wait for replies"\naction = "skip"\nfunction = ["_XReply", "_XEventsQueued", "_XRead*", "_XFlush", "_XSend", "XPending", "XSync", "XFlush"]\n\n[[rule]]\nname = "Xlib''s wait for replies"\naction = "skip"\nfunction = ["process_responses", "handle_response", "handle_error"]\nfile = "*xcb_io.c"\n\n# Its assertions mostly arrive in a bare `bt`, which has their text only with libc''s debug info.\n[[rule]]\nname = "Xlib''s internals"\naction = "own"\nany-expression = true\nfunction = "_X*"\n\n# Where a captured process waits. A crash inside these libraries is their own.\n\n[[rule]]\nname = "waiting for other ranks"\naction = "skip"\nunwinder = "snapshot"\nmodule = [\n  "libmpi*", "libopen-pal*", "libopen-rte*", "libmca_common*", "mca_*", "libpmi*", "libucp.so", "libucs.so", "libuct.so", "libucc.so",\n  "libuct_*", "libucc_*", "libhcoll*", "libfabric*", "libpsm*", "libibverbs*", "libmlx*",\n  "libnccl*", "librccl*", "libcuda.so", "libcudart*", "libamdhip64*", "libhsa-runtime64*",\n]\n\n[[rule]]\nname = "waiting"\naction = "skip"\nunwinder = "snapshot"\nmodule = ["libevent*", "libuv.so", "libtbb*"]\n\n[[rule]]\nname = "waiting"\naction = "skip"\nunwinder = "snapshot"\nfunction = [\n  "MPI_*", "PMPI_*", "MPIR_*", "MPID*", "ompi_*", "opal_*", "read", "write", "recv", "recvfrom",\n  "recvmsg", "send", "sendto", "sendmsg", "accept", "accept4", "connect", "poll", "ppoll", "select",\n  "pselect", "epoll_wait", "epoll_pwait", "pause", "sleep", "usleep", "nanosleep",\n  "clock_nanosleep", "sched_yield", "sem_*wait", "sigsuspend", "sigtimedwait", "wait", "wait4",\n  "waitpid", "flock", "__gthread_*", "__new_sem_wait*", "__nanosleep", "__clock_nanosleep",\n]\n\n[[rule]]\nname = "Fortran runtime"\naction = "skip"\nformat = "forrtl"  # It clips modules'' names.\nmodule = ["libpthread*", "libc-*", "libc.*", "libifcore*", "libintlc*", "libimf*", "libm-*", "libiomp*"]\n\n[[rule]]\nname = "Rust standard library"\naction = "skip"\nfunction = [\n  "rust_begin_unwind", "rust_panic*", "__rust*", "core::panicking::*", "core::result::unwrap_failed",\n  "core::option::*_failed", "core::ops::function::*", "<core::*", "<alloc::*", "<std::*",\n  "<T as core::*", "<F as core::*", "<&* as core::*", "<usize as core::*", "<I as core::*",\n]\n\n# Other languages'' programs may well have a namespace `core` of their own.\n[[rule]]\nname = "Rust standard library"\naction = "skip"\nlanguage = "rust"\nfunction = ["core::*", "alloc::*", "backtrace::*", "anyhow::*", "<E as anyhow::*", "test::*", "hashbrown::*"]\n\n[[rule]]\nname = "Rust standard library"\naction = "skip"\nfile = ["/rustc/*", "*/library/core/src/*", "*/library/alloc/src/*", "*/library/std/src/*"]\n\n[[rule]]\nname = "a call into C"\naction = "skip"\nwith-message = true\nlanguage = "go"\nfunction = "runtime.cgocall"\n\n[[rule]]\nname = "Go runtime"\naction = "skip"\nlanguage = "go"\nfunction = [\n  "runtime.*", "runtime/*", "panic", "internal/*", "sync.*", "sync/*", "reflect.*", "testing.*",\n  "syscall.*", "log.*", "fmt.*", "strings.*", "bytes.*", "bufio.*", "sort.*", "slices.*", "time.*",\n  "os.*", "io.*", "context.*", "net.*", "net/*", "encoding/*", "regexp.*", "container/*",\n]\n\n[[rule]]\nname = "Java class library"\naction = "skip"\nlanguage = "java"\nfunction = [\n  "java.*", "javax.*", "jdk.*", "sun.*", "com.sun.proxy.*", "scala.*", "kotlin.*", "clojure.lang.*",\n  "org.junit.*", "org.opentest4j.*", "com.google.common.base.Preconditions.*", "~*",\n]\n\n# Python''s frames have their installed package as their module.\n\n[[rule]]\nname = "Python runner"\naction = "skip"\nlanguage = "python"\nmodule = [\n  "_pytest", "pytest", "pytest_*", "pluggy", "xdist", "execnet", "nose*", "coverage", "debugpy",\n  "pydevd*", "IPython", "ipykernel*", "traitlets", "tornado", "click", "typer", "fire", "absl",\n  "hydra", "celery", "billiard", "gunicorn", "uvicorn", "uvloop", "anyio", "starlette", "werkzeug",\n  "gevent", "greenlet", "submitit", "pkg_resources", "setuptools", "wrapt", "decorator", "tenacity",\n  "backoff", "retry*", "six", "typing_extensions",\n]\n\n[[rule]]\nname = "Python runner"\naction = "skip"\nlanguage = "python"\nfile = ["*/torch/distributed/elastic/*", "*/torch/multiprocessing/*", "*/mpi4py/run.py", "*/mpi4py/__main__.py"]\n\n[[rule]]\nname = "Python library"\naction = "library"\nlanguage = "python"\nmodule = [\n  "numpy", "scipy", "pandas", "polars", "pyarrow", "xarray", "dask", "distributed", "numba",\n  "llvmlite", "sympy", "mpmath", "networkx", "statsmodels", "sklearn", "skimage", "joblib", "patsy",\n  "matplotlib", "seaborn", "plotly", "bokeh", "PIL", "cv2", "imageio", "librosa", "soundfile",\n  "torch", "torchvision", "torchaudio", "torchmetrics", "torch_*", "triton", "tensorflow*", "keras",\n  "tensorboard*", "jax", "jaxlib", "flax", "optax", "mxnet", "paddle", "tvm*", "onnx*", "tensorrt*",\n  "cupy*", "cudf", "cuml", "cuda", "xgboost", "lightgbm", "catboost", "dgl", "transformers",\n  "tokenizers", "datasets", "accelerate", "diffusers", "peft", "trl", "timm", "einops", "safetensors",\n  "huggingface_hub", "sentencepiece", "tiktoken", "lightning*", "pytorch_lightning", "deepspeed",\n  "megatron", "apex", "flash_attn", "xformers", "bitsandbytes", "vllm", "sglang", "ray", "horovod",\n  "wandb", "mlflow", "optuna", "gym*", "spacy", "nltk", "gensim", "faiss", "h5py", "tables",\n  "netCDF4", "zarr", "mpi4py", "petsc4py", "astropy", "Bio", "rdkit", "ase", "shapely", "geopandas",\n  "rasterio", "pyproj", "pint", "openpyxl", "xlrd", "lxml", "bs4", "yaml", "ruamel", "toml*", "ujson",\n  "orjson", "simplejson", "msgpack", "jsonschema", "marshmallow", "pydantic*", "attr*", "omegaconf",\n  "dateutil", "pytz", "arrow", "pendulum", "regex", "jinja2", "markupsafe", "packaging", "tqdm",\n  "rich", "loguru", "structlog", "psutil", "filelock", "fsspec", "s3fs", "dill", "cloudpickle",\n  "cffi", "requests", "urllib3", "httpx", "httpcore", "aiohttp", "websockets", "grpc", "google",\n  "boto*", "azure", "openai", "anthropic", "kubernetes", "docker", "paramiko", "cryptography", "jwt",\n  "zmq", "kafka", "pika", "kombu", "redis", "pymongo", "sqlalchemy", "psycopg*", "pymysql", "asyncpg",\n  "duckdb", "pyspark", "py4j", "django", "flask", "fastapi", "rest_framework", "hypothesis", "mock",\n]\n\n[[rule]]\nname = "fail helper"\naction = "helper"\nlanguage = "python"\nfunction = ["*.py:fail", "*.py:die", "*.py:fatal", "*.py:panic", "*.py:bail"]\n\n[[rule]]\nname = "installed package"\naction = "library"\nmay-be-app = true\nlanguage = "python"\nmodule = "*"\n\n[[rule]]\nname = "Python standard library"\naction = "skip"\nlanguage = "python"\nfile = ["*/lib/python*", "*/lib64/python*", ''*\Lib\*'', ''*\lib\*'', "<frozen *", "<__array_function__ *"]\n\n[[rule]]\nname = "Python''s interpreter"\naction = "skip"\nruns-script = true\nfunction = ["_PyEval_Eval*", "PyEval_Eval*"]\n\n[[rule]]\nname = "Python''s interpreter"\naction = "skip"\nlanguage = "native"\nmodule = ["python", "python2*", "python3*", "libpython*", "_ctypes.so", "_cffi_backend.so"]\nexcept = "PyThreadState_*"  # It faults once the interpreter is gone, whoever calls.\n\n[[rule]]\nname = "Python''s interpreter"\naction = "skip"\nlanguage = "native"\nfile = ["*/Modules/_ctypes/*", "*/include/python3*", "*/Objects/*.c", "*/Include/*.h"]\n\n[[rule]]\nname = "a worker''s mail"\naction = "own"\nwith-message = true\nlanguage = "javascript"\nfunction = ["*:*postMessage", "*:*onmessage", "*:*onMessage", "*:*handleMessage"]\n\n[[rule]]\nname = "JavaScript runtime"\naction = "skip"\nlanguage = "javascript"\nfile = ["node:*", "internal/*", "ext:*", "self-hosted"]\n\n[[rule]]\nname = "JavaScript runtime"\naction = "skip"\nfunction = [\n  "<native>:*", "node::Abort", "node::Assert", "node::OnFatalError", "node::OOMErrorHandler",\n  "node::FatalError", "v8::Utils::Report*", "*::FatalProcessOutOfMemory",\n]\n\n# Others'' packages. An error that one raises is its caller''s.\n\n[[rule]]\nname = "installed package"\naction = "library"\nlanguage = ["javascript", "go", "rust"]\nfile = ["*node_modules*", "*/pkg/mod/*", "*/vendor/*", "*@v*.go", "*/.cargo/registry/*", "*/.cargo/git/*", "*/cargo/registry/*"]\n\n[[rule]]\nname = "Java library"\naction = "library"\nlanguage = "java"\nfunction = [\n  "org.apache.*", "org.springframework.*", "org.hibernate.*", "org.eclipse.*", "org.slf4j.*",\n  "org.yaml.*", "org.json.*", "org.postgresql.*", "org.mockito.*", "org.assertj.*", "org.hamcrest.*",\n  "org.gradle.*", "org.jetbrains.*", "com.google.*", "com.fasterxml.*", "com.amazonaws.*",\n  "software.amazon.*", "com.mysql.*", "com.zaxxer.*", "com.mongodb.*", "io.netty.*", "io.grpc.*",\n  "io.reactivex.*", "reactor.*", "okhttp3.*", "okio.*", "redis.clients.*", "ch.qos.*", "jakarta.*",\n  "kotlinx.*", "akka.*", "android.*", "androidx.*", "ml.dmlc.*",\n]\n\n[[rule]]\nname = "a common name"\naction = "own"\ncommon = true\nlanguage = "native"\nfunction = [\n  "add", "apply", "build", "calc", "calculate", "check", "cleanup", "compute", "create", "dispatch",\n  "draw", "eval", "execute", "finish", "handle", "init", "initialize", "insert", "kernel", "lookup",\n  "loop", "process", "render", "reset", "run", "setup", "solve", "step", "tick", "update", "work", "worker",\n]\n','\n',char(10)),'','','');
CREATE TABLE stacks (
  id              INTEGER PRIMARY KEY,
  key             BLOB NOT NULL UNIQUE,
  group_id        TEXT NOT NULL REFERENCES groups,
  signature_group TEXT NOT NULL DEFAULT '',    -- where the signature alone would put it
  home            TEXT NOT NULL DEFAULT '',    -- where it would be after splits, with no merges
  variant         TEXT NOT NULL DEFAULT '',
  has_line        INTEGER NOT NULL DEFAULT 0,  -- the culprit's is known
  lines           INTEGER NOT NULL DEFAULT 0,  -- how many frames have one
  count           INTEGER NOT NULL DEFAULT 0,
  first_seen      INTEGER NOT NULL DEFAULT 0,
  last_seen       INTEGER NOT NULL DEFAULT 0
, thinned INTEGER NOT NULL DEFAULT 0, last_thinned INTEGER NOT NULL DEFAULT 0, secondary INTEGER NOT NULL DEFAULT 0, origin INTEGER NOT NULL DEFAULT 0, owner TEXT NOT NULL DEFAULT '');
INSERT INTO stacks VALUES(1,X'a63758c118a52627900d3202f27a5c37','8b88d62b1247f7e2','8b88d62b1247f7e2','8b88d62b1247f7e2','5fd6b02b',0,0,5,1772367060,1772713260,3,1772367240,0,1,'');
INSERT INTO stacks VALUES(2,X'bc8aa8ffbd21b4bdaafc251d39488002','7d6dd97f2b94a938','8b88d62b1247f7e2','7d6dd97f2b94a938','d2ccdcc3',0,0,1,1772453700,1772453700,0,0,0,1,'');
INSERT INTO stacks VALUES(3,X'5abda76c4d64a8a234ff2c2836523584','3aaf4f983ff46368','3aaf4f983ff46368','3aaf4f983ff46368','831587a1',0,0,1,1772453760,1772453760,0,0,0,1,'');
INSERT INTO stacks VALUES(4,X'63583a2e2d72629a4f11829b6d655bf5','3aaf4f983ff46368','e0ef52255bf36a28','e0ef52255bf36a28','140847be',0,0,1,1772540220,1772540220,0,0,0,1,'');
INSERT INTO stacks VALUES(5,X'b4ade96d93f2cbdbb84e2495db158eca','2dc5dd9b071346c3','2dc5dd9b071346c3','2dc5dd9b071346c3','3b3f7bb1',0,0,1,1772540280,1772540280,0,0,0,1,'');
INSERT INTO stacks VALUES(6,X'a57cea3e06836025f8451ca040c04886','41e143b02b99d0d4','41e143b02b99d0d4','41e143b02b99d0d4','2db76b70',0,0,1,1772540340,1772540340,0,0,0,1,'');
INSERT INTO stacks VALUES(7,X'9023cb2c36ff1da4a238dda3f698fc58','2dc5dd9b071346c3','2dc5dd9b071346c3','2dc5dd9b071346c3','3b3f7bb1',0,0,1,1772626800,1772626800,0,0,0,1,'');
CREATE TABLE samples (
  stack      INTEGER PRIMARY KEY REFERENCES stacks,
  signal     TEXT NOT NULL DEFAULT '',
  signature  TEXT NOT NULL DEFAULT '', program TEXT NOT NULL DEFAULT '', builds TEXT NOT NULL DEFAULT '', said TEXT NOT NULL DEFAULT '');
INSERT INTO samples VALUES(1,'SIGSEGV','{"signature":"mesh::Cell::split","group":"8b88d62b1247f7e2","variant":"5fd6b02b","culprit":{"function":"mesh::Cell::split()","name":"mesh::Cell::split"}}','','','sigsegv    address not mapped to object at address 0x8');
INSERT INTO samples VALUES(2,'SIGSEGV','{"signature":"mesh::Cell::split","group":"8b88d62b1247f7e2","variant":"d2ccdcc3","culprit":{"function":"mesh::Cell::split()","name":"mesh::Cell::split"}}','','','sigsegv    address not mapped to object at address 0x8');
INSERT INTO samples VALUES(3,'SIGSEGV','{"signature":"io::Writer::flush","group":"3aaf4f983ff46368","variant":"831587a1","culprit":{"function":"io::Writer::flush()","name":"io::Writer::flush"}}','','','sigsegv    address not mapped to object at address 0x8');
INSERT INTO samples VALUES(4,'SIGSEGV','{"signature":"write_block","group":"e0ef52255bf36a28","variant":"140847be","culprit":{"function":"write_block","name":"write_block"}}','','','sigsegv    address not mapped to object at address 0x8');
INSERT INTO samples VALUES(5,'SIGSEGV','{"signature":"parse","group":"2dc5dd9b071346c3","variant":"3b3f7bb1","culprit":{"function":"parse","name":"parse"}}','','','sigsegv    address not mapped to object at address 0x8');
INSERT INTO samples VALUES(6,'SIGSEGV','{"signature":"idle","group":"41e143b02b99d0d4","variant":"2db76b70","culprit":{"function":"idle","name":"idle"}}','','','sigsegv    address not mapped to object at address 0x8');
INSERT INTO samples VALUES(7,'SIGSEGV','{"signature":"parse","group":"2dc5dd9b071346c3","variant":"3b3f7bb1","culprit":{"function":"parse","name":"parse"}}','','','sigsegv    address not mapped to object at address 0x8');
CREATE TABLE stack_modules (
  stack         INTEGER NOT NULL,
  name          TEXT NOT NULL,
  build_id      TEXT NOT NULL,
  unresolved    INTEGER NOT NULL,
  hides_culprit INTEGER NOT NULL,
  PRIMARY KEY (stack, name, build_id)
) WITHOUT ROWID;
INSERT INTO stack_modules VALUES(1,'libmesh.so','',2,1);
INSERT INTO stack_modules VALUES(2,'libmesh.so','',2,1);
INSERT INTO stack_modules VALUES(3,'libmesh.so','',2,1);
INSERT INTO stack_modules VALUES(4,'libmesh.so','',2,1);
INSERT INTO stack_modules VALUES(5,'libmesh.so','',2,1);
INSERT INTO stack_modules VALUES(6,'libmesh.so','',2,1);
INSERT INTO stack_modules VALUES(7,'libmesh.so','',2,1);
CREATE TABLE former_members (
  group_id TEXT NOT NULL,
  stack    INTEGER NOT NULL,
  PRIMARY KEY (group_id, stack)
) WITHOUT ROWID;
INSERT INTO former_members VALUES('8b88d62b1247f7e2',2);
INSERT INTO former_members VALUES('e0ef52255bf36a28',4);
CREATE TABLE contexts (
  id      INTEGER PRIMARY KEY,
  project TEXT NOT NULL,
  release TEXT NOT NULL,
  job     TEXT NOT NULL,
  tags    TEXT NOT NULL,  -- JSON
  UNIQUE (project, release, job, tags)
);
INSERT INTO contexts VALUES(1,'mesh','1.0','','{"tags":{"queue":"gpu"}}');
INSERT INTO contexts VALUES(2,'mesh','1.0','','{}');
INSERT INTO contexts VALUES(3,'mesh','1.1','','{}');
CREATE TABLE hosts (
  id   INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE
);
INSERT INTO hosts VALUES(1,'node2');
INSERT INTO hosts VALUES(2,'node0');
INSERT INTO hosts VALUES(3,'node1');
CREATE TABLE occurrences (
  key     BLOB PRIMARY KEY,
  stack   INTEGER NOT NULL,
  time    INTEGER NOT NULL,
  context INTEGER NOT NULL,
  host    INTEGER NOT NULL,
  pid     INTEGER,
  rank    INTEGER
, detail INTEGER, log INTEGER) WITHOUT ROWID;
INSERT INTO occurrences VALUES(X'1b4eb7000010f88d3a1f964d8cd0d915',3,1772453760,2,3,16,NULL,1506109323,NULL);
INSERT INTO occurrences VALUES(X'1b4eb7000013cff7d7d1147a32e95e97',6,1772540340,3,3,19,NULL,1506109323,NULL);
INSERT INTO occurrences VALUES(X'1f1ab700001196eda1852aac4015a9ef',4,1772540220,3,1,17,NULL,1506109323,NULL);
INSERT INTO occurrences VALUES(X'1f1ab700001476ac6e5ce6fbe311daf0',7,1772626800,3,1,20,NULL,1506109323,NULL);
INSERT INTO occurrences VALUES(X'f6d47700000cad444f8377011bb8c80f',1,1772367120,1,2,12,NULL,1506109323,NULL);
INSERT INTO occurrences VALUES(X'f6d47700000f604d5d337ac26f8990f7',2,1772453700,2,2,15,NULL,1506109323,NULL);
INSERT INTO occurrences VALUES(X'f6d477000012bcaa09b470e894de01b5',5,1772540280,2,2,18,NULL,1506109323,NULL);
INSERT INTO occurrences VALUES(X'f6d477000015436f7b46b97dac984f9d',1,1772713260,2,2,21,NULL,1506109323,NULL);
CREATE TABLE outlines (
  stack   INTEGER PRIMARY KEY,
  variant INTEGER NOT NULL,  -- a hash of its signature and variant
  steps   TEXT NOT NULL
);
INSERT INTO outlines VALUES(1,-6726052122472203108,replace('o	mesh::Cell::split	libmesh		c41\no	refine	libmesh		1d0\n','\n',char(10)));
INSERT INTO outlines VALUES(2,9038119167417690424,replace('o	mesh::Cell::split	libmesh		c41\no	coarsen	libmesh		1d0\n','\n',char(10)));
INSERT INTO outlines VALUES(3,-1325622853601957934,replace('o	io::Writer::flush	libmesh		c41\no	save	libmesh		1d0\n','\n',char(10)));
INSERT INTO outlines VALUES(4,-839808263363034676,replace('o	write_block	libmesh		c41\no	save	libmesh		1d0\n','\n',char(10)));
INSERT INTO outlines VALUES(5,-4198978218727111031,replace('o	parse	libmesh		c41\no	load	libmesh		1d0\n','\n',char(10)));
INSERT INTO outlines VALUES(6,7562923609759089727,replace('o	idle	libmesh		c41\no	poll	libmesh		1d0\n','\n',char(10)));
INSERT INTO outlines VALUES(7,-4198978218727111031,replace('o	parse	libmesh		c41\no	load	libmesh		1d0\n','\n',char(10)));
CREATE TABLE postings (
  term   INTEGER NOT NULL,
  stack  INTEGER NOT NULL,
  weight INTEGER NOT NULL,
  PRIMARY KEY (term, stack)
) WITHOUT ROWID;
INSERT INTO postings VALUES(-8990154705737976404,6,1887);
INSERT INTO postings VALUES(-8392222425126275102,1,3774);
INSERT INTO postings VALUES(-8392222425126275102,2,3774);
INSERT INTO postings VALUES(-7786536854085928018,4,1132);
INSERT INTO postings VALUES(-6417687246180325041,3,566);
INSERT INTO postings VALUES(-6417687246180325041,4,566);
INSERT INTO postings VALUES(-5920439201913414066,1,2642);
INSERT INTO postings VALUES(-5920439201913414066,2,2642);
INSERT INTO postings VALUES(-5920439201913414066,3,2642);
INSERT INTO postings VALUES(-5920439201913414066,4,2642);
INSERT INTO postings VALUES(-5920439201913414066,5,2642);
INSERT INTO postings VALUES(-5920439201913414066,6,2642);
INSERT INTO postings VALUES(-5920439201913414066,7,2642);
INSERT INTO postings VALUES(-5836819429822830922,1,1887);
INSERT INTO postings VALUES(-3281473365600718746,5,1887);
INSERT INTO postings VALUES(-3281473365600718746,7,1887);
INSERT INTO postings VALUES(-2238480169369900504,4,3774);
INSERT INTO postings VALUES(-896175056390308318,2,566);
INSERT INTO postings VALUES(-533907512809953692,1,1132);
INSERT INTO postings VALUES(-533907512809953692,2,1132);
INSERT INTO postings VALUES(1459571166401253093,6,566);
INSERT INTO postings VALUES(3298285960027129539,5,3774);
INSERT INTO postings VALUES(3298285960027129539,7,3774);
INSERT INTO postings VALUES(3571977518549062150,3,1887);
INSERT INTO postings VALUES(3571977518549062150,4,1887);
INSERT INTO postings VALUES(3674577107592331602,6,1132);
INSERT INTO postings VALUES(4144031236846673407,1,566);
INSERT INTO postings VALUES(4228686090450789224,3,3774);
INSERT INTO postings VALUES(4747149906150019284,6,3774);
INSERT INTO postings VALUES(4974261588432718639,5,566);
INSERT INTO postings VALUES(4974261588432718639,7,566);
INSERT INTO postings VALUES(5309942152099230446,3,1132);
INSERT INTO postings VALUES(6834817450225719109,5,1132);
INSERT INTO postings VALUES(6834817450225719109,7,1132);
INSERT INTO postings VALUES(7272706861753402731,2,1887);
CREATE TABLE terms (
  term   INTEGER PRIMARY KEY,
  stacks INTEGER NOT NULL
);
INSERT INTO terms VALUES(-8990154705737976404,1);
INSERT INTO terms VALUES(-8392222425126275102,2);
INSERT INTO terms VALUES(-7786536854085928018,1);
INSERT INTO terms VALUES(-6417687246180325041,2);
INSERT INTO terms VALUES(-5920439201913414066,7);
INSERT INTO terms VALUES(-5836819429822830922,1);
INSERT INTO terms VALUES(-3281473365600718746,2);
INSERT INTO terms VALUES(-2238480169369900504,1);
INSERT INTO terms VALUES(-896175056390308318,1);
INSERT INTO terms VALUES(-533907512809953692,2);
INSERT INTO terms VALUES(1459571166401253093,1);
INSERT INTO terms VALUES(3298285960027129539,2);
INSERT INTO terms VALUES(3571977518549062150,2);
INSERT INTO terms VALUES(3674577107592331602,1);
INSERT INTO terms VALUES(4144031236846673407,1);
INSERT INTO terms VALUES(4228686090450789224,1);
INSERT INTO terms VALUES(4747149906150019284,1);
INSERT INTO terms VALUES(4974261588432718639,2);
INSERT INTO terms VALUES(5309942152099230446,1);
INSERT INTO terms VALUES(6834817450225719109,2);
INSERT INTO terms VALUES(7272706861753402731,1);
CREATE TABLE recipients (
  name       TEXT PRIMARY KEY,
  holder     TEXT NOT NULL DEFAULT '',
  held_until INTEGER NOT NULL DEFAULT 0,
  minute     INTEGER NOT NULL DEFAULT 0,  -- the start of the one in which `made` notices were made
  made       INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE outbox (
  recipient TEXT NOT NULL,
  notice    TEXT NOT NULL DEFAULT '',
  entry     INTEGER NOT NULL REFERENCES history ON DELETE CASCADE,
  group_id  TEXT NOT NULL REFERENCES groups ON DELETE CASCADE,
  PRIMARY KEY (recipient, notice, entry)
) WITHOUT ROWID;
CREATE TABLE notices (
  id        TEXT PRIMARY KEY,
  recipient TEXT NOT NULL,
  made      INTEGER NOT NULL,
  failures  INTEGER NOT NULL DEFAULT 0,
  due       INTEGER NOT NULL DEFAULT 0,
  overtaken INTEGER NOT NULL DEFAULT 0  -- the recipient has taken another since it was made
);
CREATE TABLE packed_samples (
  stack  INTEGER PRIMARY KEY REFERENCES stacks,
  packed BLOB NOT NULL
);
INSERT INTO packed_samples VALUES(1,X'28b52ffd644c05550c00e20a2624308daa03400beec01cdcc8af4a24f410f89f309404106606db56967280a7fa151481c00915c60028d65a2b5149f0c11647f0c1168a1f21074211fb178294406004a780f434c30805cea48ceb47f9fb7d287088bc891478af099432705c255c959b28977e7a8112a1a3b6b91968ecaed39cebc68e9b360d72f734270ab367435a2e5be2505dffda1f5c198c321aabfb6f7384f12d2d32045da8811eab51b2b11920022220c84ca10f1260854085e1145394042222412928a3a49c020d7345d818d3f610b05260c62da41b02119dc0b108d19400f9702101ca69f3e6e6ab9ac88510b3e20a2a207555ab05546f6a563ebee69276d1d914d414d8da1ddf02ba9eb1950d698a95464fdb36d123bab5369965356be674e89bd9deae4c21dfcba0fb8fea001e06850a3702726141b3400fc7cc7be40f0d4039155616a1e9dd4ea426ee121f61b5764a9db1caf2f8313dc8d19588a87e8cf65466e08eaac110fda4a128336155e163aef8f4912eef53823cd205feb86118ef210554d519abb723260e6ce941355cd60adbbcc999');
INSERT INTO packed_samples VALUES(2,X'28b52ffd642305250c00828a2421304be501c00cd36f7326b336032985b438296160bea6c93d8a10c79f4041051de3d36c88424a290fd3bacc345c5d661ac573a5128656f3b924c850731b7e255644ff3ed25558dd688e1aecf43b73b61090f05884fcaca500ce092cee1ceffe883342236a20e19bc4da8a9254c89c26b6f6ef5dc3da31ba8715f14ca1a55b3e97cc07581fad0fc89a3da78f2fb648013e085ca8811eab6db2b11920022220c6984a1f1260953c46a1204394042224412928a3a49cd432071f9831aa03e3b3e1be2148fb99cc17d537ae5f194303121019b75e14b4286e8890ac5f2397283a590c4080a75f9601952965d238a4bcce6b3b293414cf52edc8ae03bbf2b03c7bec422cbe7c8c0112bda3fb32ce5ac66533e7e1d660ffe42f856603833a7f7c001517b1a4b4819f67817476366ca247e8c3b882cf0278687ebb83467bc02e04a4682dfb2cf6f3ce6384b76f21bb4f3805cc709b60e7e6750091f17c15e117a53b4c4eaf23a8f8f0e8b738fed83794f65846276e9d41b7e32094230e4de87735a8c80a1c1cb734');
INSERT INTO packed_samples VALUES(3,X'28b52ffd641405bd0b00020b26234069ac03389e08dd2ef5f88c82449460b5f97ae6f79956ec036dd13fb898938e8bba1c0fb80290f7de9b11e0b1e40126abe40126485ba59cc2156cfb0eea22920bbc04166d96d12119eb4c37a27a5eb6ac3190a80cc5e4d04e88d4a0cdc8080c0d627f7e665d9a76c231a57316e233c271d3a06923869d9bbeffff48dd48bb6ced85e17f6d1fdb027685b9d2d859db6d9e722a1669220450a84122232a69bdcb0120022220c6184b1f12209434c7711066a4111a6304ce04140e4d30b9d916cb010720306abf851b8a99fbb362d3c4c5bd9128c911946df3b8092fc9cb7c02dce4141372491e0781d31ad61c04d9e0298a6ed6e3da2d0ce5b05d389352ee3c758924a88e32d4553769376e480c30c4e08b65d72f2e7976021ab74c1f8514b0b709c4a7435bc953c1d96d2a2340f1f6fd46ef07ece9037ef64d590419e24db698ba8f668a8ae1836036bbe40024e32b14d98a522b268aa04e1c0f7bbad43f64331cec8116aaa367306f074e1ca4a10bd5b823238a2557d2');
INSERT INTO packed_samples VALUES(4,X'28b52ffd64e8040d0b00220a221f40abeaf88ab281399caaa3a2e1d0c3b58e0217996f9f548c5747c3e5758d09990464ae461279ab914402f0ad3d0e6e123e16ae35eb833a81bb9a560aab0cc74b37e665faf7a7986c25197a415d988b8e99ce4ca1bd4a5f8dc06c7d1a9acd9999e67ccdf349db817e666628cd1feeaefcb645608ef0f17db070b270e23c7ef0afa9adb652249b084fa8819e212a699d690d20022220c698421f12c07338c79110c9702438466026a0188a2637db6239c30b1895de420fc1c163584d3174f4aab3ce0cb98580f684dc8210606ae46708fd0ad5999c6158a2c98aa80a3c667862d686395bba45207af5c7853e6c3106c06f6024c0746eaaf6ab858dbc76251ab912b074e96a73a8cf218b5e211c00c49580cc37730031da77bf4d5506c0b6be601040b79afd29453846c808de7b0bc37df8d3b00ccb095edce301b4c79b29123f4ad3bb975b78e4f86300436b0f35a0307546a976dce31040fdaf068908015bf35a9d');
INSERT INTO packed_samples VALUES(5,X'28b52ffd64ca042d0b00b20921214067580770fc2be1d622f15913e20e210757148763067537d13f80c7659933400e51648348d5251a9cea120dc2e3941ec1537c0c13d791b580aa827a9a5600a80ea833699b535ebcfa3e524041c58de19f3a7b917e7a01d9fa0c93dfb429afefda542e253317ffbf738d260a846f3b881f3e868b0fec07fb91acafc74d6db50d326d4055a88122aad9b45e7320022220c6984a1f1200a43808b28c43d608c90434c1c45044b96db51c934b18b5dd02846fb810368876949dcc7d8fc9d4f1368b432fc54b900f7169a0d5a83350543482c43ec80670fa880991238ea724ad1947a99ef1eba3fe71a10cbb62e9cda58088ae9ba3cab39add48002e67618bdeac5ba3d42ed02baf46ff31f4fbaf0104b2d9a1c3a99ec26ce153a28ef0785a499f73a8ab1649fa9319648437b985e13ed1290886fb057b6cc60164e381280208a52f265ba30e8f8732cbd83fe01afef740a093539d51d90121d44b1ca3d09d6af08610a0b482c0');
INSERT INTO packed_samples VALUES(6,X'28b52ffd64c504dd0a00a20921214085aa0ee0b65d41ae71a9e69064d80b3ce5328c367643db1543eea0e1f23026079514548c2ed2f8a28b3406f06b2902bb247c4c4c114307981198d44c218a06b075735680e5b7b79e0cb1c812e7bbfcea84b4d40aaa52e5c12ec06e8e79c9cf8fdff338eebbbbafe9a439f2a923c46e848fed07b787dbc3d0b6c1bfb9d23a91a62e0250a8811ea2296dbde630022220c64ca10f12e0733cc9911033da088e119809261c8a264ed856cb018b4b18f35f882a50d8d4c8c3ae6eccb22848897489f678290da85b8e25b102e356e01a93884daf3832f08ca455714d66d33e0eca8e4761102ad401a6e717e5126cc48b45d206b3deca8ab510bb6ded4e77603ee8ca9f9f7cf9454000216c76e438a2c76ec3cf61d04c007cd6ef29ffb3b630ea200179db162af6094cd1305c2858ca1e1a80643c8a22f051cac20422a803e281ced2fcc35e43c61e1d431dea0cf8ed78e25005dd520dd2100253991ef0');
INSERT INTO packed_samples VALUES(7,X'28b52ffd64ca04050b00c249201e40abeaf8221540ce23f1174d83c7738e017d98858814250d9e928eaf3b13156c808acd061ebb66038fc0792d86f105cfcf50a5381b9209d8d47222a8b9606f914697cbcb5da7a8608f29cffe72a135e9a90f149d0c14e56e6b0772fd0cda3dd12dcafeffe2c485966db2b5a5c2ffce8f97a01c69471c9fcfdc924e1a250e4d0454a881a2a92969bdd620022220c6984a1f12a0a340c8828c43d6088e119809268622ca6dabe5934b1895dc820d17b840d6116d29bbc47d8fc9af436c1680be8a17271febd2442ba833560c34e2c41664eb704ac42cc951c2539256c651ba27fcaaa87f5c9461ad98e5b93720d37579d4cbac521be5c2a5ce6cd1efba354a6d023de3d5f31f9b7ecf1a40299b193a94eae9cf16dd624fad6880f7b4027d361aeaf9738970102103de700b81fb44a630182e14ecb1210690c64351841a4a5f4c9e7a895cf1f0f847ce86a83dfa805aea8c5fed28c68182ba8e1a9d1106c4cf0ab1');
CREATE TABLE names (
  id   INTEGER PRIMARY KEY,
  hash INTEGER NOT NULL,
  text TEXT NOT NULL
);
INSERT INTO names VALUES(1,1129309878,'refine');
INSERT INTO names VALUES(2,47801045,'/nowhere/libmesh.so');
INSERT INTO names VALUES(3,-861093978,'mesh::cell::split()');
INSERT INTO names VALUES(4,-1168407189,'coarsen');
INSERT INTO names VALUES(5,-1026797050,'save');
INSERT INTO names VALUES(6,1303977018,'io::writer::flush()');
INSERT INTO names VALUES(7,1542679080,'write_block');
INSERT INTO names VALUES(8,662089830,'load');
INSERT INTO names VALUES(9,118703811,'parse');
INSERT INTO names VALUES(10,1353610668,'poll');
INSERT INTO names VALUES(11,731500756,'idle');
CREATE TABLE name_grams (
  gram INTEGER NOT NULL,
  name INTEGER NOT NULL,
  PRIMARY KEY (gram, name)
) WITHOUT ROWID;
INSERT INTO name_grams VALUES(-2014705143,2);
INSERT INTO name_grams VALUES(-1949974611,6);
INSERT INTO name_grams VALUES(-1772656116,3);
INSERT INTO name_grams VALUES(-1746201503,3);
INSERT INTO name_grams VALUES(-1606033811,6);
INSERT INTO name_grams VALUES(-1594047225,4);
INSERT INTO name_grams VALUES(-1276566521,6);
INSERT INTO name_grams VALUES(-1025921407,4);
INSERT INTO name_grams VALUES(-919829810,1);
INSERT INTO name_grams VALUES(-900809257,3);
INSERT INTO name_grams VALUES(-867470853,2);
INSERT INTO name_grams VALUES(-769007928,3);
INSERT INTO name_grams VALUES(-703092915,2);
INSERT INTO name_grams VALUES(-607973726,2);
INSERT INTO name_grams VALUES(-482692024,2);
INSERT INTO name_grams VALUES(-422034083,2);
INSERT INTO name_grams VALUES(-365907649,3);
INSERT INTO name_grams VALUES(-260731651,3);
INSERT INTO name_grams VALUES(-228902320,7);
INSERT INTO name_grams VALUES(-127512031,6);
INSERT INTO name_grams VALUES(-4132850,7);
INSERT INTO name_grams VALUES(17892766,3);
INSERT INTO name_grams VALUES(82787050,3);
INSERT INTO name_grams VALUES(110124757,6);
INSERT INTO name_grams VALUES(145933105,6);
INSERT INTO name_grams VALUES(145933105,7);
INSERT INTO name_grams VALUES(711890030,2);
CREATE TABLE name_stacks (
  name  INTEGER NOT NULL,
  stack INTEGER NOT NULL,
  PRIMARY KEY (name, stack)
) WITHOUT ROWID;
INSERT INTO name_stacks VALUES(1,1);
INSERT INTO name_stacks VALUES(2,1);
INSERT INTO name_stacks VALUES(2,2);
INSERT INTO name_stacks VALUES(2,3);
INSERT INTO name_stacks VALUES(2,4);
INSERT INTO name_stacks VALUES(2,5);
INSERT INTO name_stacks VALUES(2,6);
INSERT INTO name_stacks VALUES(2,7);
INSERT INTO name_stacks VALUES(3,1);
INSERT INTO name_stacks VALUES(3,2);
INSERT INTO name_stacks VALUES(4,2);
INSERT INTO name_stacks VALUES(5,3);
INSERT INTO name_stacks VALUES(5,4);
INSERT INTO name_stacks VALUES(6,3);
INSERT INTO name_stacks VALUES(7,4);
INSERT INTO name_stacks VALUES(8,5);
INSERT INTO name_stacks VALUES(8,7);
INSERT INTO name_stacks VALUES(9,5);
INSERT INTO name_stacks VALUES(9,7);
INSERT INTO name_stacks VALUES(10,6);
INSERT INTO name_stacks VALUES(11,6);
CREATE TABLE fingerprints (
  fingerprint BLOB PRIMARY KEY,
  stack       INTEGER NOT NULL,  -- with the next two, the row of stack_hours that counts it
  hour        INTEGER NOT NULL,
  context     INTEGER NOT NULL
, detail INTEGER, log INTEGER) WITHOUT ROWID;
INSERT INTO fingerprints VALUES(X'1b4eef0b30e01d8a3787',1,492324,1,1506109323,NULL);
INSERT INTO fingerprints VALUES(X'1f1a057f1cbf807b1fbf',1,492324,1,1506109323,NULL);
INSERT INTO fingerprints VALUES(X'1f1ae2f4a4bd3e135917',1,492324,1,1506109323,NULL);
CREATE TABLE stack_hours (
  stack      INTEGER NOT NULL,
  hour       INTEGER NOT NULL,  -- hours since 1970
  context    INTEGER NOT NULL,
  count      INTEGER NOT NULL,
  first_seen INTEGER NOT NULL,
  last_seen  INTEGER NOT NULL,
  PRIMARY KEY (stack, hour, context)
) WITHOUT ROWID;
INSERT INTO stack_hours VALUES(1,492324,1,4,1772367060,1772367240);
INSERT INTO stack_hours VALUES(1,492420,2,1,1772713260,1772713260);
INSERT INTO stack_hours VALUES(2,492348,2,1,1772453700,1772453700);
INSERT INTO stack_hours VALUES(3,492348,2,1,1772453760,1772453760);
INSERT INTO stack_hours VALUES(4,492372,3,1,1772540220,1772540220);
INSERT INTO stack_hours VALUES(5,492372,2,1,1772540280,1772540280);
INSERT INTO stack_hours VALUES(6,492372,3,1,1772540340,1772540340);
INSERT INTO stack_hours VALUES(7,492396,3,1,1772626800,1772626800);
CREATE TABLE stack_hosts (
  stack      INTEGER NOT NULL,
  host       INTEGER NOT NULL,
  count      INTEGER NOT NULL,
  first_seen INTEGER NOT NULL,
  last_seen  INTEGER NOT NULL,
  PRIMARY KEY (stack, host)
) WITHOUT ROWID;
INSERT INTO stack_hosts VALUES(1,2,2,1772367120,1772713260);
INSERT INTO stack_hosts VALUES(2,2,1,1772453700,1772453700);
INSERT INTO stack_hosts VALUES(3,3,1,1772453760,1772453760);
INSERT INTO stack_hosts VALUES(4,1,1,1772540220,1772540220);
INSERT INTO stack_hosts VALUES(5,2,1,1772540280,1772540280);
INSERT INTO stack_hosts VALUES(6,3,1,1772540340,1772540340);
INSERT INTO stack_hosts VALUES(7,1,1,1772626800,1772626800);
CREATE TABLE logs (
  id        INTEGER PRIMARY KEY,
  path      INTEGER NOT NULL,
  series    INTEGER NOT NULL,
  inode     INTEGER NOT NULL,
  modified  INTEGER NOT NULL,
  size      INTEGER NOT NULL,
  names_job INTEGER NOT NULL,
  job       INTEGER NOT NULL,
  release   INTEGER NOT NULL
);
CREATE TABLE partial_traces (
  id      INTEGER PRIMARY KEY,
  opening INTEGER NOT NULL,
  key     BLOB NOT NULL,
  stack   INTEGER NOT NULL
);
CREATE TABLE dumps (
  time  INTEGER NOT NULL,
  key   BLOB NOT NULL,
  stack INTEGER NOT NULL,
  PRIMARY KEY (time, key)
) WITHOUT ROWID;
CREATE TABLE failed_gates (
  stack INTEGER NOT NULL,
  step  INTEGER NOT NULL,
  PRIMARY KEY (stack, step)
) WITHOUT ROWID;
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('history',13);
CREATE INDEX merges_by_target ON merges (target);
CREATE INDEX stacks_by_group ON stacks (group_id);
CREATE INDEX stack_modules_by_name ON stack_modules (name, stack);
CREATE INDEX stack_modules_by_build ON stack_modules (build_id, stack) WHERE unresolved > 0;
CREATE INDEX outlines_by_variant ON outlines (variant, stack);
CREATE INDEX outbox_by_entry ON outbox (entry);
CREATE INDEX outbox_by_group ON outbox (group_id);
CREATE INDEX names_by_hash ON names (hash);
CREATE INDEX stack_hours_by_hour ON stack_hours (hour, stack, context, count);
CREATE INDEX logs_by_inode ON logs (inode, modified);
CREATE INDEX partial_traces_by_opening ON partial_traces (opening);
COMMIT;
