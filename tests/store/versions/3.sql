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
INSERT INTO "groups" VALUES('2dc5dd9b071346c3','parse','',0,'regressed',1798524763,'1.1','');
INSERT INTO "groups" VALUES('3aaf4f983ff46368','io::Writer::flush','',0,'open',0,'','https://bugs.example.org/1');
INSERT INTO "groups" VALUES('41e143b02b99d0d4','idle','',0,'ignored',1798524763,'','');
INSERT INTO "groups" VALUES('7d6dd97f2b94a938','mesh::Cell::split','',0,'open',0,'','');
INSERT INTO "groups" VALUES('8b88d62b1247f7e2','mesh::Cell::split','',0,'resolved',1798524763,'1.2','');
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
INSERT INTO history VALUES(1,1798524762,'','new','8b88d62b1247f7e2','','1.0');
INSERT INTO history VALUES(2,1798524762,'','new','3aaf4f983ff46368','','1.0');
INSERT INTO history VALUES(3,1798524762,'','new','e0ef52255bf36a28','','1.1');
INSERT INTO history VALUES(4,1798524762,'','new','2dc5dd9b071346c3','','1.0');
INSERT INTO history VALUES(5,1798524762,'','new','41e143b02b99d0d4','','1.1');
INSERT INTO history VALUES(6,1798524762,'maintainer','note','e0ef52255bf36a28','','Only on a full disk');
INSERT INTO history VALUES(7,1798524762,'maintainer','merge','e0ef52255bf36a28','3aaf4f983ff46368','');
INSERT INTO history VALUES(8,1798524762,'maintainer','link','3aaf4f983ff46368','','https://bugs.example.org/1');
INSERT INTO history VALUES(9,1798524763,'maintainer','split','8b88d62b1247f7e2','7d6dd97f2b94a938','d2ccdcc3');
INSERT INTO history VALUES(10,1798524763,'maintainer','ignore','41e143b02b99d0d4','','');
INSERT INTO history VALUES(11,1798524763,'maintainer','resolve','8b88d62b1247f7e2','','1.2');
INSERT INTO history VALUES(12,1798524763,'maintainer','resolve','2dc5dd9b071346c3','','1.1');
INSERT INTO history VALUES(13,1798524763,'','regressed','2dc5dd9b071346c3','','1.1');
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
INSERT INTO releases VALUES(3,'1.2',1798524763);
CREATE TABLE rules (
  revision    INTEGER PRIMARY KEY,  -- a hash of the rest
  version     INTEGER NOT NULL,  -- of the signing code
  built_in    TEXT NOT NULL,
  user_rules  TEXT NOT NULL,
  user_origin TEXT NOT NULL,
  learnt      TEXT NOT NULL
);
INSERT INTO rules VALUES(2435806056131605858,2,replace('# crashfold''s built-in rules. For each function of a stack, the first rule that matches decides.\n# Names are normalized first, and a pattern matches a whole name. See docs/grouping.md.\n\n# Functions that show what kind of fault this is, where no message says so.\n\n[[rule]]\nname = "abort"\naction = "skip"\nkind = "abort"\nfails = true\nfunction = [\n  "abort", "raise", "gsignal", "__raise", "__abort", "pthread_kill", "__pthread_kill*", "kill",\n  "tgkill", "__libc_message*", "__libc_fatal", "abort_message", "__abort_message",\n]\n\n[[rule]]\nname = "assert"\naction = "skip"\nkind = "assertion"\nfunction = [\n  "__assert*", "_wassert", "std::__glibcxx_assert_fail", "std::__replacement_assert",\n  "g_assertion_message*", "g_assert_warning",\n]\n\n[[rule]]\nname = "C++ exceptions"\naction = "skip"\nkind = "exception"\nfails = true\nfunction = [\n  "__cxa_throw", "__cxa_rethrow", "__cxa_call_terminate", "std::terminate", "std::__terminate",\n  "std::__throw_*", "std::rethrow_exception", "__cxxabiv1::__terminate", "__clang_call_terminate",\n  "__gnu_cxx::__verbose_terminate_handler", "boost::throw_exception",\n]\n\n[[rule]]\nname = "allocator"\naction = "skip"\nkind = "memory"\nfunction = [\n  "malloc", "calloc", "realloc", "free", "cfree", "memalign", "posix_memalign", "aligned_alloc",\n  "malloc_printerr", "malloc_consolidate", "munmap_chunk", "unlink_chunk", "sysmalloc", "_int_*alloc",\n  "_int_free*", "_int_memalign", "_mid_memalign", "tcache_*", "__libc_*alloc", "__libc_free",\n  "__stack_chk_fail*", "__fortify_fail*", "__chk_fail", "operator new*", "operator delete*",\n  "tcmalloc::*", "tc_malloc*", "tc_free*", "tc_new*", "tc_delete*", "je_*", "mi_malloc*", "mi_free*",\n]\n\n# Signal handlers, for printers that hide the trampoline.\n\n[[rule]]\nname = "signal handler"\naction = "handler"\nfunction = [\n  "ucs_handle_error", "ucs_error_signal_handler", "ucs_debug_handle_error_signal",\n  "mxm_handle_error", "mxm_error_signal_handler", "show_stackframe", "::FailureSignalHandler",\n  "::AbslFailureSignalHandler", "llvm::sys::RunSignalHandlers", "llvm::sys::CleanupOnSignal",\n  "::CrashRecoverySignalHandler", "for__signal_handler", "_gfortrani_backtrace_handler",\n  "faulthandler_fatal_error", "::SegfaultLogger", "::segfault_logger", "::*segv_handler",\n  "::*segfault_handler", "::*crash_handler", "::handle_fatal_signal", "::*fatal_signal_handler",\n  "::*CrashHandler", "::*FatalSignalHandler",\n]\n\n# The X server''s complaint arrives late, and the program''s error handler only reports it.\n[[rule]]\nname = "X error handler"\naction = "handler"\nkind = "X error"\nfunction = ["_XError", "_XIOError"]\n\n[[rule]]\nname = "stack printer"\naction = "skip"\nfunction = [\n  "backtrace", "__backtrace", "::*print_backtrace", "::*print_stacktrace", "::*print_stack_trace",\n  "::print_trace", "::*dump_backtrace", "::dump_stack", "::*PrintStackTrace*", "::*DumpStackTrace*",\n  "::printStackTrace", "::printBacktrace", "::GetStackTrace", "::StackTrace", "::Backtrace",\n  "::get_backtrace", "::BackTrace", "boost::stacktrace::*", "backward::*", "cpptrace::*",\n]\n\n# Functions that fail on their caller''s behalf.\n\n[[rule]]\nname = "logging and check macros"\naction = "skip"\nfails = true\nfunction = [\n  "dmlc::LogMessageFatal::*", "*::LogMessageFatal::*", "google::LogMessage*", "google::Fail",\n  "google::logging_fail", "absl::log_internal::*", "absl::raw_log_internal::*", "*::LogMessage::Fail*",\n  "tvm::runtime::detail::LogFatal*", "tvm::ffi::details::ErrorBuilder::*",\n  "tvm::runtime::deta", # LogFatal, as TVM cuts its name short.\n  "c10::Error::*", "c10::*Error::*Error", "c10::ThrowEnforce*", "c10::detail::torch*Fail",\n  "c10::cuda::c10_cuda_check_implementation", "c10::GetFetchStackTrace*", "c10::PyTorchStyleBacktrace::*",\n  "ray::RayLog::~RayLog", "ucs_fatal_error*", "ucs_log_fatal_error", "__ucs_abort", "ucs_log_dispatch",\n  "ucs_log_default_handler", "llvm::report_fatal_error", "llvm::llvm_unreachable_internal",\n  "g_log", "g_logv", "g_log_structured*", "g_log_default_handler", "g_log_writer_default",\n  "_g_log_abort", "qFatal", "qt_message_*", "qt_assert*", "QMessageLogger::fatal", "Py_FatalError",\n  "_Py_FatalError*", "WTFCrash*", "MOZ_Crash", "mozalloc_abort", "V8_Fatal",\n]\n\n[[rule]]\nname = "logging and check macros"\naction = "skip"\nfails = true\nmodule = ["libglog.so"]\n\n[[rule]]\nname = "fail helper"\naction = "helper"\nfunction = [\n  "::die", "::die_*", "::*_die", "::Die", "::DieWith*", "::fatal", "::fatalf", "::fatal_*", "::*_fatal",\n  "::*_fatal_error", "::Fatal", "::*FatalError", "::fatalError", "::panic", "::panicf", "::panic_*",\n  "::*_panic", "::Panic", "::fail", "::Fail", "::failf", "::fail_with*", "::fail_fast", "::FailFast",\n  "::fail_hard", "::fail_if*", "::fail_unless", "::bail", "::bail_out", "::croak", "::barf",\n  "::*assert_fail*", "::*assertion_fail*", "::*AssertFail*", "::*AssertionFail*", "::assertionFail*",\n  "::assertFail*", "::*check_fail*", "::*CheckFail*", "::checkFail*", "::*invariant_fail*",\n  "::*invariant_violat*", "::*contract_violat*", "::*unreachable", "::require", "::ensure",\n  "::enforce", "::invariant", "::precondition",\n  # A transaction''s abort and a die''s throw are no helpers, so these need more than the verb.\n  "Abort", "MPI_Abort", "PMPI_Abort", "::*_and_abort", "::*_or_abort", "::do_abort", "::abort_with*",\n  "::abort_if*", "::abort_unless", "::abort_on_*", "::abort_msg", "::AbortWith*", "::*_or_throw",\n  "::throw_*error*", "::throw_*exception*", "::throw_errno", "::throw_if*", "::throw_unless",\n  "::throw_with*", "::throw_bad_*", "::throw_invalid_*", "::throw_out_of_*", "::Throw", "::ThrowIf*",\n  "::Throw*Error*", "::Throw*Exception*", "::throw*Error", "::throw*Exception", "::raise_error",\n]\n\n# Runtimes and standard libraries.\n\n[[rule]]\nname = "C++ standard library"\naction = "skip"\nfunction = [\n  "std::*", "__gnu_cxx::*", "__gnu_debug::*", "__cxxabiv1::*", "__cxa_*", "__gxx_personality*",\n  "_Unwind_*", "__dynamic_cast", "execute_native_thread_routine*",\n]\n\n# gdb leaves the scope off some of its functions. The path alone won''t do: gdb also puts a\n# program''s own method in the header that it inlined last.\n[[rule]]\nname = "C++ standard library"\naction = "skip"\nfunction = ["_*", "operator*", "invoke", "sort", "for_each", "construct", "destroy", "~*"]\nfile = ["*/include/c++/*"]\n\n[[rule]]\nname = "C library"\naction = "skip"\nmodule = [\n  "libc.so", "libc.musl*", "libpthread.so", "libm.so", "libdl.so", "librt.so", "ld.so", "ld-linux*",\n  "ld-musl*", "ld64.so", "linux-vdso*", "linux-gate*", "[vdso]", "libgcc_s.so", "libstdc++.so",\n  "libc++.so", "libc++abi*", "libc++.dylib", "libunwind.so", "libsystem_*", "libdyld.dylib", "dyld",\n  "libgfortran.so", "libifcore*", "libtcmalloc*", "libjemalloc*", "libcrashfold.so", "ntdll.dll",\n  "ucrtbase.dll", "kernel32.dll", "KERNELBASE.dll",\n]\n\n[[rule]]\nname = "C library"\naction = "skip"\nfunction = [\n  "_start", "start", "__libc_*", "start_thread", "clone", "clone3", "__clone*", "thread_start",\n  "__kernel_*", "__restore_rt", "_dl_*", "syscall", "exit", "__run_exit_handlers", "__funlockfile",\n  "killpg", "mem*cpy", "memmove", "memset", "memcmp", "memchr", "bcmp", "bzero", "strlen", "strnlen",\n  "strcpy", "strncpy", "stpcpy", "strcat", "strncat", "strcmp", "strncmp", "strcasecmp*",\n  "strncasecmp*", "strchr", "strchrnul", "strrchr", "strstr", "strdup", "strndup", "strtol", "strtod",\n  "atoi", "wcslen", "__mem*", "__str*", "____str*", "_intel_fast_mem*", "__intel_*mem*", "printf",\n  "fprintf", "sprintf", "snprintf", "vfprintf", "vsnprintf", "vsprintf", "vasprintf", "__*printf*",\n  "_IO_*", "fputs", "puts", "fwrite", "fread", "fclose", "fgets", "qsort", "qsort_r", "msort_with_tmp",\n  "getenv", "strerror", "strerror_r", "__dcigettext",\n  "pthread_*", "__pthread_*", "___pthread_*", "__lll_*", "__futex_*", "futex_wait*",\n]\n\n[[rule]]\nname = "C library"\naction = "skip"\nfile = ["../sysdeps/*", "*/glibc-2.*/*", "./nptl/*", "./malloc/*.c", "./stdlib/*.c", "./libio/*"]\n\n[[rule]]\nname = "sanitizer"\naction = "skip"\nfunction = [\n  "__asan*", "__tsan*", "__msan*", "__lsan*", "__ubsan*", "__hwasan*", "__sanitizer*",\n  "__interceptor_*", "___interceptor_*", "__interception::*", "wrap_*alloc", "wrap_free",\n  "*MemcmpInterceptorCommon", "printf_common", "asan_thread_start",\n]\n\n[[rule]]\nname = "sanitizer"\naction = "skip"\nmodule = ["libasan.so", "libtsan.so", "liblsan.so", "libubsan.so", "libclang_rt.*"]\n\n[[rule]]\nname = "OpenMP"\naction = "skip"\nfunction = ["GOMP_*", "gomp_*", "__kmp*", "omp_in_parallel", ".omp_outlined*", ".omp_task_entry*"]\n\n[[rule]]\nname = "OpenMP"\naction = "skip"\nmodule = ["libgomp.so", "libomp.so", "libiomp5.so"]\n\n[[rule]]\nname = "Fortran runtime"\naction = "skip"\nfunction = ["_gfortran*", "for_*_seq_*", "for__*", "for_alloc*", "for_dealloc*", "for_emit_diagnostic"]\n\n# General-purpose libraries. A crash in a container, a type check or the dispatch of a signal is\n# nearly always the fault of whoever passed it the pointer.\n\n[[rule]]\nname = "GLib"\naction = "skip"\nfunction = [\n  "g_*", "_g_*", "signal_emit_unlocked_R", "signal_emit_valist_unlocked", "magazine_cache_*",\n  "magazine_chain_*", "thread_memory_magazine*", "slab_allocator_*", "type_*_Wm", "type_*_W",\n  "type_*_L", "type_*_I", "*_marshal_*__*", "gtk_main", "Glib::*", "sigc::*", "ffi_call*",\n]\n\n[[rule]]\nname = "GLib"\naction = "skip"\nmodule = ["libglib.so", "libgobject.so", "libgio.so", "libgthread.so", "libffi.so"]\n\n[[rule]]\nname = "Qt''s containers and dispatch"\naction = "skip"\nfunction = [\n  "QMetaObject::*", "doActivate", "QtPrivate::*", "QHashPrivate::*", "QArrayData*", "QString::*",\n  "QByteArray::*", "QList::*", "QListData::*", "QVector::*", "QHash::*", "QHashData::*", "QMap::*",\n  "QMapData*", "QSet::*", "QVariant::*", "QAtomic*", "QBasicAtomic*", "QSharedPointer::*",\n  "QScopedPointer::*", "QWeakPointer::*", "QPointer::*", "QMutex*", "QBasicMutex::*", "qGetPtrHelper",\n  "qobject_cast", "::qt_static_metacall", "::qt_metacall",\n]\n\n[[rule]]\nname = "containers and smart pointers"\naction = "skip"\nfunction = [\n  "boost::shared_ptr::*", "boost::intrusive_ptr::*", "boost::detail::*", "boost::function*",\n  "boost::container::*", "boost::unordered::*", "boost::optional::*", "absl::container_internal::*",\n  "absl::InlinedVector::*", "fmt::*", "gsl::*",\n]\n\n[[rule]]\nname = "Xlib''s wait for replies"\naction = "skip"\nfunction = ["_XReply", "_XEventsQueued", "_XRead*", "_XFlush", "_XSend", "XPending", "XSync", "XFlush"]\n\n[[rule]]\nname = "Xlib''s wait for replies"\naction = "skip"\nfunction = ["process_responses", "handle_response", "handle_error"]\nfile = "*xcb_io.c"\n\n# Its assertions mostly arrive in a bare `bt`, which has their text only with libc''s debug info.\n[[rule]]\nname = "Xlib''s internals"\naction = "own"\nany-expression = true\nfunction = "_X*"\n\n# Where a captured process waits. A crash inside these libraries is their own.\n\n[[rule]]\nname = "waiting for other ranks"\naction = "skip"\nunwinder = "snapshot"\nmodule = [\n  "libmpi*", "libopen-pal*", "libopen-rte*", "libmca_common*", "mca_*", "libpmi*", "libucp.so", "libucs.so", "libuct.so", "libucc.so",\n  "libuct_*", "libucc_*", "libhcoll*", "libfabric*", "libpsm*", "libibverbs*", "libmlx*",\n  "libnccl*", "librccl*", "libcuda.so", "libcudart*", "libamdhip64*", "libhsa-runtime64*",\n]\n\n[[rule]]\nname = "waiting"\naction = "skip"\nunwinder = "snapshot"\nmodule = ["libevent*", "libuv.so", "libtbb*"]\n\n[[rule]]\nname = "waiting"\naction = "skip"\nunwinder = "snapshot"\nfunction = [\n  "MPI_*", "PMPI_*", "MPIR_*", "MPID*", "ompi_*", "opal_*", "read", "write", "recv", "recvfrom",\n  "recvmsg", "send", "sendto", "sendmsg", "accept", "accept4", "connect", "poll", "ppoll", "select",\n  "pselect", "epoll_wait", "epoll_pwait", "pause", "sleep", "usleep", "nanosleep",\n  "clock_nanosleep", "sched_yield", "sem_*wait", "sigsuspend", "sigtimedwait", "wait", "wait4",\n  "waitpid", "flock", "__gthread_*", "__new_sem_wait*", "__nanosleep", "__clock_nanosleep",\n]\n\n[[rule]]\nname = "Fortran runtime"\naction = "skip"\nformat = "forrtl"  # It clips modules'' names.\nmodule = ["libpthread*", "libc-*", "libc.*", "libifcore*", "libintlc*", "libimf*", "libm-*", "libiomp*"]\n\n[[rule]]\nname = "Rust standard library"\naction = "skip"\nfunction = [\n  "rust_begin_unwind", "rust_panic*", "__rust*", "core::panicking::*", "core::result::unwrap_failed",\n  "core::option::*_failed", "core::ops::function::*", "<core::*", "<alloc::*", "<std::*",\n  "<T as core::*", "<F as core::*", "<&* as core::*", "<usize as core::*", "<I as core::*",\n]\n\n# Other languages'' programs may well have a namespace `core` of their own.\n[[rule]]\nname = "Rust standard library"\naction = "skip"\nlanguage = "rust"\nfunction = ["core::*", "alloc::*", "backtrace::*", "anyhow::*", "<E as anyhow::*", "test::*", "hashbrown::*"]\n\n[[rule]]\nname = "Rust standard library"\naction = "skip"\nfile = ["/rustc/*", "*/library/core/src/*", "*/library/alloc/src/*", "*/library/std/src/*"]\n\n[[rule]]\nname = "Go runtime"\naction = "skip"\nlanguage = "go"\nfunction = [\n  "runtime.*", "runtime/*", "panic", "internal/*", "sync.*", "sync/*", "reflect.*", "testing.*",\n  "syscall.*", "log.*", "fmt.*", "strings.*", "bytes.*", "bufio.*", "sort.*", "slices.*", "time.*",\n  "os.*", "io.*", "context.*", "net.*", "net/*", "encoding/*", "regexp.*", "container/*",\n]\n\n[[rule]]\nname = "Java class library"\naction = "skip"\nlanguage = "java"\nfunction = [\n  "java.*", "javax.*", "jdk.*", "sun.*", "com.sun.proxy.*", "scala.*", "kotlin.*", "clojure.lang.*",\n  "org.junit.*", "org.opentest4j.*", "com.google.common.base.Preconditions.*", "~*",\n]\n\n[[rule]]\nname = "Python package"\naction = "own"\nlanguage = "python"\nfile = ["*site-packages*", "*dist-packages*"]\n\n[[rule]]\nname = "Python standard library"\naction = "skip"\nlanguage = "python"\nfile = ["*/lib/python*", "*/lib64/python*", ''*\Lib\*'', ''*\lib\*'', "<frozen *"]\n\n[[rule]]\nname = "JavaScript runtime"\naction = "skip"\nlanguage = "javascript"\nfile = ["node:*", "internal/*", "ext:*", "self-hosted"]\n\n[[rule]]\nname = "JavaScript runtime"\naction = "skip"\nfunction = [\n  "<native>:*", "node::Abort", "node::Assert", "node::OnFatalError", "node::OOMErrorHandler",\n  "node::FatalError", "v8::Utils::Report*", "*::FatalProcessOutOfMemory",\n]\n','\n',char(10)),'','','');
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
, thinned INTEGER NOT NULL DEFAULT 0, last_thinned INTEGER NOT NULL DEFAULT 0);
INSERT INTO stacks VALUES(1,X'00500c8a25acc6e12c03a485a1787370','8b88d62b1247f7e2','8b88d62b1247f7e2','8b88d62b1247f7e2','5fd6b02b',0,0,5,1772367060,1772713260,3,1772367240);
INSERT INTO stacks VALUES(2,X'4caba6c0fbcd5b587b51985202b4d143','7d6dd97f2b94a938','8b88d62b1247f7e2','7d6dd97f2b94a938','d2ccdcc3',0,0,1,1772453700,1772453700,0,0);
INSERT INTO stacks VALUES(3,X'ede0d284f7166e317fe0f02f8fdbb79e','3aaf4f983ff46368','3aaf4f983ff46368','3aaf4f983ff46368','831587a1',0,0,1,1772453760,1772453760,0,0);
INSERT INTO stacks VALUES(4,X'7c84583c703c318a144c8a6ba75273f9','3aaf4f983ff46368','e0ef52255bf36a28','e0ef52255bf36a28','140847be',0,0,1,1772540220,1772540220,0,0);
INSERT INTO stacks VALUES(5,X'c118a963b5b4070e078fd578a257c388','2dc5dd9b071346c3','2dc5dd9b071346c3','2dc5dd9b071346c3','3b3f7bb1',0,0,1,1772540280,1772540280,0,0);
INSERT INTO stacks VALUES(6,X'218135cc09e228ac43501d5e5f14aaef','41e143b02b99d0d4','41e143b02b99d0d4','41e143b02b99d0d4','2db76b70',0,0,1,1772540340,1772540340,0,0);
INSERT INTO stacks VALUES(7,X'681aad990eff109a6baa10f1c2c2c432','2dc5dd9b071346c3','2dc5dd9b071346c3','2dc5dd9b071346c3','3b3f7bb1',0,0,1,1772626800,1772626800,0,0);
CREATE TABLE samples (
  stack      INTEGER PRIMARY KEY REFERENCES stacks,
  signal     TEXT NOT NULL DEFAULT '',
  signature  TEXT NOT NULL DEFAULT '');
