// Crashes or hangs in the way that its argument names. It creates ./ready before it hangs.

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

static pthread_barrier_t started;

static void ready(void) { fclose(fopen("ready", "w")); }

static void scribble(void) { *(volatile int*)0 = 1; }

static void* idle_worker(void* unused) {
  pthread_barrier_wait(&started);
  for (;;) pause();
  return unused;
}

static void start_workers(void) {
  pthread_barrier_init(&started, NULL, 4);
  pthread_t thread;
  for (int i = 0; i < 3; ++i) pthread_create(&thread, NULL, idle_worker, NULL);
  pthread_barrier_wait(&started);
  usleep(100000);
}

/// Fails if its wait is interrupted, and ends when there is input.
static int await_input(void) {
  struct epoll_event event = {.events = EPOLLIN};
  const int set = epoll_create1(0);
  epoll_ctl(set, EPOLL_CTL_ADD, STDIN_FILENO, &event);
  ready();
  return epoll_wait(set, &event, 1, -1) != 1;
}

/// The parent of a `vfork` sleeps uninterruptibly.
static int await_vfork(void) {
  ready();
  if (vfork() == 0) {
    char byte;
    _exit(read(STDIN_FILENO, &byte, 1) < 0);
  }
  return 0;
}

static void note_signal(int number) {
  if (write(STDOUT_FILENO, number == SIGINT ? "I" : "Q", 1) != 1 || number == SIGQUIT) _exit(0);
}

int main(int argc, char** argv) {
  const char* mode = argc > 1 ? argv[1] : "";
  if (strstr(mode, "threads")) start_workers();
  if (strstr(mode, "crash")) scribble();
  if (strstr(mode, "vfork")) return await_vfork();
  if (strstr(mode, "signals")) {
    signal(SIGINT, note_signal);
    signal(SIGQUIT, note_signal);
    for (puts("listening"), fflush(stdout);;) pause();
  }
  return await_input();
}
