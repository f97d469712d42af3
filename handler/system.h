#pragma once

// System calls for the crash path. libc's wrappers won't do there: they are cancellation points,
// and sanitizers and I/O tracers replace them with code that locks and allocates.

#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

// glibc 2.17 lacks this. A kernel that lacks the call refuses it, which its caller allows for.
#if !defined(SYS_getrandom) && defined(__x86_64__)
#define SYS_getrandom 318
#endif

/// Marks a function that the library exports.
#define EXPORTED __attribute__((visibility("default")))
/// Other kinds of thread-local storage may allocate on first use.
#define THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/// The kernel's signal set.
typedef uint64_t SignalMask;

static inline SignalMask mask_of(int signal) { return (SignalMask)1 << (signal - 1); }

/// Returns the mask that it replaces.
static inline SignalMask set_signal_mask(SignalMask mask) {
  SignalMask old = 0;
  syscall(SYS_rt_sigprocmask, SIG_SETMASK, &mask, &old, sizeof mask);
  return old;
}

static inline SignalMask block_signals(void) { return set_signal_mask(~(SignalMask)0); }

static inline pid_t thread_id(void) { return (pid_t)syscall(SYS_gettid); }

static inline int open_file(const char* path, int flags) {
  return (int)syscall(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, 0600);
}

static inline void close_file(int fd) {
  if (fd >= 0) syscall(SYS_close, fd);
}

static inline bool file_exists(const char* path) {
  return syscall(SYS_faccessat, AT_FDCWD, path, F_OK) == 0;
}

/// Appends as much of `text` as fits in a buffer of `size` bytes. False if that isn't all.
static inline bool append_text(char* buffer, size_t size, const char* text) {
  size_t end = strlen(buffer);
  while (*text != '\0' && end + 1 < size) {
    buffer[end] = *text++;
    buffer[++end] = '\0';  // At once, as the next byte of `text` may not be readable.
  }
  return *text == '\0';
}

static inline bool copy_text(char* buffer, size_t size, const char* text) {
  buffer[0] = '\0';
  return append_text(buffer, size, text);
}

static inline bool starts_with(const char* text, const char* prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}
