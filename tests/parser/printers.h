#pragma once

// A made-up stack, as each format would print it.

#include <fmt/format.h>

#include <cstdint>
#include <functional>
#include <random>
#include <string>
#include <vector>

namespace crashfold::test {

struct Call {
  std::string name;
  std::string file;  ///< A path with no extension.
  unsigned line = 0;
  std::uint64_t address = 0;
};

struct Process {
  unsigned pid = 0;
  std::vector<Call> calls;  ///< Innermost first.
};

inline Process random_process(std::mt19937& random) {
  const auto word = [&](size_t shortest, size_t longest) {
    std::string text(shortest + random() % (longest - shortest + 1), 'x');
    for (char& c : text) c = static_cast<char>('a' + random() % 26);
    return text;
  };
  Process process{.pid = static_cast<unsigned>(1000 + random() % 900000)};
  std::uint64_t base = 0x7f0000000000 + (std::uint64_t{random() % 250} << 32);
  base += random() % 4096 << 20;
  for (size_t depth = 4 + random() % 12; depth > 0; --depth) {
    // Compilers evaluate a sum's operands in different orders, and a list's in one.
    const std::array words{word(3, 24), word(3, 12), word(3, 12), word(3, 30)};
    process.calls.push_back({words[1] + "_" + words[0], "/src/" + words[3] + "/" + words[2],
                             static_cast<unsigned>(1 + random() % 3000),
                             base + 0x1001 + random() % 0x80000});
  }
  return process;
}

/// In its texts, {0} is the pid and, for a frame, {1} its depth, {2} its name, {3} its file, {4}
/// its line and {5} its address.
struct Printer {
  std::string format;
  std::string head;
  std::string frame;
  std::string tail;
  bool outermost_first = false;

  [[nodiscard]] std::string print(const Process& process) const {
    std::string text = fmt::format(fmt::runtime(head), process.pid);
    for (size_t i = 0; i < process.calls.size(); ++i) {
      const size_t depth = outermost_first ? process.calls.size() - 1 - i : i;
      const Call& call = process.calls[depth];
      text += fmt::format(fmt::runtime(frame), process.pid, depth, call.name, call.file, call.line,
                          call.address);
    }
    return text + fmt::format(fmt::runtime(tail), process.pid);
  }
};

inline const std::vector<Printer> kPrinters{
    {"ucx",
     "[n7:{0}:0:{0}] Caught signal 11 (Segmentation fault: address not mapped to object at address "
     "(nil))\n"
     "==== backtrace (tid:{0:7}) ====\n",
     "{1:2}  /opt/mesh/lib/libmesh.so({2}+0x2c) [{5:#x}]\n", "=================================\n"},
    {"ucx",
     "[n7:{0}:0:{0}] Caught signal 8 (Floating point exception)\n==== backtrace (tid:{0:7}) ====\n",
     "{1:2} 0x000000000001d{4:03x} {2}()  {3}.c:{4}\n", "=================================\n"},
    {"openmpi",
     "[n7:{0}] *** Process received signal ***\n[n7:{0}] Signal: Segmentation fault (11)\n"
     "[n7:{0}] Signal code: Address not mapped (1)\n[n7:{0}] Failing at address: (nil)\n",
     "[n7:{0}] [{1:2}] /opt/mesh/lib/libmesh.so({2}+0x2c)[{5:#x}]\n",
     "[n7:{0}] *** End of error message ***\n"},
    {"dmlc", "[10:00:01] src/grid.cc:88: Check failed: ok: no cell\nStack trace:\n",
     "  [bt] ({1}) /opt/mesh/lib/libmesh.so(mesh::{2}(std::vector<int, std::allocator<int> "
     ">&)+0x2c) [{5:#x}]\n",
     ""},
    {"dmlc", "[10:00:01] src/grid.cc:88: Check failed: ok: no cell\nStack trace:\n",
     "  {1}: tvm::{2}(int, long)\n        at {3}.cc:{4}\n", ""},
    {"glibc", "Error: signal 11:\n", "/opt/mesh/lib/libmesh.so({2}+0x2c)[{5:#x}]\n", ""},
    {"spidermonkey", "TypeError: grid is undefined\n", "{2}@resource://app{3}.js:{4}:17\n", ""},
    {"glog",
     "*** SIGSEGV (@0x0) received by PID {0} (TID 0x7fcaf4d68700) from PID 0; stack trace: ***\n",
     "    @     {5:#x} mesh::{2}()\n", ""},
    {"gdb", "Program received signal SIGSEGV, Segmentation fault.\n",
     "#{1:<2} {5:#018x} in mesh::{2} (this=0x0, name=0x4006f4 \"a (b)\") at {3}.cpp:{4}\n", ""},
    {"sanitizer",
     "=={0}==ERROR: AddressSanitizer: SEGV on unknown address 0x000000000000 (pc 0x4f5e6a T0)\n",
     "    #{1} {5:#x} in mesh::{2}(int) const {3}.cpp:{4}:14\n",
     "\nSUMMARY: AddressSanitizer: SEGV\n"},
    {"c10",
     "  what():  no cell\nException raised from refine at grid.cpp:88 (most recent call first):\n",
     "frame #{1}: mesh::{2}(int) + 0x2c ({5:#x} in /opt/mesh/lib/libmesh.so)\n", ""},
    {"python", "Traceback (most recent call last):\n",
     "  File \"{3}.py\", line {4}, in {2}\n    step(grid)\n", "KeyError: 'cell'\n", true},
    {"python",
     "Fatal Python error: Segmentation fault\n\nCurrent thread 0x00007f11633a4740 (most recent "
     "call first):\n",
     "  File \"{3}.py\", line {4} in {2}\n", ""},
    {"coredump", "Process {0} (solve) of user 1002 dumped core.\n\nStack trace of thread {0}:\n",
     "#{1:<2} {5:#018x} {2} (libmesh.so + {4:#x})\n", ""},
    {"llvm", "Stack dump:\n0.\tProgram arguments: solve -c\n",
     " #{1} {5:#018x} mesh::{2}(int) (/opt/mesh/solve+{4:#x})\n", ""},
    {"gfortran",
     "Program received signal SIGFPE: Floating-point exception.\n\nBacktrace for this error:\n",
     "#{1}  {5:#x} in {2}\n\tat {3}.f90:{4}\n", ""},
    {"forrtl",
     "forrtl: severe (174): SIGSEGV, segmentation fault occurred\n"
     "Image              PC                Routine            Line        Source\n",
     "solve              {5:016X}  {2}  {4:10}  grid.f90\n", ""},
    {"rust", "thread 'main' panicked at src/grid.rs:88:17:\nno cell\nstack backtrace:\n",
     "{1:4}: mesh::{2}\n             at {3}.rs:{4}:17\n", ""},
    {"go", "panic: no cell\n\ngoroutine 1 [running]:\n",
     "example.org/mesh.{2}(0xc000748a98, 0x3)\n\t{3}.go:{4} +0x11f\n", ""},
    {"java", "Exception in thread \"main\" java.lang.IllegalStateException: no cell\n",
     "\tat org.mesh.Grid.{2}(Grid.java:{4})\n", ""},
    {"v8", "TypeError: grid is undefined\n", "    at Grid.{2} ({3}.js:{4}:17)\n", ""},
    {"stackwalk", "Crash reason:  SIGSEGV\nCrash address: 0x110\n\nThread 0 (crashed)\n",
     "{1:2}  solve!mesh::{2}(int) [grid.cc : {4} + 0x7]\n    Found by: call frame info\n", ""},
};

}  // namespace crashfold::test
