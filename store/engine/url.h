#pragma once

#include <string>
#include <string_view>

namespace crashfold::store {

/// Whether `--db` names a PostgreSQL database rather than a file.
bool is_postgres_url(std::string_view location);

/// Whether it is plain where the URL's password ends. If not, a part may pass for a host or port.
bool is_unambiguous(std::string_view url);

/// A database's location as it may be shown. A path is unchanged.
std::string without_password(std::string_view location);

}  // namespace crashfold::store
