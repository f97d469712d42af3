#pragma once

// The routes whose body is what a client of the socket would send, and whose answer is the lines
// that it would get.

#include "daemon/http/routes.h"

namespace crashfold::daemon::http {

/// Answers after the commit.
void store_crashes(Call& call);
/// Symbolizes, and says what the store knows of each crash. It stores nothing.
void match_crashes(Call& call);
/// Says why the job of a log ended, one line a job. It stores nothing.
void explain_log(Call& call);

/// A node's batch, or a command's: one bundle. It is acknowledged after the commit, which many
/// share.
void store_batch(Call& call);

}  // namespace crashfold::daemon::http
