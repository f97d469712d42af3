#include "handler/spool.h"

#include <dirent.h>
#include <errno.h>
#include <sys/resource.h>

enum { kKeyDigits = 2 * kKeySize };

static void make_folders(const char* folder) {
  char path[PATH_MAX];
  copy_text(path, sizeof path, folder);
  for (char* slash = path; (slash = strchr(slash + 1, '/')) != NULL; *slash = '/') {
    *slash = '\0';
    syscall(SYS_mkdirat, AT_FDCWD, path, 0700);
  }
  syscall(SYS_mkdirat, AT_FDCWD, path, 0700);
}

static bool has_room(const char* folder, const char* key) {
  static _Alignas(struct dirent64) char block[32 << 10];
  const int fd = open_file(folder, O_RDONLY | O_DIRECTORY);
  if (fd < 0 && errno == ENOENT) make_folders(folder);
  size_t all = 0;
  size_t own = 0;
  for (long size = 0; all + own < kSpoolMaxFiles &&
                      (size = syscall(SYS_getdents64, fd, block, sizeof block)) > 0;) {
    for (long at = 0; at < size; at += ((const struct dirent64*)(block + at))->d_reclen) {
      const char* name = ((const struct dirent64*)(block + at))->d_name;
      if (strlen(name) <= kKeyDigits) continue;
      ++all;
      own += memcmp(name + 2 * kKeyOwnerStart, key + 2 * kKeyOwnerStart, 2 * kKeyOwnerSize) == 0;
    }
  }
  close_file(fd);
  return all + own < kSpoolMaxFiles;
}

static bool name_file(char path[PATH_MAX], const char* folder, const char* prefix, const char* key,
                      const char* suffix) {
  return copy_text(path, PATH_MAX, folder) && append_text(path, PATH_MAX, prefix) &&
         append_text(path, PATH_MAX, key) && append_text(path, PATH_MAX, suffix);
}

/// Writing past the limit would raise SIGXFSZ, and change how the program ends.
static bool may_write(size_t size) {
  struct rlimit limit;
  return getrlimit(RLIMIT_FSIZE, &limit) != 0 || size <= limit.rlim_cur;
}

bool spool_record(const char* folder, const Record* record) {
  if (folder[0] == '\0' || !may_write(record->size)) return false;
  char key[kKeyDigits + 1] = "";
  for (size_t i = 0; i < kKeyDigits; ++i) {
    key[i] = "0123456789abcdef"[record->key[i / 2] >> (i % 2 == 0 ? 4 : 0) & 0xf];
  }
  char draft[PATH_MAX];
  char final[PATH_MAX];
  if (!name_file(draft, folder, "/.", key, ".tmp") ||
      !name_file(final, folder, "/", key, CRASHFOLD_SPOOL_SUFFIX)) {
    return false;
  }
  if (!has_room(folder, key)) {
    name_file(draft, folder, "/", "", CRASHFOLD_SPOOL_FULL_MARK);
    close_file(open_file(draft, O_WRONLY | O_CREAT | O_EXCL));
    return false;
  }

  const int fd = open_file(draft, O_WRONLY | O_CREAT | O_EXCL);
  if (fd < 0) return false;
  syscall(SYS_fchmod, fd, 0640);  // Whatever the umask, a shared spool's reader needs this.
  bool written = syscall(SYS_write, fd, record->bytes, record->size) == (long)record->size;
  written &= syscall(SYS_close, fd) == 0;
  if (written && syscall(SYS_renameat, AT_FDCWD, draft, AT_FDCWD, final) == 0) return true;
  syscall(SYS_unlinkat, AT_FDCWD, draft, 0);
  return false;
}
