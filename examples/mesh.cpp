// A small solver with two bugs, for scripts/demo. Usage: mesh CELL LEVEL
//
// Cell 3 is missing, which libucs reports as a segmentation fault. A level above 8 fails a dmlc
// check.

#include <dmlc/logging.h>

#include <array>
#include <cstdio>
#include <memory>
#include <string>

namespace mesh {

struct Cell {
  int children = 0;

  void split(int level) {
    children += 1 << level;  // The fault is reported here.
  }
};

class Grid {
 public:
  Grid() {
    for (int id = 0; id < 3; ++id) cells_.at(id) = std::make_unique<Cell>();
  }

  [[gnu::noinline]] int refine(int id, int level) {
    CHECK_LE(level, kDepth) << "the grid can't be that fine";
    cells_.at(id)->split(level);
    return cells_.at(id)->children;
  }

 private:
  static constexpr int kDepth = 8;
  std::array<std::unique_ptr<Cell>, 4> cells_;
};

}  // namespace mesh

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  std::printf("%d cells\n", mesh::Grid().refine(std::stoi(argv[1]), std::stoi(argv[2])));
}
