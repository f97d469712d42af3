#pragma once

// The routes that ask the service one thing. Their results are the socket's, as docs/http.md says.

#include "daemon/http/routes.h"

namespace crashfold::daemon::http {

void list_groups(Call& call);
void show_group(Call& call);
void break_down(Call& call);
void show_job(Call& call);
void find_similar(Call& call);
void write_report(Call& call);
void triage(Call& call);
/// The body is any request that the socket takes.
void any_request(Call& call);

void send_health(Call& call);
void send_metrics(Call& call);

}  // namespace crashfold::daemon::http
