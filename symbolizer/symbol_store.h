#pragma once

#include "symbolizer/elf/elf_image.h"
#include "symbolizer/locate.h"

namespace crashfold {

/// One build's entry in a store.
struct StoredBuild {
  std::string build_id;            ///< A hash of its contents, for a binary that has none.
  std::vector<std::string> names;  ///< The file names that traces may know it by.
  Detail detail = Detail::exports;
  bool has_checks = false;  ///< It can check a text trace without the binary.
  std::uint64_t bytes = 0;
  std::string path;
  std::string damage;  ///< What is wrong with the index, or was with the debug info.

  static void fields(auto& self, auto& field) {
    field("build_id", self.build_id);
    field("names", self.names);
    field.always("detail", self.detail);
    field.always("has_checks", self.has_checks);
    field("bytes", self.bytes);
    field("path", self.path);
    field("damage", self.damage);
  }
};

enum class Change : std::uint8_t { unchanged, added, upgraded };

constexpr auto names_of(Change /*type*/) { return std::array{"unchanged", "added", "upgraded"}; }

/// A folder of indexes: `ID.index` for each build, and an empty `by-name/NAME/ID` for each of its
/// names. Any number of processes may read and write one. Failures throw `Error`.
class SymbolStore {
 public:
  explicit SymbolStore(Path folder) : folder_(std::move(folder)) {}

  [[nodiscard]] const Path& folder() const { return folder_; }
  [[nodiscard]] Path path_of(std::string_view build_id) const;
  [[nodiscard]] std::vector<std::string> ids_named(std::string_view name) const;

  /// By name. `verify` reads each index whole, to find any damage.
  [[nodiscard]] std::vector<StoredBuild> list(bool verify = false) const;
  /// Without its names.
  [[nodiscard]] StoredBuild describe(const std::string& build_id, bool verify = false) const;

  /// Stores the lines of one image and the checks of another, which may be the same or null. What
  /// the store has already stays, unless it is poorer or damaged.
  Change put(const std::string& build_id, const SurveyedImage& lines,
             const SurveyedImage* checks) const;
  /// Returns whether the name is new.
  bool add_name(const std::string& build_id, std::string_view name) const;
  void remove(const std::string& build_id) const;

 private:
  [[nodiscard]] Descriptor lock() const;

  Path folder_;
};

/// Whether `text` can name an entry.
bool is_build_id(std::string_view text);

}  // namespace crashfold
