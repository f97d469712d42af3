PRAGMA application_id = 1128688740;
PRAGMA user_version = 2;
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
INSERT INTO "groups" VALUES('63d736e11ce22cce','app.py:save [exception: KeyError]','exception: KeyError',0,'open',0,'','');
INSERT INTO "groups" VALUES('730b23da26bdb75b','check [assertion: n > 0]','assertion: n > 0',0,'open',0,'','');
INSERT INTO "groups" VALUES('aeff73a7434fe6b6','refine','',0,'open',0,'','');
INSERT INTO "groups" VALUES('c7c1dad20af0d872','app.py:poll [exception: KeyError]','exception: KeyError',0,'open',0,'','');
INSERT INTO "groups" VALUES('e680f5e1c9668016','app.py:load [exception: KeyError]','exception: KeyError',0,'open',0,'','');
CREATE TABLE history (
  id       INTEGER PRIMARY KEY AUTOINCREMENT,
  time     INTEGER NOT NULL,
  who      TEXT NOT NULL,
  action   TEXT NOT NULL,
  group_id TEXT NOT NULL,
  other    TEXT NOT NULL,
  text     TEXT NOT NULL
);
INSERT INTO history VALUES(1,1798525401,'','new','730b23da26bdb75b','','1.0');
INSERT INTO history VALUES(2,1798525401,'','new','e680f5e1c9668016','','1.0');
INSERT INTO history VALUES(3,1798525401,'','new','c7c1dad20af0d872','','1.0');
INSERT INTO history VALUES(4,1798525401,'','new','63d736e11ce22cce','','1.0');
INSERT INTO history VALUES(5,1798525401,'','new','aeff73a7434fe6b6','','1.0');
CREATE TABLE group_history (
  group_id TEXT NOT NULL,
  entry    INTEGER NOT NULL,
  PRIMARY KEY (group_id, entry)
) WITHOUT ROWID;
INSERT INTO group_history VALUES('63d736e11ce22cce',4);
INSERT INTO group_history VALUES('730b23da26bdb75b',1);
INSERT INTO group_history VALUES('aeff73a7434fe6b6',5);
INSERT INTO group_history VALUES('c7c1dad20af0d872',3);
INSERT INTO group_history VALUES('e680f5e1c9668016',2);
CREATE TABLE splits (
  signature_group TEXT NOT NULL,
  variant         TEXT NOT NULL,
  entry           INTEGER NOT NULL,
  home            TEXT NOT NULL,
  PRIMARY KEY (signature_group, variant, entry)
) WITHOUT ROWID;
CREATE TABLE merges (
  source TEXT PRIMARY KEY,
  target TEXT NOT NULL,
  entry  INTEGER NOT NULL
) WITHOUT ROWID;
CREATE TABLE releases (
  id         INTEGER PRIMARY KEY,
  name       TEXT NOT NULL UNIQUE,
  first_seen INTEGER NOT NULL
);
INSERT INTO releases VALUES(1,'1.0',1772366400);
CREATE TABLE rules (
  revision    INTEGER PRIMARY KEY,  -- a hash of the rest
  version     INTEGER NOT NULL,  -- of the signing code
  built_in    TEXT NOT NULL,
  user_rules  TEXT NOT NULL,
  user_origin TEXT NOT NULL,
  learnt      TEXT NOT NULL
);
INSERT INTO rules VALUES(-610973627192297943,1,replace('# crashfold''s built-in rules. For each function of a stack, the first rule that matches decides.\n# Names are normalized first, and a pattern matches a whole name. See docs/grouping.md.\n\n# Functions that show what kind of fault this is, where no message says so.\n\n[[rule]]\nname = "abort"\naction = "skip"\nkind = "abort"\nfails = true\nfunction = [\n  "abort", "raise", "gsignal", "__raise", "__abort", "pthread_kill", "__pthread_kill*", "kill",\n  "tgkill", "__libc_message*", "__libc_fatal", "abort_message", "__abort_message",\n]\n\n[[rule]]\nname = "assert"\naction = "skip"\nkind = "assertion"\nfunction = [\n  "__assert*", "_wassert", "std::__glibcxx_assert_fail", "std::__replacement_assert",\n  "g_assertion_message*", "g_assert_warning",\n]\n\n[[rule]]\nname = "C++ exceptions"\naction = "skip"\nkind = "exception"\nfails = true\nfunction = [\n  "__cxa_throw", "__cxa_rethrow", "__cxa_call_terminate", "std::terminate", "std::__terminate",\n  "std::__throw_*", "std::rethrow_exception", "__cxxabiv1::__terminate", "__clang_call_terminate",\n  "__gnu_cxx::__verbose_terminate_handler", "boost::throw_exception",\n]\n\n[[rule]]\nname = "allocator"\naction = "skip"\nkind = "memory"\nfunction = [\n  "malloc", "calloc", "realloc", "free", "cfree", "memalign", "posix_memalign", "aligned_alloc",\n  "malloc_printerr", "malloc_consolidate", "munmap_chunk", "unlink_chunk", "sysmalloc", "_int_*alloc",\n  "_int_free*", "_int_memalign", "_mid_memalign", "tcache_*", "__libc_*alloc", "__libc_free",\n  "__stack_chk_fail*", "__fortify_fail*", "__chk_fail", "operator new*", "operator delete*",\n  "tcmalloc::*", "tc_malloc*", "tc_free*", "tc_new*", "tc_delete*", "je_*", "mi_malloc*", "mi_free*",\n]\n\n# Signal handlers, for printers that hide the trampoline.\n\n[[rule]]\nname = "signal handler"\naction = "handler"\nfunction = [\n  "ucs_handle_error", "ucs_error_signal_handler", "ucs_debug_handle_error_signal",\n  "mxm_handle_error", "mxm_error_signal_handler", "show_stackframe", "::FailureSignalHandler",\n  "::AbslFailureSignalHandler", "llvm::sys::RunSignalHandlers", "llvm::sys::CleanupOnSignal",\n  "::CrashRecoverySignalHandler", "for__signal_handler", "_gfortrani_backtrace_handler",\n  "faulthandler_fatal_error", "::SegfaultLogger", "::segfault_logger", "::*segv_handler",\n  "::*segfault_handler", "::*crash_handler", "::handle_fatal_signal", "::*fatal_signal_handler",\n  "::*CrashHandler", "::*FatalSignalHandler",\n]\n\n# The X server''s complaint arrives late, and the program''s error handler only reports it.\n[[rule]]\nname = "X error handler"\naction = "handler"\nkind = "X error"\nfunction = ["_XError", "_XIOError"]\n\n[[rule]]\nname = "stack printer"\naction = "skip"\nfunction = [\n  "backtrace", "__backtrace", "::*print_backtrace", "::*print_stacktrace", "::*print_stack_trace",\n  "::print_trace", "::*dump_backtrace", "::dump_stack", "::*PrintStackTrace*", "::*DumpStackTrace*",\n  "::printStackTrace", "::printBacktrace", "::GetStackTrace", "::StackTrace", "::Backtrace",\n  "::get_backtrace", "::BackTrace", "boost::stacktrace::*", "backward::*", "cpptrace::*",\n]\n\n# Functions that fail on their caller''s behalf.\n\n[[rule]]\nname = "logging and check macros"\naction = "skip"\nfails = true\nfunction = [\n  "dmlc::LogMessageFatal::*", "*::LogMessageFatal::*", "google::LogMessage*", "google::Fail",\n  "google::logging_fail", "absl::log_internal::*", "absl::raw_log_internal::*", "*::LogMessage::Fail*",\n  "tvm::runtime::detail::LogFatal*", "tvm::ffi::details::ErrorBuilder::*",\n  "tvm::runtime::deta", # LogFatal, as TVM cuts its name short.\n  "c10::Error::*", "c10::*Error::*Error", "c10::ThrowEnforce*", "c10::detail::torch*Fail",\n  "c10::cuda::c10_cuda_check_implementation", "c10::GetFetchStackTrace*", "c10::PyTorchStyleBacktrace::*",\n  "ray::RayLog::~RayLog", "ucs_fatal_error*", "ucs_log_fatal_error", "__ucs_abort", "ucs_log_dispatch",\n  "ucs_log_default_handler", "llvm::report_fatal_error", "llvm::llvm_unreachable_internal",\n  "g_log", "g_logv", "g_log_structured*", "g_log_default_handler", "g_log_writer_default",\n  "_g_log_abort", "qFatal", "qt_message_*", "qt_assert*", "QMessageLogger::fatal", "Py_FatalError",\n  "_Py_FatalError*", "WTFCrash*", "MOZ_Crash", "mozalloc_abort", "V8_Fatal",\n]\n\n[[rule]]\nname = "logging and check macros"\naction = "skip"\nfails = true\nmodule = ["libglog.so"]\n\n[[rule]]\nname = "fail helper"\naction = "helper"\nfunction = [\n  "::die", "::die_*", "::*_die", "::Die", "::DieWith*", "::fatal", "::fatalf", "::fatal_*", "::*_fatal",\n  "::*_fatal_error", "::Fatal", "::*FatalError", "::fatalError", "::panic", "::panicf", "::panic_*",\n  "::*_panic", "::Panic", "::fail", "::Fail", "::failf", "::fail_with*", "::fail_fast", "::FailFast",\n  "::fail_hard", "::fail_if*", "::fail_unless", "::bail", "::bail_out", "::croak", "::barf",\n  "::*assert_fail*", "::*assertion_fail*", "::*AssertFail*", "::*AssertionFail*", "::assertionFail*",\n  "::assertFail*", "::*check_fail*", "::*CheckFail*", "::checkFail*", "::*invariant_fail*",\n  "::*invariant_violat*", "::*contract_violat*", "::*unreachable", "::require", "::ensure",\n  "::enforce", "::invariant", "::precondition",\n  # A transaction''s abort and a die''s throw are no helpers, so these need more than the verb.\n  "Abort", "MPI_Abort", "PMPI_Abort", "::*_and_abort", "::*_or_abort", "::do_abort", "::abort_with*",\n  "::abort_if*", "::abort_unless", "::abort_on_*", "::abort_msg", "::AbortWith*", "::*_or_throw",\n  "::throw_*error*", "::throw_*exception*", "::throw_errno", "::throw_if*", "::throw_unless",\n  "::throw_with*", "::throw_bad_*", "::throw_invalid_*", "::throw_out_of_*", "::Throw", "::ThrowIf*",\n  "::Throw*Error*", "::Throw*Exception*", "::throw*Error", "::throw*Exception", "::raise_error",\n]\n\n# Runtimes and standard libraries.\n\n[[rule]]\nname = "C++ standard library"\naction = "skip"\nfunction = [\n  "std::*", "__gnu_cxx::*", "__gnu_debug::*", "__cxxabiv1::*", "__cxa_*", "__gxx_personality*",\n  "_Unwind_*", "__dynamic_cast", "execute_native_thread_routine*",\n]\n\n# gdb leaves the scope off some of its functions. The path alone won''t do: gdb also puts a\n# program''s own method in the header that it inlined last.\n[[rule]]\nname = "C++ standard library"\naction = "skip"\nfunction = ["_*", "operator*", "invoke", "sort", "for_each", "construct", "destroy", "~*"]\nfile = ["*/include/c++/*"]\n\n[[rule]]\nname = "C library"\naction = "skip"\nmodule = [\n  "libc.so", "libc.musl*", "libpthread.so", "libm.so", "libdl.so", "librt.so", "ld.so", "ld-linux*",\n  "ld-musl*", "ld64.so", "linux-vdso*", "linux-gate*", "[vdso]", "libgcc_s.so", "libstdc++.so",\n  "libc++.so", "libc++abi*", "libc++.dylib", "libunwind.so", "libsystem_*", "libdyld.dylib", "dyld",\n  "libgfortran.so", "libifcore*", "libtcmalloc*", "libjemalloc*", "libcrashfold.so", "ntdll.dll",\n  "ucrtbase.dll", "kernel32.dll", "KERNELBASE.dll",\n]\n\n[[rule]]\nname = "C library"\naction = "skip"\nfunction = [\n  "_start", "start", "__libc_*", "start_thread", "clone", "clone3", "__clone*", "thread_start",\n  "__kernel_*", "__restore_rt", "_dl_*", "syscall", "exit", "__run_exit_handlers", "__funlockfile",\n  "killpg", "mem*cpy", "memmove", "memset", "memcmp", "memchr", "bcmp", "bzero", "strlen", "strnlen",\n  "strcpy", "strncpy", "stpcpy", "strcat", "strncat", "strcmp", "strncmp", "strcasecmp*",\n  "strncasecmp*", "strchr", "strchrnul", "strrchr", "strstr", "strdup", "strndup", "strtol", "strtod",\n  "atoi", "wcslen", "__mem*", "__str*", "____str*", "_intel_fast_mem*", "__intel_*mem*", "printf",\n  "fprintf", "sprintf", "snprintf", "vfprintf", "vsnprintf", "vsprintf", "vasprintf", "__*printf*",\n  "_IO_*", "fputs", "puts", "fwrite", "fread", "fclose", "fgets", "qsort", "qsort_r", "msort_with_tmp",\n  "getenv", "strerror", "strerror_r", "__dcigettext",\n  "pthread_*", "__pthread_*", "___pthread_*", "__lll_*", "__futex_*", "futex_wait*",\n]\n\n[[rule]]\nname = "C library"\naction = "skip"\nfile = ["../sysdeps/*", "*/glibc-2.*/*", "./nptl/*", "./malloc/*.c", "./stdlib/*.c", "./libio/*"]\n\n[[rule]]\nname = "sanitizer"\naction = "skip"\nfunction = [\n  "__asan*", "__tsan*", "__msan*", "__lsan*", "__ubsan*", "__hwasan*", "__sanitizer*",\n  "__interceptor_*", "___interceptor_*", "__interception::*", "wrap_*alloc", "wrap_free",\n  "*MemcmpInterceptorCommon", "printf_common", "asan_thread_start",\n]\n\n[[rule]]\nname = "sanitizer"\naction = "skip"\nmodule = ["libasan.so", "libtsan.so", "liblsan.so", "libubsan.so", "libclang_rt.*"]\n\n[[rule]]\nname = "OpenMP"\naction = "skip"\nfunction = ["GOMP_*", "gomp_*", "__kmp*", "omp_in_parallel", ".omp_outlined*", ".omp_task_entry*"]\n\n[[rule]]\nname = "OpenMP"\naction = "skip"\nmodule = ["libgomp.so", "libomp.so", "libiomp5.so"]\n\n[[rule]]\nname = "Fortran runtime"\naction = "skip"\nfunction = ["_gfortran*", "for_*_seq_*", "for__*", "for_alloc*", "for_dealloc*", "for_emit_diagnostic"]\n\n# General-purpose libraries. A crash in a container, a type check or the dispatch of a signal is\n# nearly always the fault of whoever passed it the pointer.\n\n[[rule]]\nname = "GLib"\naction = "skip"\nfunction = [\n  "g_*", "_g_*", "signal_emit_unlocked_R", "signal_emit_valist_unlocked", "magazine_cache_*",\n  "magazine_chain_*", "thread_memory_magazine*", "slab_allocator_*", "type_*_Wm", "type_*_W",\n  "type_*_L", "type_*_I", "*_marshal_*__*", "gtk_main", "Glib::*", "sigc::*", "ffi_call*",\n]\n\n[[rule]]\nname = "GLib"\naction = "skip"\nmodule = ["libglib.so", "libgobject.so", "libgio.so", "libgthread.so", "libffi.so"]\n\n[[rule]]\nname = "Qt''s containers and dispatch"\naction = "skip"\nfunction = [\n  "QMetaObject::*", "doActivate", "QtPrivate::*", "QHashPrivate::*", "QArrayData*", "QString::*",\n  "QByteArray::*", "QList::*", "QListData::*", "QVector::*", "QHash::*", "QHashData::*", "QMap::*",\n  "QMapData*", "QSet::*", "QVariant::*", "QAtomic*", "QBasicAtomic*", "QSharedPointer::*",\n  "QScopedPointer::*", "QWeakPointer::*", "QPointer::*", "QMutex*", "QBasicMutex::*", "qGetPtrHelper",\n  "qobject_cast", "::qt_static_metacall", "::qt_metacall",\n]\n\n[[rule]]\nname = "containers and smart pointers"\naction = "skip"\nfunction = [\n  "boost::shared_ptr::*", "boost::intrusive_ptr::*", "boost::detail::*", "boost::function*",\n  "boost::container::*", "boost::unordered::*", "boost::optional::*", "absl::container_internal::*",\n  "absl::InlinedVector::*", "fmt::*", "gsl::*",\n]\n\n[[rule]]\nname = "Xlib''s wait for replies"\naction = "skip"\nfunction = ["_XReply", "_XEventsQueued", "_XRead*", "_XFlush", "_XSend", "XPending", "XSync", "XFlush"]\n\n[[rule]]\nname = "Xlib''s wait for replies"\naction = "skip"\nfunction = ["process_responses", "handle_response", "handle_error"]\nfile = "*xcb_io.c"\n\n# Its assertions mostly arrive in a bare `bt`, which has their text only with libc''s debug info.\n[[rule]]\nname = "Xlib''s internals"\naction = "own"\nany-expression = true\nfunction = "_X*"\n\n# Where a captured process waits. A crash inside these libraries is their own.\n\n[[rule]]\nname = "waiting for other ranks"\naction = "skip"\nformat = ["capture"]\nmodule = [\n  "libmpi*", "libopen-pal*", "libopen-rte*", "libmca_common*", "mca_*", "libpmi*", "libucp.so", "libucs.so", "libuct.so", "libucc.so",\n  "libuct_*", "libucc_*", "libhcoll*", "libfabric*", "libpsm*", "libibverbs*", "libmlx*",\n  "libnccl*", "librccl*", "libcuda.so", "libcudart*", "libamdhip64*", "libhsa-runtime64*",\n]\n\n[[rule]]\nname = "waiting"\naction = "skip"\nformat = ["capture"]\nmodule = ["libevent*", "libuv.so", "libtbb*"]\n\n[[rule]]\nname = "waiting"\naction = "skip"\nformat = ["capture"]\nfunction = [\n  "MPI_*", "PMPI_*", "MPIR_*", "MPID*", "ompi_*", "opal_*", "read", "write", "recv", "recvfrom",\n  "recvmsg", "send", "sendto", "sendmsg", "accept", "accept4", "connect", "poll", "ppoll", "select",\n  "pselect", "epoll_wait", "epoll_pwait", "pause", "sleep", "usleep", "nanosleep",\n  "clock_nanosleep", "sched_yield", "sem_*wait", "sigsuspend", "sigtimedwait", "wait", "wait4",\n  "waitpid", "flock", "__gthread_*", "__new_sem_wait*", "__nanosleep", "__clock_nanosleep",\n]\n\n[[rule]]\nname = "Fortran runtime"\naction = "skip"\nformat = "forrtl"\nmodule = ["libpthread*", "libc-*", "libc.*", "libifcore*", "libintlc*", "libimf*", "libm-*", "libiomp*"]\n\n[[rule]]\nname = "Rust standard library"\naction = "skip"\nfunction = [\n  "rust_begin_unwind", "rust_panic*", "__rust*", "core::panicking::*", "core::result::unwrap_failed",\n  "core::option::*_failed", "core::ops::function::*", "<core::*", "<alloc::*", "<std::*",\n  "<T as core::*", "<F as core::*", "<&* as core::*", "<usize as core::*", "<I as core::*",\n]\n\n# Other languages'' programs may well have a namespace `core` of their own.\n[[rule]]\nname = "Rust standard library"\naction = "skip"\nformat = "rust"\nfunction = ["core::*", "alloc::*", "backtrace::*", "anyhow::*", "<E as anyhow::*", "test::*", "hashbrown::*"]\n\n[[rule]]\nname = "Rust standard library"\naction = "skip"\nfile = ["/rustc/*", "*/library/core/src/*", "*/library/alloc/src/*", "*/library/std/src/*"]\n\n[[rule]]\nname = "Go runtime"\naction = "skip"\nformat = "go"\nfunction = [\n  "runtime.*", "runtime/*", "panic", "internal/*", "sync.*", "sync/*", "reflect.*", "testing.*",\n  "syscall.*", "log.*", "fmt.*", "strings.*", "bytes.*", "bufio.*", "sort.*", "slices.*", "time.*",\n  "os.*", "io.*", "context.*", "net.*", "net/*", "encoding/*", "regexp.*", "container/*",\n]\n\n[[rule]]\nname = "Java class library"\naction = "skip"\nformat = "java"\nfunction = [\n  "java.*", "javax.*", "jdk.*", "sun.*", "com.sun.proxy.*", "scala.*", "kotlin.*", "clojure.lang.*",\n  "org.junit.*", "org.opentest4j.*", "com.google.common.base.Preconditions.*", "~*",\n]\n\n[[rule]]\nname = "Python package"\naction = "own"\nformat = "python"\nfile = ["*site-packages*", "*dist-packages*"]\n\n[[rule]]\nname = "Python standard library"\naction = "skip"\nformat = "python"\nfile = ["*/lib/python*", "*/lib64/python*", ''*\Lib\*'', ''*\lib\*'', "<frozen *"]\n\n[[rule]]\nname = "JavaScript runtime"\naction = "skip"\nformat = ["v8", "spidermonkey"]\nfile = ["node:*", "internal/*", "ext:*", "self-hosted"]\n\n[[rule]]\nname = "JavaScript runtime"\naction = "skip"\nformat = ["v8", "spidermonkey"]\nfunction = [\n  "<native>:*", "node::Abort", "node::Assert", "node::OnFatalError", "node::OOMErrorHandler",\n  "node::FatalError", "v8::Utils::Report*", "*::FatalProcessOutOfMemory",\n]\n','\n',char(10)),'','','');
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
INSERT INTO stacks VALUES(1,X'af2e71509d92069bd6fb49d16b310a6f','730b23da26bdb75b','730b23da26bdb75b','730b23da26bdb75b','f5b68ae0',0,0,1,1798525401,1798525401,0,0);
INSERT INTO stacks VALUES(2,X'3f30c200f18ea2b7c161d1eff7fa940e','e680f5e1c9668016','e680f5e1c9668016','e680f5e1c9668016','7b4e09d4',1,1,1,1798525401,1798525401,0,0);
INSERT INTO stacks VALUES(3,X'cb0f5abe5ba50f4e4b780715ee08cee5','c7c1dad20af0d872','c7c1dad20af0d872','c7c1dad20af0d872','fce1d4a5',1,1,1,1798525401,1798525401,0,0);
INSERT INTO stacks VALUES(4,X'b37960c2ef241afeea36b62abf10c8a6','63d736e11ce22cce','63d736e11ce22cce','63d736e11ce22cce','83ccedec',1,1,1,1772366400,1772366400,0,0);
INSERT INTO stacks VALUES(5,X'302fc9ed2b094bbfc21c954b04658acb','aeff73a7434fe6b6','aeff73a7434fe6b6','aeff73a7434fe6b6','f00b46be',0,0,3,1772384400,1798525401,0,0);
CREATE TABLE samples (
  stack      INTEGER PRIMARY KEY REFERENCES stacks,
  signal     TEXT NOT NULL DEFAULT '',
  signature  TEXT NOT NULL DEFAULT '');
