#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace crashfold::trackers {

enum class Kind : std::uint8_t { github, gitea, bugzilla, gitlab, jira };

struct Address {
  Kind kind = Kind::github;
  std::string site;        ///< The root of its pages, with no slash at the end.
  std::string api;         ///< The root of its API, likewise.
  std::string repository;  ///< "OWNER/NAME", or a Jira project's key. Bugzilla has none.
};

/// Reads "github:OWNER/NAME", or a kind, a colon and a URL, or a URL on github.com.
/// A repository's URL may end as it does in a browser or in `git clone`. Throws `Error`, which
/// doesn't quote `text`: someone may have put a password in it.
Address parse_address(std::string_view text);

}  // namespace crashfold::trackers
