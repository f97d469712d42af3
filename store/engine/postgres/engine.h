#pragma once

#include "store/engine/engine.h"

namespace crashfold::store::postgres {

/// Connects through libpq, which is loaded now. A lost connection fails the transaction that it
/// was in, and is made again for the next. All writers to one database take turns.
std::unique_ptr<Engine> connect(const std::string& url, Access access);

}  // namespace crashfold::store::postgres