INSERT INTO samples VALUES(1,'','{"signature":"check [assertion: n > 0]","group":"730b23da26bdb75b","variant":"f5b68ae0","kind":"assertion: n > 0","culprit":{"function":"check","name":"check"}}');
INSERT INTO samples VALUES(2,'','{"signature":"app.py:load [exception: KeyError]","group":"e680f5e1c9668016","variant":"7b4e09d4","kind":"exception: KeyError","culprit":{"function":"load","name":"load","file":"app.py","line":4}}');
INSERT INTO samples VALUES(3,'','{"signature":"app.py:poll [exception: KeyError]","group":"c7c1dad20af0d872","variant":"fce1d4a5","kind":"exception: KeyError","culprit":{"function":"poll","name":"poll","file":"app.py","line":4}}');
INSERT INTO samples VALUES(4,'','{"signature":"app.py:save [exception: KeyError]","group":"63d736e11ce22cce","variant":"83ccedec","kind":"exception: KeyError","culprit":{"function":"save","name":"save","file":"app.py","line":4}}');
INSERT INTO samples VALUES(5,'SIGSEGV','{"signature":"refine","group":"aeff73a7434fe6b6","variant":"f00b46be","culprit":{"function":"refine","name":"refine"}}');
CREATE TABLE stack_modules (
  stack         INTEGER NOT NULL,
  name          TEXT NOT NULL,
  build_id      TEXT NOT NULL,
  unresolved    INTEGER NOT NULL,
  hides_culprit INTEGER NOT NULL,
  PRIMARY KEY (stack, name, build_id)
) WITHOUT ROWID;
INSERT INTO stack_modules VALUES(1,'libmesh.so','',2,1);
INSERT INTO stack_modules VALUES(5,'libmesh.so','',2,1);
CREATE TABLE former_members (
  group_id TEXT NOT NULL,
  stack    INTEGER NOT NULL,
  PRIMARY KEY (group_id, stack)
) WITHOUT ROWID;
CREATE TABLE contexts (
  id      INTEGER PRIMARY KEY,
  project TEXT NOT NULL,
  release TEXT NOT NULL,
  job     TEXT NOT NULL,
  tags    TEXT NOT NULL,  -- JSON
  UNIQUE (project, release, job, tags)
);
INSERT INTO contexts VALUES(1,'','1.0','','{}');
CREATE TABLE hosts (
  id   INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE
);
INSERT INTO hosts VALUES(1,'');
INSERT INTO hosts VALUES(2,'web1');
INSERT INTO hosts VALUES(3,'node1');
CREATE TABLE occurrences (
  key     BLOB PRIMARY KEY,
  stack   INTEGER NOT NULL,
  time    INTEGER NOT NULL,
  context INTEGER NOT NULL,
  host    INTEGER NOT NULL,
  pid     INTEGER,
  rank    INTEGER
) WITHOUT ROWID;
INSERT INTO occurrences VALUES(X'1b4eb700000b1645c42da05b39e7ff1e',5,1798525401,1,3,11,NULL);
INSERT INTO occurrences VALUES(X'1b4eb700000c9dd46c5c6477bf29a4fc',5,1772384400,1,3,12,NULL);
INSERT INTO occurrences VALUES(X'1b4eb700000dcaa58c2e595d95d2f28d',5,1798525401,1,3,13,NULL);
INSERT INTO occurrences VALUES(X'83c4449a0d82be7ddb797a0e2ab2fec5',2,1798525401,1,1,NULL,NULL);
INSERT INTO occurrences VALUES(X'9308dcf9587fc0ef6f150617fc022d13',4,1772366400,1,1,NULL,NULL);
INSERT INTO occurrences VALUES(X'd85bd6ef5122b585ec87937c7ad0a828',3,1798525401,1,2,NULL,NULL);
INSERT INTO occurrences VALUES(X'e25b7817f480494b9cfc0cbbd135c525',1,1798525401,1,1,NULL,NULL);
CREATE TABLE outlines (
  stack   INTEGER PRIMARY KEY,
  variant INTEGER NOT NULL,  -- a hash of its signature and variant
  steps   TEXT NOT NULL
);
INSERT INTO outlines VALUES(1,7410110169335469427,replace('o	check	libmesh		179\n','\n',char(10)));
INSERT INTO outlines VALUES(2,4199150948884132562,replace('o	app.py:load		app.py	\n','\n',char(10)));
INSERT INTO outlines VALUES(3,2881763528497381545,replace('o	app.py:poll		app.py	\n','\n',char(10)));
INSERT INTO outlines VALUES(4,-4155755813420315383,replace('o	app.py:save		app.py	\n','\n',char(10)));
INSERT INTO outlines VALUES(5,8189001933682686144,replace('o	refine	libmesh		c41\no	solve	libmesh		1d0\n','\n',char(10)));
CREATE TABLE postings (
  term   INTEGER NOT NULL,
  stack  INTEGER NOT NULL,
  weight INTEGER NOT NULL,
  PRIMARY KEY (term, stack)
) WITHOUT ROWID;
INSERT INTO postings VALUES(-8494180081793943884,3,5882);
INSERT INTO postings VALUES(-8325681820526812921,1,5000);
INSERT INTO postings VALUES(-5920439201913414066,1,3500);
INSERT INTO postings VALUES(-5920439201913414066,5,2642);
INSERT INTO postings VALUES(-5836819429822830922,5,3774);
INSERT INTO postings VALUES(-4632380895976708433,1,1500);
INSERT INTO postings VALUES(-3021943534740361108,2,4118);
INSERT INTO postings VALUES(-3021943534740361108,3,4118);
INSERT INTO postings VALUES(-3021943534740361108,4,4118);
INSERT INTO postings VALUES(-2458815319833774288,5,1132);
INSERT INTO postings VALUES(-505878855226133590,5,1887);
INSERT INTO postings VALUES(1820324857756725429,4,5882);
INSERT INTO postings VALUES(3171362595832258780,2,5882);
INSERT INTO postings VALUES(8036458099345508579,5,566);
CREATE TABLE terms (
  term   INTEGER PRIMARY KEY,
  stacks INTEGER NOT NULL
);
INSERT INTO terms VALUES(-8494180081793943884,1);
INSERT INTO terms VALUES(-8325681820526812921,1);
INSERT INTO terms VALUES(-5920439201913414066,2);
INSERT INTO terms VALUES(-5836819429822830922,1);
INSERT INTO terms VALUES(-4632380895976708433,1);
INSERT INTO terms VALUES(-3021943534740361108,3);
INSERT INTO terms VALUES(-2458815319833774288,1);
INSERT INTO terms VALUES(-505878855226133590,1);
INSERT INTO terms VALUES(1820324857756725429,1);
INSERT INTO terms VALUES(3171362595832258780,1);
INSERT INTO terms VALUES(8036458099345508579,1);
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
INSERT INTO packed_samples VALUES(1,X'28b52ffd640204b50a0082ce2f224069f53098e536122ad73635d791f5c3494b41b108a9364332bc61508e640c17753917c07550c904206c688499eb30a88cef081c218cccb48eedc56e0c8e54329df8f0980f8794fc7332a0321aae6d26f3a5ef6ff1b59542787131d76b54acaa1aeb5a9756e9362ae63a16c517a5b5ae9649f6a9b75e5aa8144277f64c56c4f1f93935102bf84b04cd034c0b24fb07894b3c49b4c771bc1df2c579cb6bf820a541c549dc1fcd5a427331e1a2a2178b43b88650b876519dcc27f508d8a8ce35a0912113182bcbad963910120131881c7c4aa61437f2929fc3dc6dbe7dfab0bc4f4994dcce37559ec386ed2e7bf9aec2772ef98c966c8075671f998897b92fa9e2d509c39659cc5789790dbb33dab4c4c62c146b2647c8f1a0bd010794a11b4344f35792f5420f135a717df816d6ec5a43214d7ecccb63976b78344377405bba4877b162d411af2a120c2e3caa0a3b350c7b043b89e0ef');
INSERT INTO packed_samples VALUES(2,X'28b52ffd6446015506006289201e50a93c000286ca0a815a597acceb530700b2c49348ab34a322c94c74580315a0326a740d6bec0af5d1ba0f23c67e0a196a84828c25edcef59f973a631b05baa91a75937be59496ba02f5876a1799ba84e713ee48ff251de39c39dd3bfee6924c6bed519eb11286600e1587cb6a18479c218b2fcf934d9cbd8744d244f1002b2c0d17201066044aa17bf02a53fe0a61b66194062229eb2530c5afc1fbf63a511bf3b95422658867d0ffa6bf06b04c3e2f5c406840cab02bd8237f5b2008313cec1677a861302b585c7df4');
INSERT INTO packed_samples VALUES(3,X'28b52ffd6453014d0600f2081f1d60a91e00488e5064ddb3892b907f50fe24889150b3ec5787940d7113c315a05a543e8e4c2553890d85d95852b2bf44a0320aee349ff9527f5cc177aa890037954259c4daf95fed1b505ea01571290b1b4e06cdf7bc8479f071079dd3dddcc117c871105a0c6986d631e9b8b086e9a3dbb134ebe6f822aa3f45f50319201046048a1cfb76ae40396c34d887511e88e4594799a97f0deab3970a6d2c68a9c79721c860c04d05304026f9c878c1210159e3ae2090fc859120d078581836a9233bc05a52c320405216ab5e');
INSERT INTO packed_samples VALUES(4,X'28b52ffd643d01350600a2481e1e60a91ed0610e92cdd26a994ee597813309b26d9b2589fa234c1ae226860117e062ff9a75fb6fbf5a43d935d87bebb12afc73824aa3b85bdf25576ca5321158e852ac89cc19f922a20dc172c34b44b566d2536bcdf0d29081ce126c9ce581d2e470f23046fac0ec985d6ba8f948f8601a374a46641a504ac619201086044a217beba8510e330db661940622296b23369d0f03f5ed4d2236be5b29c2ce10c8009f4dfa0c38997c59b830d080806157ec18ebc0362b24882e1c66c5d54a68550d63040141530411');
INSERT INTO packed_samples VALUES(5,X'28b52ffd646404c50800f2081f205065aa0e800ccb74eceac322553b8d708819b73f3d7f93a919fc789b993141131514546b32d0f864a031602f0a476d01d9df3ef697a8d6b2edf3f991d393f86d5a91a84a0039c948804e4758edf8e16e4bb7a5498eae354dec35383271be1639e2fc183f650f0b1ffc43e165f6cba613a2521da80715030a15a2523aa051221a5c60a9b11c200223208854dd033a73a5efce6edb8b8703eb6f3d192fca799e94806316af6cee2ca6e2602025534a960fbc52f1ab0730495ab1eeebc7fe2f65aa54999f32a3c140160edab84e59d92902de042c37a721de269452dc9e79cca225e04683b20e72a4a6e51d568b1e03b6f9ab717413c8fb6f6f58ff5281e8702ae85de1f23778217638ea8dcbf32382e6d1ae8641dc807eaafa');
CREATE TABLE names (
  id   INTEGER PRIMARY KEY,
  hash INTEGER NOT NULL,
  text TEXT NOT NULL
);
INSERT INTO names VALUES(1,47801045,'/nowhere/libmesh.so');
INSERT INTO names VALUES(2,-560832249,'check');
INSERT INTO names VALUES(3,-1199361942,'app.py');
INSERT INTO names VALUES(4,662089830,'load');
INSERT INTO names VALUES(5,1353610668,'poll');
INSERT INTO names VALUES(6,-1026797050,'save');
INSERT INTO names VALUES(7,1129309878,'refine');
INSERT INTO names VALUES(8,-2032307286,'solve');
CREATE TABLE name_grams (
  gram INTEGER NOT NULL,
  name INTEGER NOT NULL,
  PRIMARY KEY (gram, name)
) WITHOUT ROWID;
INSERT INTO name_grams VALUES(-2014705143,1);
INSERT INTO name_grams VALUES(-1036530598,3);
INSERT INTO name_grams VALUES(-919829810,7);
INSERT INTO name_grams VALUES(-867470853,1);
INSERT INTO name_grams VALUES(-703092915,1);
INSERT INTO name_grams VALUES(-607973726,1);
INSERT INTO name_grams VALUES(-482692024,1);
INSERT INTO name_grams VALUES(-422034083,1);
INSERT INTO name_grams VALUES(711890030,1);
CREATE TABLE name_stacks (
  name  INTEGER NOT NULL,
  stack INTEGER NOT NULL,
  PRIMARY KEY (name, stack)
) WITHOUT ROWID;
INSERT INTO name_stacks VALUES(1,1);
INSERT INTO name_stacks VALUES(1,5);
INSERT INTO name_stacks VALUES(2,1);
INSERT INTO name_stacks VALUES(3,2);
INSERT INTO name_stacks VALUES(3,3);
INSERT INTO name_stacks VALUES(3,4);
INSERT INTO name_stacks VALUES(4,2);
INSERT INTO name_stacks VALUES(5,3);
INSERT INTO name_stacks VALUES(6,4);
INSERT INTO name_stacks VALUES(7,5);
INSERT INTO name_stacks VALUES(8,5);
CREATE TABLE fingerprints (
  fingerprint BLOB PRIMARY KEY,
  stack       INTEGER NOT NULL,  -- with the next two, the row of stack_hours that counts it
  hour        INTEGER NOT NULL,
  context     INTEGER NOT NULL
) WITHOUT ROWID;
CREATE TABLE stack_hours (
  stack      INTEGER NOT NULL,
  hour       INTEGER NOT NULL,  -- hours since 1970
  context    INTEGER NOT NULL,
  count      INTEGER NOT NULL,
  first_seen INTEGER NOT NULL,
  last_seen  INTEGER NOT NULL,
  PRIMARY KEY (stack, hour, context)
) WITHOUT ROWID;
INSERT INTO stack_hours VALUES(1,499590,1,1,1798525401,1798525401);
INSERT INTO stack_hours VALUES(2,499590,1,1,1798525401,1798525401);
INSERT INTO stack_hours VALUES(3,499590,1,1,1798525401,1798525401);
INSERT INTO stack_hours VALUES(4,492324,1,1,1772366400,1772366400);
INSERT INTO stack_hours VALUES(5,492329,1,1,1772384400,1772384400);
INSERT INTO stack_hours VALUES(5,499590,1,2,1798525401,1798525401);
CREATE TABLE stack_hosts (
  stack      INTEGER NOT NULL,
  host       INTEGER NOT NULL,
  count      INTEGER NOT NULL,
  first_seen INTEGER NOT NULL,
  last_seen  INTEGER NOT NULL,
  PRIMARY KEY (stack, host)
) WITHOUT ROWID;
INSERT INTO stack_hosts VALUES(1,1,1,1798525401,1798525401);
INSERT INTO stack_hosts VALUES(2,1,1,1798525401,1798525401);
INSERT INTO stack_hosts VALUES(3,2,1,1798525401,1798525401);
INSERT INTO stack_hosts VALUES(4,1,1,1772366400,1772366400);
INSERT INTO stack_hosts VALUES(5,3,3,1772384400,1798525401);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('history',5);
CREATE INDEX merges_by_target ON merges (target);
CREATE INDEX stacks_by_group ON stacks (group_id);
CREATE INDEX stack_modules_by_name ON stack_modules (name, stack);
CREATE INDEX stack_modules_by_build ON stack_modules (build_id, stack) WHERE unresolved > 0;
CREATE INDEX outlines_by_variant ON outlines (variant, stack);
CREATE INDEX outbox_by_entry ON outbox (entry);
CREATE INDEX outbox_by_group ON outbox (group_id);
CREATE INDEX names_by_hash ON names (hash);
CREATE INDEX stack_hours_by_hour ON stack_hours (hour, stack, context, count);
COMMIT;
