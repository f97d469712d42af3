#include "handler/modules.h"

#include <dlfcn.h>
#include <sys/auxv.h>

#include "handler/guard.h"

/// glibc's `struct dl_find_object`, which older headers lack.
typedef struct {
  unsigned long long flags;
  void* start;
  void* end;
  struct link_map* map;
  unsigned long long rest[12];
} FoundObject;

static int (*find_object)(void* address, FoundObject* found);

void prepare_modules(void) {
  find_object = dlsym(RTLD_DEFAULT, "_dl_find_object");  // From glibc 2.35.
  dlerror();  // A failure would be there for the program to read.
}

/// Without `_dl_find_object`, this goes by the list that debuggers read. Linkers put a module's
/// code between its load address and its dynamic section.
static bool locate(uintptr_t address, FoundObject* found) {
  if (find_object != NULL) return find_object((void*)address, found) == 0;
  found->map = NULL;
  for (struct link_map* map = _r_debug.r_map; map != NULL; map = map->l_next) {
    if (map->l_addr <= address && address < (uintptr_t)map->l_ld &&
        (found->map == NULL || map->l_ld < found->map->l_ld))
      found->map = map;
  }
  if (found->map == NULL) return false;
  // A program that isn't relocated has the load address 0, but begins with its headers.
  const bool is_fixed = found->map->l_addr == 0 && found->map == _r_debug.r_map;
  found->start = (void*)(is_fixed ? getauxval(AT_PHDR) : found->map->l_addr);
  return address >= (uintptr_t)found->start;
}

static size_t round_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

static void read_notes(const ElfW(Phdr) * segment, Module* module) {
  const size_t unit = segment->p_align == 8 ? 8 : 4;
  const char* notes = (const char*)(module->bias + segment->p_vaddr);
  for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= segment->p_memsz;) {
    const ElfW(Nhdr)* note = (const ElfW(Nhdr)*)(notes + at);
    const size_t value = round_up(at + sizeof *note + note->n_namesz, unit);
    if (note->n_type == NT_GNU_BUILD_ID && note->n_descsz <= sizeof module->build_id &&
        note->n_namesz == sizeof "GNU" && strcmp((const char*)(note + 1), "GNU") == 0) {
      for (size_t i = 0; i < note->n_descsz; ++i) module->build_id[i] = notes[value + i];
      module->build_id_size = note->n_descsz;
    }
    at = round_up(value + note->n_descsz, unit);
  }
}

static void describe_module(void* argument) {
  Module* module = argument;
  module->bias = module->map->l_addr;
  copy_text(module->path, sizeof module->path, module->map->l_name);
  module->is_program = module->path[0] == '\0';

  // A program's segments may lie apart, and then the loader doesn't say where the first one is.
  const ElfW(Phdr)* segments = (const ElfW(Phdr)*)getauxval(AT_PHDR);
  size_t count = getauxval(AT_PHNUM);
  if (!module->is_program) {
    FoundObject found;
    if (!locate(module->address, &found)) return;
    const ElfW(Ehdr)* header = found.start;
    if (memcmp(header->e_ident, ELFMAG, SELFMAG) != 0) return;
    segments = (const ElfW(Phdr)*)((const char*)header + header->e_phoff);
    count = header->e_phnum;
  }
  for (size_t i = 0; i < count; ++i) {
    if (segments[i].p_type == PT_NOTE) read_notes(&segments[i], module);
    if (segments[i].p_type == PT_LOAD && (segments[i].p_flags & PF_W) != 0) {
      module->variables = (const char*)(module->bias + segments[i].p_vaddr);
      module->variables_size = segments[i].p_memsz;
    }
  }
}

static uint8_t position_of(uintptr_t address, Modules* modules) {
  const struct link_map* map = module_at(address);
  if (map == NULL) return kWireNone;
  for (size_t i = 0; i < modules->count; ++i) {
    if (modules->list[i].map == map) return i;
  }
  if (modules->count == kWireMaxModules) return kWireNone;
  Module* module = &modules->list[modules->count];
  module->map = map;
  module->address = address;
  module->build_id_size = 0;
  module->variables_size = 0;
  module->path[0] = '\0';
  return modules->count++;
}

typedef struct {
  const Trace* trace;
  Modules* modules;
} Job;

static void place_frames(void* argument) {
  const Job* job = argument;
  for (size_t i = 0; i < job->trace->count; ++i) {
    const Frame frame = job->trace->frames[i];
    job->modules->of_frame[i] =
        position_of(frame.address - (frame.pc == kWireReturned), job->modules);
  }
}

void find_modules(const Trace* trace, Modules* modules) {
  modules->count = 0;
  for (size_t i = 0; i < trace->count; ++i) modules->of_frame[i] = kWireNone;
  attempt(place_frames, &(Job){trace, modules});
  for (size_t i = 0; i < modules->count; ++i) attempt(describe_module, &modules->list[i]);
}

const struct link_map* module_at(uintptr_t address) {
  FoundObject found;
  return locate(address, &found) ? found.map : NULL;
}

static const void* dynamic_table(const Module* module, ElfW(Sxword) tag) {
  for (const ElfW(Dyn)* entry = module->map->l_ld; entry->d_tag != DT_NULL; ++entry) {
    // The loader relocates these in place, unless the section is read-only.
    const uintptr_t address = entry->d_un.d_ptr;
    if (entry->d_tag == tag)
      return (const void*)(address < module->bias ? address + module->bias : address);
  }
  return NULL;
}

Symbol find_symbol(const Module* module, const char* name) {
  const struct {
    uint32_t bucket_count, first_symbol, filter_size, filter_shift;
    ElfW(Addr) filter[];
  }* table = dynamic_table(module, DT_GNU_HASH);
  const ElfW(Sym)* symbols = dynamic_table(module, DT_SYMTAB);
  const char* names = dynamic_table(module, DT_STRTAB);
  if (table == NULL || table->bucket_count == 0) return (Symbol){0};

  uint32_t hash = 5381;
  for (const char* c = name; *c != '\0'; ++c) hash = hash * 33 + (uint8_t)*c;
  const uint32_t* buckets = (const uint32_t*)(table->filter + table->filter_size);
  const uint32_t* chains = buckets + table->bucket_count;
  for (uint32_t i = buckets[hash % table->bucket_count]; i != 0; ++i) {
    if (symbols[i].st_shndx != SHN_UNDEF && strcmp(names + symbols[i].st_name, name) == 0) {
      return (Symbol){module->bias + symbols[i].st_value, symbols[i].st_size};
    }
    if ((chains[i - table->first_symbol] & 1) != 0) break;
  }
  return (Symbol){0};
}
