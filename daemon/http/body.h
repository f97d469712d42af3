#pragma once

#include "daemon/http/message.h"

namespace crashfold::daemon::http {

/// An upload's body, with any gzip taken off. Throws `Error` for one that is
/// empty, damaged, packed in another way or too large unpacked.
std::string plain_body(Request& request);

}  // namespace crashfold::daemon::http
