#pragma once

#include <sys/stat.h>

#include <map>
#include <memory>
#include <set>
#include <vector>

#include "input/stream.h"
#include "os/descriptor.h"
#include "proto/evidence.h"
#include "proto/time.h"

namespace crashfold {

/// Reads files and folders from their beginnings, and then as they change. It polls, because
/// inotify doesn't see what other hosts write to a shared file system. A file is known by its
/// inode, so a rotated log is read to its end under any name.
class Follower {
 public:
  /// Takes one file's bytes, from its first to where it is truncated or gone.
  class Reader {
   public:
    virtual ~Reader() = default;
    virtual void feed(std::string_view bytes, const LogFile& file) = 0;
    /// All that the file holds has been fed, for now.
    virtual void pause() = 0;
    virtual void finish() = 0;
    /// In place of `finish`: the file may go on, but the following doesn't.
    virtual void leave() = 0;
  };

  struct Listener {
    /// Null for a file that can be read only as a whole, such as an archive.
    std::function<std::unique_ptr<Reader>(const std::string& path, std::string_view head)> begin;
    /// Such a file has stopped changing.
    std::function<void(const std::string& path)> settled;
    FailureSink failure;  ///< Each distinct one once.
  };

  /// The names need not exist yet.
  Follower(std::vector<std::string> names, Listener listener);

  /// Reads what is new, up to a share for each file. Returns whether more is waiting.
  bool poll();
  /// Reads once more, and leaves every file.
  void stop();

 private:
  using Clock = std::chrono::steady_clock;

  struct File {
    std::string path;
    Descriptor descriptor;  ///< Closed while it is idle, if there are many.
    std::unique_ptr<Reader> reader;
    off_t offset = 0;
    std::string tail;  ///< The bytes before `offset`. If they change, the file was written anew.
    LogFile version;
    Clock::time_point changed;
    bool is_listed = true;
    bool is_due = true;  ///< It has changed, or has more to read.
    bool is_settling = false;
  };

  void discover();
  void close_idle();
  bool read(ino_t inode, File& file);
  void begin(File& file);
  bool feed(File& file, const Descriptor& from, off_t limit);
  void finish_from_copy(File& file);
  std::string_view read_at(const Descriptor& file, off_t offset, size_t size);
  bool holds_tail(const Descriptor& candidate, const File& file);
  void report(const std::string& failure);

  std::vector<std::string> names_;
  Listener listener_;
  std::map<std::pair<dev_t, ino_t>, File> files_;
  std::set<std::string> reported_;
  std::vector<char> buffer_ = std::vector<char>(kBlockSize);
  size_t most_open_;
  size_t open_ = 0;
  bool is_stopping_ = false;
};

}  // namespace crashfold
