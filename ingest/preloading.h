#pragma once

// Whether a program can take the handler. A loader that can't load it won't start the program.

#include <optional>

#include "os/file.h"
#include "symbolizer/elf/elf_file.h"

namespace crashfold {

/// How many "#!" lines are followed.
constexpr int kMaxInterpreters = 4;

/// The file that a command's first word names. Throws `Error` if there is none.
Path find_program(const std::string& name);

/// What a "#!" line names, through `env`. Empty for a file that has none.
std::string interpreter_of(const Path& path);

/// Empty for a static program.
std::string loader_of(const ElfFile& file);

struct Misfit {
  std::string reason;
  std::string advice;
};

/// Why the handler can't be loaded into this ELF file, if it can't.
std::optional<Misfit> handler_misfit(const Path& program);

/// The same for a command's first word. One that can't be looked into is taken to fit.
std::optional<Misfit> command_misfit(const std::string& name);

/// The libraries to preload, as `LD_PRELOAD` lists them.
std::string preloaded_libraries();

}  // namespace crashfold
