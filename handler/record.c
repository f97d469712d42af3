#include "handler/record.h"

#include <sys/utsname.h>
#include <time.h>

#include "handler/settings.h"

enum { kRoomForFrames = 2 * kWireFieldHeaderSize + kWireMaxFrames * kWireFrameSize };

static void put_bytes(Record* record, const void* bytes, size_t size) {
  for (size_t i = 0; i < size; ++i) record->bytes[record->size++] = ((const uint8_t*)bytes)[i];
}

static void put_number(Record* record, uint64_t number, size_t size) {
  for (size_t i = 0; i < size; ++i, number >>= 8) record->bytes[record->size++] = number;
}

static bool begin_field(Record* record, enum WireTag tag, size_t length) {
  const size_t kept = tag == kWireFrames || tag == kWireTailMissing ? 0 : kRoomForFrames;
  if (record->size + kWireFieldHeaderSize + length + kept > sizeof record->bytes) return false;
  put_number(record, tag, 2);
  put_number(record, length, 2);
  return true;
}

static void add_number(Record* record, enum WireTag tag, uint64_t number) {
  if (begin_field(record, tag, sizeof number)) put_number(record, number, sizeof number);
}

static void add_text(Record* record, enum WireTag tag, const char* text) {
  const size_t size = strlen(text);
  if (size > 0 && begin_field(record, tag, size)) put_bytes(record, text, size);
}

static bool add_module(Record* record, const Module* module, uint8_t descriptor) {
  const size_t path_size = strlen(module->path);
  if (!begin_field(record, kWireModule, 10 + module->build_id_size + path_size)) return false;
  put_number(record, module->bias, 8);
  put_number(record, descriptor, 1);
  put_number(record, module->build_id_size, 1);
  put_bytes(record, module->build_id, module->build_id_size);
  put_bytes(record, module->path, path_size);
  return true;
}

static void add_stack(Record* record, const Report* report, const Descriptors* descriptors) {
  const Modules* modules = &report->modules;
  size_t added = 0;
  while (added < modules->count &&
         add_module(record, &modules->list[added], descriptors->of_module[added])) {
    ++added;
  }
  const Trace* trace = &report->trace;
  begin_field(record, kWireFrames, trace->count * kWireFrameSize);
  for (size_t i = 0; i < trace->count; ++i) {
    put_number(record, trace->frames[i].address, 8);
    put_number(record, modules->of_frame[i] < added ? modules->of_frame[i] : kWireNone, 1);
    put_number(record, trace->frames[i].pc, 1);
  }
  if (trace->tail_missing) begin_field(record, kWireTailMissing, 0);
}

static void add_python(Record* record, const Report* report) {
  for (size_t i = 0; i < report->python.count; ++i) {
    const struct PythonFrame* frame = &report->python.frames[i];
    const size_t function_size = strlen(frame->function) + 1;
    if (!begin_field(record, kWireScriptFrame, 6 + function_size + strlen(frame->file))) break;
    put_number(record, frame->before, 2);
    put_number(record, frame->line, 4);
    put_bytes(record, frame->function, function_size);
    put_bytes(record, frame->file, strlen(frame->file));
  }
  if (report->python.problem != NULL) add_text(record, kWireScriptProblem, report->python.problem);
  if (report->fields_size <= sizeof record->bytes - record->size)
    put_bytes(record, report->fields, report->fields_size);
}

static void add_cause(Record* record, const Report* report) {
  const Fault* fault = report->fault;
  if (fault == NULL) {
    add_text(record, kWireFault, report->kind);
  } else {
    add_number(record, kWireSignal, fault->signal);
    add_number(record, kWireSignalCode, fault->code);
    const bool is_access = fault->signal == SIGSEGV || fault->signal == SIGBUS;
    if (is_access && fault->code > 0 && fault->code != SI_KERNEL) {
      add_number(record, kWireFaultAddress, fault->address);
    }
    if (report->is_overflow) add_text(record, kWireFault, "stack-overflow");
  }
  add_text(record, kWireException, report->exception);
  add_text(record, kWireMessage, report->message);
}

static void add_labels(Record* record) {
  add_text(record, kWireRank, labels.who.rank);
  add_text(record, kWireJob, labels.who.job);
  add_text(record, kWireStep, labels.who.step);
  add_text(record, kWireUser, labels.who.user);
  add_text(record, kWireProject, labels.project);
  add_text(record, kWireRelease, labels.release);
  for (size_t i = 0; i < kMaxTags; ++i) add_text(record, kWireLabel, labels.tags[i]);
}

static void make_key(struct timespec now, const char* program, pid_t pid, uint8_t key[kKeySize]) {
  uint32_t owner = 2166136261U ^ geteuid();  // FNV-1a
  for (const char* c = program; *c != '\0'; ++c) owner = (owner ^ (uint8_t)*c) * 16777619U;
  uint32_t salt = pid;  // It stays where there is no randomness to be had.
  enum { kWithoutBlocking = 1 };
  syscall(SYS_getrandom, &salt, sizeof salt, kWithoutBlocking);
  const uint64_t halves[] = {now.tv_sec * 1000000000ULL + now.tv_nsec,
                             (uint64_t)owner << 32 | salt};
  for (size_t i = 0; i < kKeySize; ++i) key[i] = halves[i / 8] >> (56 - i % 8 * 8);
}

void encode_record(const Report* report, const char* program, const Descriptors* descriptors,
                   Record* record) {
  struct timespec now = {0};
  syscall(SYS_clock_gettime, CLOCK_REALTIME, &now);
  struct utsname system = {0};
  syscall(SYS_uname, &system);
  make_key(now, program, report->pid, record->key);

  record->size = kWireHeaderSize;
  begin_field(record, kWireKey, kKeySize);
  put_bytes(record, record->key, kKeySize);
  add_number(record, kWireTime, now.tv_sec);
  add_number(record, kWirePid, report->pid);
  add_text(record, kWireHost, system.nodename);
  add_text(record, kWireProgram, program);
  add_text(record, kWireThread, report->thread);
  add_cause(record, report);
  add_labels(record);
  add_stack(record, report, descriptors);
  add_python(record, report);
  add_text(record, kWireTest, report->setting.test);
  add_text(record, kWireCommand, report->setting.command);
  add_text(record, kWireSystem, report->setting.system);
  for (size_t i = 0; i < kMaxVariables; ++i) add_text(record, kWireVariable, labels.variables[i]);

  const size_t size = record->size;
  record->size = 0;
  put_bytes(record, CRASHFOLD_WIRE_MAGIC, kWireMagicSize);
  put_number(record, kWireVersion, 4);
  put_number(record, size, 4);
  record->size = size;
}
