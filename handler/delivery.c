#include "handler/delivery.h"

#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>

#include "handler/guard.h"
#include "handler/settings.h"
#include "handler/spool.h"

enum { kHoldSeconds = 10, kHelperStackSize = 64 << 10 };

static Destination destination;
static Descriptors descriptors;
static Record record;
static int connection;
static bool delivered;

static void encode(void* argument) {
  static char program[PATH_MAX];
  Report* report = argument;
  destination = choose_destination();
  complete_paths(&report->modules, program);
  open_modules(&report->modules, &descriptors);
  encode_record(report, program, &descriptors, &record);
}

static void write_to_spool(void* unused) {
  (void)unused;
  delivered = spool_record(destination.spool, &record);
}

static bool connect_to(const char* path) {
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  if (path[0] == '\0' || !copy_text(address.sun_path, sizeof address.sun_path, path)) return false;
  connection = (int)syscall(SYS_socket, AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  return syscall(SYS_connect, connection, &address, sizeof address) == 0;
}

static bool send_record(size_t descriptor_count) {
  union {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(sizeof descriptors.list)];
  } control = {.bytes = {0}};
  const size_t size = descriptor_count * sizeof(int);
  control.header = (struct cmsghdr){
      .cmsg_len = CMSG_LEN(size), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
  int* passed = (int*)CMSG_DATA(&control.header);
  for (size_t i = 0; i < descriptor_count; ++i) passed[i] = descriptors.list[i];
  const struct msghdr message = {.msg_iov = &(struct iovec){record.bytes, record.size},
                                 .msg_iovlen = 1,
                                 .msg_control = size > 0 ? &control : NULL,
                                 .msg_controllen = size > 0 ? CMSG_SPACE(size) : 0};
  return syscall(SYS_sendmsg, connection, &message, MSG_NOSIGNAL) == (long)record.size;
}

static void let_listener_trace(void) {
  struct ucred peer;
  socklen_t size = sizeof peer;
  if (syscall(SYS_getsockopt, connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0) {
    syscall(SYS_prctl, PR_SET_PTRACER, peer.pid, 0, 0, 0);
  }
}

static void wait_for_listener(void) {
  set_deadline(kHoldSeconds + 1);
  struct pollfd answer = {.fd = connection, .events = POLLIN};
  struct timespec left = {.tv_sec = kHoldSeconds};
  TEMP_FAILURE_RETRY(syscall(SYS_ppoll, &answer, 1, &left, NULL, 0));
}

static void send_to_socket(void* argument) {
  const Report* report = argument;
  if (!connect_to(destination.socket)) return;
  const bool hold = destination.hold && report->fault != NULL;
  if (hold) let_listener_trace();
  // The kernel limits how many descriptors a user has in flight, and a storm can reach that.
  if (!send_record(descriptors.count) && !(errno == ETOOMANYREFS && send_record(0))) return;
  delivered = true;
  if (hold) wait_for_listener();
}

static bool has_free_descriptor(void) {
  const int fd = open_file("/", O_PATH);
  close_file(fd);
  return fd >= 0 || errno != EMFILE;
}

static int run_helper(void* report) {
  block_signals();
  for (int fd = 0; fd < kWireMaxModules + 2; ++fd) close_file(fd);
  encode(report);
  write_to_spool(NULL);
  send_to_socket(report);
  return 0;
}

static void wait_for_helper(void* helper) {
  syscall(SYS_wait4, *(pid_t*)helper, NULL, __WALL, NULL);
}

/// For a process that has used up its descriptors. The helper shares our memory but has a copy of
/// the descriptor table, so it can make room without the program losing a file. It raises no
/// SIGCHLD.
static void deliver_through_helper(Report* report) {
  static _Alignas(16) char stack[kHelperStackSize];
  pid_t helper = clone(run_helper, stack + sizeof stack, CLONE_VM, report);
  if (helper > 0 && !attempt(wait_for_helper, &helper)) {
    syscall(SYS_kill, helper, SIGKILL);
    attempt(wait_for_helper, &helper);
  }
}

bool deliver(Report* report) {
  delivered = false;
  descriptors.count = 0;
  connection = -1;
  if (!has_free_descriptor()) {
    deliver_through_helper(report);
    return delivered;
  }
  if (attempt(encode, report)) {
    attempt(write_to_spool, NULL);
    attempt(send_to_socket, report);
  }
  close_file(connection);
  close_modules(&descriptors);
  return delivered;
}