INSERT INTO samples VALUES(1,'SIGSEGV','{"signature":"mesh::Cell::split","group":"8b88d62b1247f7e2","variant":"5fd6b02b","culprit":{"function":"mesh::Cell::split()","name":"mesh::Cell::split"}}');
INSERT INTO samples VALUES(2,'SIGSEGV','{"signature":"mesh::Cell::split","group":"8b88d62b1247f7e2","variant":"d2ccdcc3","culprit":{"function":"mesh::Cell::split()","name":"mesh::Cell::split"}}');
INSERT INTO samples VALUES(3,'SIGSEGV','{"signature":"io::Writer::flush","group":"3aaf4f983ff46368","variant":"831587a1","culprit":{"function":"io::Writer::flush()","name":"io::Writer::flush"}}');
INSERT INTO samples VALUES(4,'SIGSEGV','{"signature":"write_block","group":"e0ef52255bf36a28","variant":"140847be","culprit":{"function":"write_block","name":"write_block"}}');
INSERT INTO samples VALUES(5,'SIGSEGV','{"signature":"parse","group":"2dc5dd9b071346c3","variant":"3b3f7bb1","culprit":{"function":"parse","name":"parse"}}');
INSERT INTO samples VALUES(6,'SIGSEGV','{"signature":"idle","group":"41e143b02b99d0d4","variant":"2db76b70","culprit":{"function":"idle","name":"idle"}}');
INSERT INTO samples VALUES(7,'SIGSEGV','{"signature":"parse","group":"2dc5dd9b071346c3","variant":"3b3f7bb1","culprit":{"function":"parse","name":"parse"}}');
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
INSERT INTO packed_samples VALUES(1,X'28b52ffd644c05a50a00128b262420ab5607e03dd7775772c1b34124d16b250e015470de7f7a3264e9876f510a0061248e0615808531c620d9878a828d8779828d8759fe941c064dcfcf0ea4c4011b582154d40c231438952a5c47cadfef028142e44d64c07b3db0d6d7e3ca51361d354489d041a8c7da6686c062779de65c3776dc94d11c77577302993d13943687644b0c54d9cff605d78442138bd5fdb73942487c4d8b080145a0e1216366816b6c1c200222208a50a10f88c048efdd630d89dc71b1ea113cc56430dffc996a270350f195dde689c692ae649bfb6cd313f6023bd4dc7dc8a84c56dd8315053d6240129528a3b50fb31a6caddf8e3ccfcc032a13f45e26543fa20ede87a900d5e62ee75990251094c710e43107d0c8e41cd680fb1d1452cbf75dfe572d9585bddcca5fc76a87691b98f9df6e5003ca86c2b1545876c5cb1f916aa91541dafc47c76e8f8e9e51a91d911e47bb1a46c302dbbcc999');
INSERT INTO packed_samples VALUES(2,X'28b52ffd642305450a00d24a2521504bf4e008c2d8b31d038ab29dbcba46ef8c178113b6a44832785b71cac42ca39a8d8023c618a1ea000df58906e1f48906391ca7c4386c6a1c4783ba70fea155a222ef57309e412d7baf91439f6d5ebc1a06161453a1ba395da0356e0f6fd3ba78e410833e932828178160e45b8f03196bd76d9f5c085b3fa97661a8faa260373a8e8b09d62a6c95b776395e6ffa08742e07342142a0e1254366a1d6d83820022320ca50a10f3cc00890de544849f70ddcea71399be4328ffb33bf4006a2322bbbbd1bbda5d7c9e6f5b342247cb434d4dcbdc8e84cd69d3b8b021fc9905c31ba7199865a08c486af071e06dbb1ff02f40656c4f9a2035d71ad40d2e60e872c90c58e949b2808e10499becf81fb1eea46c92258ff2b2d733a5dd80ab485a60e1b3620f8ff6e70004a2ae2519752bde28578fc853f381e7b74f40c8bd8712271b0a961b4371c1cb734');
INSERT INTO packed_samples VALUES(3,X'28b52ffd641405450a00120b262330895807c0e23428ae14437e4522e3fcd3de963059e8b638b364f4b14ee6180ae1411c1300e5bdf724344c56643887abc8700e4abb524ec1ca697f06f3f1c4055d8835ad46288990656623cfb49e9d4504a40971448a6913e044d024646f1ab7cab9ecb492444687588a2fd4da70dab445f48751e722dfb603a06da02f2f97e63e0aecd7fed80798138c138d99b57f55c603e95820891040a00122435861ebd31c20022220ca90a10f0cc0c8eddd61975897b17beab13899e4322ffb33bc4006cea424387bc2fa21703b0ceb678248f2a8685473f71f7158ac98f714c49d0d2449058a41d927570898b6cf861e01e3d07c09fefa35841c11015d6e51f88873ab8b13c84e475a4a14a9e00437c357e0be83a8d1b2082cdf3bad0ddc365a4753c30f272878df6e70804a2ae2c1484a7d8a07afffe8d8ede1d1335edc0e888ca35d0dc32a018a2557d2');
INSERT INTO packed_samples VALUES(4,X'28b52ffd64e804ad0900224a221f40cbe6f875ab438dbc6a588b4ecfa8cb617817018e9154b5c1dc6d1833400e1da083559a8ebf2a4d4740febd87c16f928f08579bb5412102b7a615e3aa02f2d28b79993e3e222a9b51854e601b77a63a537b95defae26c7d106835349b3353cd199be793b603fdcccc929ab70eaffcbaad0d9823f9285eb070b270e2448ef2b1a9ad069b29943d043fa03122a2abb095ad392002222088909d0f847f747b57d8f5a1cbea2a7e1ced0c33c62173620ae1507920bae7b2681c229a099e247e14f3a8b9bb4ae88aacb8f34743cc82fe541837007bdcc4a02f8d1b796d9707c805a84bd7a83605f45d64bdb010e7e6471290f5cd84802068df09d4545f00772bf4064576acf2bd53cfc1db8cf678fa28c30605c3bf0f07b81c45723092d2a778fcee1f1e913d38ea8cc5ed90c838dad530d0115bf35a9d');
INSERT INTO packed_samples VALUES(5,X'28b52ffd64ca04850900c24921214085aa0ee0b65d425d24447c3d24b67be3708e0100163fa2264a307c65511cec4497e06af3818c65f3818c015cc6a0c01904d739542ace016e47ab9aa7c29a01ed0a473a9dd7adeb5a45807dd19e694dba6ac9a2131e8d20f7cdaf817de6c9e63146d2edff33cce305d19eac549b32fc0e5cc76d4139a21c59dc1ddc37d399a05322e9223fa03122a2b3b0f59a032002222088909d0f247f747b57d8c5a1cbeaca7d5cec8c2ec6f172720961e2bb0eddf60b1987387b9093c48f4a1e1577ff0847910577c8685c59c04c057083aec7470c6579ddc86bb83c802d405db746a929a37779f5d23f1c9b9f1b40763653d481f8f54e70537d06384f21eb1379a0f2cda9e7cd5b477b347de8618382e1db0707b88c22394249e9533c7ef70f8fc81e1c75c6623b243d8e36350c1407a0b482c0');
INSERT INTO packed_samples VALUES(6,X'28b52ffd64c5046d0900b249212140856c0ee076cb760325596824b56cc1e11c03602ac54176551bf8dd8631211001592073b4718c37da388640beb505609b23cf1caeeaa101ec0e6735530aa30bb770ceaa58fefbebc9d495e8cbf54adaea09ab74395c943d90fde013959f2347498ae0777723d40a74f7e4d3d59561979167de0b7011b808e1ed937f73a5883a13a826023fa0312222acb0f59a034002221044c6ce07145fe4ae60172e93ebc7c3c3dc649c2ea7942216b8e7a8cbba8dedc0e60f7148fc68245453f70e31545b70078c44150a08a7f865cae589d1a2580637f2f096c7594bf0b7ad20d393cfbbbb7aa19fcfad8e08200b1b08e56810bd05ea0f97d304b47c96f3293e381d6ca875b480a60f3d6c5030bffde0009551244728297d8ac7affff0d8ede1516758dc8e888ca35d0d23720153991ef0');
INSERT INTO packed_samples VALUES(7,X'28b52ffd64ca04750900c2c9202040856c0ee076ab0d66fc4feb26f53a82c33906fc2efa518a0042b7d330260422592073f1810c6df1810cc1b7b506e00dfa3a8669c118c0ee705773446071e1ae3094d55957b7e70515ba487a9633e9ab294cc6e6709f20ab2a1d4dafa5413f093e66d1ff6722a8933a4d949a6d157ee7ebac129623ca91b7dfef36cb78905512c9443fa03122a2b3b0f59a032002222088909d0f247f747b57d8c5a1cbeaca7d5cec8c2ec6f172720961e2bb0eddf60b1987387b9093c48f4a1e1577ff0847910577c8685c59c04c057083aec7470c6579ddc86bb83c802d405db746a929a37779f5d23f1c9b9f1b40763653d481f8f54e70537d06384f21eb1379a0f2cda9e7cd5b477b347de8618382e1db0707b88c22394249e9533c7ef70f8fc81e1c75c6623b243d8e36350c1407c4cf0ab1');
CREATE TABLE names (
  id   INTEGER PRIMARY KEY,
  hash INTEGER NOT NULL,
  text TEXT NOT NULL
);
INSERT INTO names VALUES(1,47801045,'/nowhere/libmesh.so');
INSERT INTO names VALUES(2,-861093978,'mesh::cell::split()');
INSERT INTO names VALUES(3,1129309878,'refine');
INSERT INTO names VALUES(4,-1168407189,'coarsen');
INSERT INTO names VALUES(5,1303977018,'io::writer::flush()');
INSERT INTO names VALUES(6,-1026797050,'save');
INSERT INTO names VALUES(7,1542679080,'write_block');
INSERT INTO names VALUES(8,662089830,'load');
INSERT INTO names VALUES(9,118703811,'parse');
INSERT INTO names VALUES(10,731500756,'idle');
INSERT INTO names VALUES(11,1353610668,'poll');
CREATE TABLE name_grams (
  gram INTEGER NOT NULL,
  name INTEGER NOT NULL,
  PRIMARY KEY (gram, name)
) WITHOUT ROWID;
INSERT INTO name_grams VALUES(-2014705143,1);
INSERT INTO name_grams VALUES(-1949974611,5);
INSERT INTO name_grams VALUES(-1772656116,2);
INSERT INTO name_grams VALUES(-1746201503,2);
INSERT INTO name_grams VALUES(-1606033811,5);
INSERT INTO name_grams VALUES(-1594047225,4);
INSERT INTO name_grams VALUES(-1276566521,5);
INSERT INTO name_grams VALUES(-1025921407,4);
INSERT INTO name_grams VALUES(-919829810,3);
INSERT INTO name_grams VALUES(-900809257,2);
INSERT INTO name_grams VALUES(-867470853,1);
INSERT INTO name_grams VALUES(-769007928,2);
INSERT INTO name_grams VALUES(-703092915,1);
INSERT INTO name_grams VALUES(-607973726,1);
INSERT INTO name_grams VALUES(-482692024,1);
INSERT INTO name_grams VALUES(-422034083,1);
INSERT INTO name_grams VALUES(-365907649,2);
INSERT INTO name_grams VALUES(-260731651,2);
INSERT INTO name_grams VALUES(-228902320,7);
INSERT INTO name_grams VALUES(-127512031,5);
INSERT INTO name_grams VALUES(-4132850,7);
INSERT INTO name_grams VALUES(17892766,2);
INSERT INTO name_grams VALUES(82787050,2);
INSERT INTO name_grams VALUES(110124757,5);
INSERT INTO name_grams VALUES(145933105,5);
INSERT INTO name_grams VALUES(145933105,7);
INSERT INTO name_grams VALUES(711890030,1);
CREATE TABLE name_stacks (
  name  INTEGER NOT NULL,
  stack INTEGER NOT NULL,
  PRIMARY KEY (name, stack)
) WITHOUT ROWID;
INSERT INTO name_stacks VALUES(1,1);
INSERT INTO name_stacks VALUES(1,2);
INSERT INTO name_stacks VALUES(1,3);
INSERT INTO name_stacks VALUES(1,4);
INSERT INTO name_stacks VALUES(1,5);
INSERT INTO name_stacks VALUES(1,6);
INSERT INTO name_stacks VALUES(1,7);
INSERT INTO name_stacks VALUES(2,1);
INSERT INTO name_stacks VALUES(2,2);
INSERT INTO name_stacks VALUES(3,1);
INSERT INTO name_stacks VALUES(4,2);
INSERT INTO name_stacks VALUES(5,3);
INSERT INTO name_stacks VALUES(6,3);
INSERT INTO name_stacks VALUES(6,4);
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
