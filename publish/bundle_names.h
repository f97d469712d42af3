#pragma once

#include <optional>
#include <span>

#include "proto/group.h"
#include "settings/settings.h"

namespace crashfold::publish {

/// An attached bundle's name says what it holds, so that any machine can tell when it is stale:
/// crashfold-GROUP-COUNT.bundle.gz, with a word after the count unless it is scrubbed as by
/// default.
class BundleNames {
 public:
  struct Contents {
    std::string group;
    std::int64_t count = 0;
    bool is_scrubbed_alike = false;
  };

  explicit BundleNames(const ReportSettings& settings);

  [[nodiscard]] std::string of(const Group& group) const;
  /// Nothing unless it names a bundle of one of `groups`.
  [[nodiscard]] std::optional<Contents> read(std::string_view name,
                                             std::span<const std::string> groups) const;

 private:
  std::string scrubbing_;
};

}  // namespace crashfold::publish
