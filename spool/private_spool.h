#pragma once

#include "spool/spool.h"

namespace crashfold {

/// The spool of one `crashfold run`, a folder inside a shared one. What is left in it when its
/// owner ends, or is killed, goes to the shared spool.
class PrivateSpool : public Spool {
 public:
  /// Throws `Error` if the folder can't be made.
  explicit PrivateSpool(const Spool& shared);
  PrivateSpool(const PrivateSpool&) = delete;
  PrivateSpool& operator=(const PrivateSpool&) = delete;
  ~PrivateSpool();

 private:
  Descriptor lock_;
};

/// Moves into `shared` the entries of this user's private spools whose owners were killed.
void adopt_abandoned(const Spool& shared);

/// True for the first process to ask about `subject` in the last few minutes, on any host that
/// shares the spool, and for all if the spool can't be written.
bool is_first_to_ask(const Spool& shared, std::string_view subject);

}  // namespace crashfold
