#include "daemon/job.h"

#include <algorithm>

#include "proto/json.h"
#include "proto/messages.h"

namespace crashfold::daemon {

std::string refusal_line(std::string why) { return to_json(Refusal{std::move(why)}) + '\n'; }

Reply refusal_of(const Work& work, const std::string& why) {
  Reply reply{.refused = true};
  const std::string line = refusal_line(why);
  for (size_t i = 0; i < std::max<size_t>(work.crashes(), 1); ++i) reply.lines += line;
  return reply;
}

}  // namespace crashfold::daemon
