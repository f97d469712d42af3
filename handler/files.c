#include "handler/files.h"

#include <sys/auxv.h>

static const char kDeleted[] = " (deleted)";

static const char* skip_hex(const char* text, uintptr_t* number) {
  for (*number = 0; (*text >= '0' && *text <= '9') || (*text >= 'a' && *text <= 'f'); ++text) {
    *number = *number * 16 + (*text <= '9' ? *text - '0' : *text - 'a' + 10);
  }
  return text;
}

/// True once `line` of the memory map has reached `address`.
static bool read_mapping(const char* line, uintptr_t address, char path[PATH_MAX]) {
  uintptr_t start = 0;
  uintptr_t end = 0;
  const char* file = strchr(skip_hex(skip_hex(line, &start) + 1, &end), '/');
  if (address >= start && address < end && file != NULL) copy_text(path, PATH_MAX, file);
  return address < end;
}

/// Leaves `path` alone if no file is mapped at `address`. False if there is no map to read.
static bool find_mapped_file(const char* map, uintptr_t address, char path[PATH_MAX]) {
  static char block[1024];
  static char line[PATH_MAX + 128];
  const int fd = open_file(map, O_RDONLY);
  size_t length = 0;
  bool reached = false;
  for (long size = 0; !reached && (size = syscall(SYS_read, fd, block, sizeof block)) > 0;) {
    for (long i = 0; i < size && !reached; ++i) {
      if (block[i] != '\n') {
        if (length + 1 < sizeof line) line[length++] = block[i];
        continue;
      }
      line[length] = '\0';
      length = 0;
      reached = read_mapping(line, address, path);
    }
  }
  close_file(fd);
  return reached;
}

static void complete_path(uintptr_t address, char path[PATH_MAX]) {
  // The process's own map is empty once its main thread has exited.
  if (!find_mapped_file("/proc/self/maps", address, path)) {
    find_mapped_file("/proc/thread-self/maps", address, path);
  }
  char* suffix = strstr(path, kDeleted);
  if (suffix != NULL && strcmp(suffix, kDeleted) == 0) *suffix = '\0';
}

void complete_paths(Modules* modules, char program[PATH_MAX]) {
  const char* started_as = (const char*)getauxval(AT_EXECFN);
  copy_text(program, PATH_MAX, started_as != NULL ? started_as : "");
  complete_path(getauxval(AT_PHDR), program);
  for (Module* module = modules->list; module < modules->list + modules->count; ++module) {
    if (module->is_program) copy_text(module->path, PATH_MAX, program);
    if (module->path[0] != '/') complete_path(module->address, module->path);
  }
}

static int open_module(const Module* module) {
  // This link outlasts the file's name. But if the loader was run as a command, it is the loader.
  const bool has_link = module->is_program && getauxval(AT_BASE) != 0;
  const int fd = has_link ? open_file("/proc/self/exe", O_RDONLY) : -1;
  return fd < 0 && module->path[0] == '/' ? open_file(module->path, O_RDONLY) : fd;
}

void open_modules(const Modules* modules, Descriptors* descriptors) {
  const int spare = open_file("/", O_PATH);
  for (size_t i = 0; i < modules->count; ++i) {
    const int fd = open_module(&modules->list[i]);
    descriptors->of_module[i] = fd < 0 ? kWireNone : descriptors->count;
    if (fd >= 0) descriptors->list[descriptors->count++] = fd;
  }
  close_file(spare);
}

void close_modules(Descriptors* descriptors) {
  while (descriptors->count > 0) close_file(descriptors->list[--descriptors->count]);
}
