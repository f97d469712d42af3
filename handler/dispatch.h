#pragma once

#include <signal.h>

/// The handler that the kernel has for every fatal signal. It does what the program's own action
/// would have done, and reports the signal if the process dies of it.
void on_fatal_signal(int signal, siginfo_t* info, void* context);
