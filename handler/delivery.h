#pragma once

#include "handler/report.h"

/// Writes `report` to the spool, and then sends it to the socket without waiting for either end of
/// it. True if one of them took it. For guarded work.
bool deliver(Report* report);
