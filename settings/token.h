#pragma once

#include <string>
#include <vector>

namespace crashfold {

/// Its text, in whichever encoding it was saved. It may be a pipe from a password store.
std::string read_token_file(const std::string& path);

/// The token in `file` if that is named, else in the first of the `variables` that is set. Empty if
/// there is none. Throws `Error`, without quoting it, for what can't be a token.
std::string read_token(const std::string& file, const std::vector<const char*>& variables);

}  // namespace crashfold
