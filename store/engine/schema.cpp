#include "store/engine/schema.h"

#include <array>

#include "proto/text.h"
#include "store/query/frame_search.h"
#include "store/record/samples.h"
#include "store/record/twins.h"

namespace crashfold::store {
namespace {

// Times are seconds since 1970. An unknown text is '', so that it can be part of a key.
constexpr const char* kVersion1 = R"(
CREATE TABLE groups (
  id          TEXT PRIMARY KEY,
  signature   TEXT NOT NULL,
  kind        TEXT NOT NULL,
  provisional INTEGER NOT NULL,
  status      TEXT NOT NULL DEFAULT 'open',
  decided     INTEGER NOT NULL DEFAULT 0,  -- when a person last set the status, if ever
  fixed_in    TEXT NOT NULL DEFAULT '',
  link        TEXT NOT NULL DEFAULT ''
) WITHOUT ROWID;

-- Entries are never changed. Only `forget` removes any.
CREATE TABLE history (
  id       INTEGER PRIMARY KEY AUTOINCREMENT,
  time     INTEGER NOT NULL,
  who      TEXT NOT NULL,
  action   TEXT NOT NULL,
  group_id TEXT NOT NULL,
  other    TEXT NOT NULL,
  text     TEXT NOT NULL
);

-- The entries that a group shows: its own, and those that came with its crashes.
CREATE TABLE group_history (
  group_id TEXT NOT NULL,
  entry    INTEGER NOT NULL,
  PRIMARY KEY (group_id, entry)
) WITHOUT ROWID;

-- The splits and merges in force. An entry gains rows as its crashes get new signatures.
CREATE TABLE splits (
  signature_group TEXT NOT NULL,
  variant         TEXT NOT NULL,
  entry           INTEGER NOT NULL,
  home            TEXT NOT NULL,
  PRIMARY KEY (signature_group, variant, entry)
) WITHOUT ROWID;

CREATE TABLE merges (
  source TEXT PRIMARY KEY,
  target TEXT NOT NULL,
  entry  INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX merges_by_target ON merges (target);

-- When each was first heard of, which orders the names that aren't versions.
CREATE TABLE releases (
  id         INTEGER PRIMARY KEY,
  name       TEXT NOT NULL UNIQUE,
  first_seen INTEGER NOT NULL
);

-- What every stored stack is signed by: one row.
CREATE TABLE rules (
  revision    INTEGER PRIMARY KEY,  -- a hash of the rest
  version     INTEGER NOT NULL,  -- of the signing code
  built_in    TEXT NOT NULL,
  user_rules  TEXT NOT NULL,
  user_origin TEXT NOT NULL,
  learnt      TEXT NOT NULL
);

CREATE TABLE stacks (
  id              INTEGER PRIMARY KEY,
  key             BLOB NOT NULL UNIQUE,
  group_id        TEXT NOT NULL REFERENCES groups,
  signature_group TEXT NOT NULL DEFAULT '',    -- where the signature alone would put it
  home            TEXT NOT NULL DEFAULT '',    -- where it would be after splits, with no merges
  variant         TEXT NOT NULL DEFAULT '',
  has_line        INTEGER NOT NULL DEFAULT 0,  -- the culprit's is known
  lines           INTEGER NOT NULL DEFAULT 0,  -- how many frames have one
  count           INTEGER NOT NULL DEFAULT 0,
  first_seen      INTEGER NOT NULL DEFAULT 0,
  last_seen       INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX stacks_by_group ON stacks (group_id);

-- A stack's bulk, apart, so that counting and listing read few pages. The last three are JSON.
CREATE TABLE samples (
  stack      INTEGER PRIMARY KEY REFERENCES stacks,
  signal     TEXT NOT NULL DEFAULT '',
  signature  TEXT NOT NULL DEFAULT '',
  symbolized TEXT NOT NULL DEFAULT '',
  received   TEXT NOT NULL
);

-- Each module of each stack, by file name. `unresolved` is why it gives no lines, or 0.
CREATE TABLE stack_modules (
  stack         INTEGER NOT NULL,
  name          TEXT NOT NULL,
  build_id      TEXT NOT NULL,
  unresolved    INTEGER NOT NULL,
  hides_culprit INTEGER NOT NULL,
  PRIMARY KEY (stack, name, build_id)
) WITHOUT ROWID;
CREATE INDEX stack_modules_by_name ON stack_modules (name, stack);
CREATE INDEX stack_modules_by_build ON stack_modules (build_id, stack) WHERE unresolved > 0;

-- The stacks that have left a group, by which its id still opens.
CREATE TABLE former_members (
  group_id TEXT NOT NULL,
  stack    INTEGER NOT NULL,
  PRIMARY KEY (group_id, stack)
) WITHOUT ROWID;

CREATE TABLE contexts (
  id      INTEGER PRIMARY KEY,
  project TEXT NOT NULL,
  release TEXT NOT NULL,
  job     TEXT NOT NULL,
  tags    TEXT NOT NULL,  -- JSON
  UNIQUE (project, release, job, tags)
);

CREATE TABLE hosts (
  id   INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE
);

-- A second index would halve the rate of a storm. Queries read the rollups below.
CREATE TABLE occurrences (
  key     BLOB PRIMARY KEY,
  stack   INTEGER NOT NULL,
  time    INTEGER NOT NULL,
  context INTEGER NOT NULL,
  host    INTEGER NOT NULL,
  pid     INTEGER,
  rank    INTEGER
) WITHOUT ROWID;

CREATE TABLE stack_origins (
  stack      INTEGER NOT NULL,
  context    INTEGER NOT NULL,
  host       INTEGER NOT NULL,
  count      INTEGER NOT NULL,
  first_seen INTEGER NOT NULL,
  last_seen  INTEGER NOT NULL,
  PRIMARY KEY (stack, context, host)
) WITHOUT ROWID;

CREATE TABLE stack_hours (
  hour    INTEGER NOT NULL,  -- hours since 1970
  stack   INTEGER NOT NULL,
  context INTEGER NOT NULL,
  count   INTEGER NOT NULL,
  PRIMARY KEY (hour, stack, context)
) WITHOUT ROWID;
CREATE INDEX stack_hours_by_stack ON stack_hours (stack, hour);

-- What a stack is compared by; see store/query/outline.h.
CREATE TABLE outlines (
  stack   INTEGER PRIMARY KEY,
  variant INTEGER NOT NULL,  -- a hash of its signature and variant
  steps   TEXT NOT NULL
);
CREATE INDEX outlines_by_variant ON outlines (variant, stack);

-- The stacks whose outlines have each term, which is a hash, and how many those are.
CREATE TABLE postings (
  term   INTEGER NOT NULL,
  stack  INTEGER NOT NULL,
  weight INTEGER NOT NULL,
  PRIMARY KEY (term, stack)
) WITHOUT ROWID;

CREATE TABLE terms (
  term   INTEGER PRIMARY KEY,
  stacks INTEGER NOT NULL
);

-- The functions, files and modules of a stack in lower case, one a line, for searching.
CREATE TABLE frame_texts (
  stack INTEGER PRIMARY KEY,
  text  TEXT NOT NULL
);
)";

constexpr const char* kVersion2 = R"(
-- Who is told of new and regressed groups; see store/triage/outbox.h. Only its holder sends to one.
CREATE TABLE recipients (
  name       TEXT PRIMARY KEY,
  holder     TEXT NOT NULL DEFAULT '',
  held_until INTEGER NOT NULL DEFAULT 0,
  minute     INTEGER NOT NULL DEFAULT 0,  -- the start of the one in which `made` notices were made
  made       INTEGER NOT NULL DEFAULT 0
);

-- The entries that each is yet to be told of, and the notice that has taken them, if one has.
CREATE TABLE outbox (
  recipient TEXT NOT NULL,
  notice    TEXT NOT NULL DEFAULT '',
  entry     INTEGER NOT NULL REFERENCES history ON DELETE CASCADE,
  group_id  TEXT NOT NULL REFERENCES groups ON DELETE CASCADE,
  PRIMARY KEY (recipient, notice, entry)
) WITHOUT ROWID;
CREATE INDEX outbox_by_entry ON outbox (entry);
CREATE INDEX outbox_by_group ON outbox (group_id);

CREATE TABLE notices (
  id        TEXT PRIMARY KEY,
  recipient TEXT NOT NULL,
  made      INTEGER NOT NULL,
  failures  INTEGER NOT NULL DEFAULT 0,
  due       INTEGER NOT NULL DEFAULT 0,
  overtaken INTEGER NOT NULL DEFAULT 0  -- the recipient has taken another since it was made
);

-- One crash of each stack, as received and as symbolized; see store/record/samples.h.
CREATE TABLE packed_samples (
  stack  INTEGER PRIMARY KEY REFERENCES stacks,
  packed BLOB NOT NULL
);

-- Each function, file and module in lower case, and what finds it; see store/query/frame_search.h.
CREATE TABLE names (
  id   INTEGER PRIMARY KEY,
  hash INTEGER NOT NULL,
  text TEXT NOT NULL
);
CREATE INDEX names_by_hash ON names (hash);

CREATE TABLE name_grams (
  gram INTEGER NOT NULL,
  name INTEGER NOT NULL,
  PRIMARY KEY (gram, name)
) WITHOUT ROWID;

CREATE TABLE name_stacks (
  name  INTEGER NOT NULL,
  stack INTEGER NOT NULL,
  PRIMARY KEY (name, stack)
) WITHOUT ROWID;

-- How many of a stack's `count` have lost their occurrences, and the time of the last of those.
ALTER TABLE stacks ADD COLUMN thinned INTEGER NOT NULL DEFAULT 0;
ALTER TABLE stacks ADD COLUMN last_thinned INTEGER NOT NULL DEFAULT 0;

-- What tells a thinned crash from a new one; see store/record/fingerprint.h.
CREATE TABLE fingerprints (
  fingerprint BLOB PRIMARY KEY,
  stack       INTEGER NOT NULL,  -- with the next two, the row of stack_hours that counts it
  hour        INTEGER NOT NULL,
  context     INTEGER NOT NULL
) WITHOUT ROWID;

-- Totals of all crashes, thinned or not.
DROP TABLE stack_hours;
CREATE TABLE stack_hours (
  stack      INTEGER NOT NULL,
  hour       INTEGER NOT NULL,  -- hours since 1970
  context    INTEGER NOT NULL,
  count      INTEGER NOT NULL,
  first_seen INTEGER NOT NULL,
  last_seen  INTEGER NOT NULL,
  PRIMARY KEY (stack, hour, context)
) WITHOUT ROWID;
INSERT INTO stack_hours (stack, hour, context, count, first_seen, last_seen)
  SELECT stack, time / 3600, context, count(*), min(time), max(time) FROM occurrences
  GROUP BY 1, 2, 3;
CREATE INDEX stack_hours_by_hour ON stack_hours (hour, stack, context, count);

-- Totals of the occurrences. Thinning lowers a count, and leaves the times.
CREATE TABLE stack_hosts (
  stack      INTEGER NOT NULL,
  host       INTEGER NOT NULL,
  count      INTEGER NOT NULL,
  first_seen INTEGER NOT NULL,
  last_seen  INTEGER NOT NULL,
  PRIMARY KEY (stack, host)
) WITHOUT ROWID;
INSERT INTO stack_hosts (stack, host, count, first_seen, last_seen)
  SELECT stack, host, sum(count), min(first_seen), max(last_seen) FROM stack_origins GROUP BY 1, 2;
DROP TABLE stack_origins;
)";

void finish_version_2(Connection& db) {
  std::string received;
  std::string symbolized;
  std::string names;
  const char* next = R"(SELECT s.stack, received, symbolized, text
                        FROM samples s LEFT JOIN frame_texts f ON f.stack = s.stack
                        WHERE s.stack > $1 ORDER BY 1 LIMIT 1)";
  for (Id stack = 0; db.query(next, stack).next(stack, received, symbolized, names);) {
    db.run("INSERT INTO packed_samples (stack, packed) VALUES ($1, $2)", stack,
           Blob{pack_sample(received, symbolized)});
    index_names(db, stack, split(names, '\n'));
  }
  db.script(R"(ALTER TABLE samples DROP COLUMN received; ALTER TABLE samples DROP COLUMN symbolized;
               DROP TABLE frame_texts)");
}

constexpr const char* kVersion3 = R"(
-- The files that crashes were read from, and the labels that they came with, as hashes.
CREATE TABLE logs (
  id        INTEGER PRIMARY KEY,
  path      INTEGER NOT NULL,
  series    INTEGER NOT NULL,
  inode     INTEGER NOT NULL,
  modified  INTEGER NOT NULL,
  size      INTEGER NOT NULL,
  names_job INTEGER NOT NULL,
  job       INTEGER NOT NULL,
  release   INTEGER NOT NULL
);
CREATE INDEX logs_by_inode ON logs (inode, modified);

-- What tells an event from another with its key; see proto/evidence.h. Null if nothing does.
ALTER TABLE occurrences ADD COLUMN detail INTEGER;
ALTER TABLE occurrences ADD COLUMN log INTEGER;
ALTER TABLE fingerprints ADD COLUMN detail INTEGER;
ALTER TABLE fingerprints ADD COLUMN log INTEGER;

-- The latest occurrences whose traces may have been read before they were whole.
CREATE TABLE partial_traces (
  id      INTEGER PRIMARY KEY,
  opening INTEGER NOT NULL,
  key     BLOB NOT NULL,
  stack   INTEGER NOT NULL
);
CREATE INDEX partial_traces_by_opening ON partial_traces (opening);

-- What a list filters and orders by, and what tells how a stack came to us.
ALTER TABLE stacks ADD COLUMN secondary INTEGER NOT NULL DEFAULT 0;
ALTER TABLE stacks ADD COLUMN origin INTEGER NOT NULL DEFAULT 0;  -- see store/record/twins.h
ALTER TABLE stacks ADD COLUMN owner TEXT NOT NULL DEFAULT '';
ALTER TABLE samples ADD COLUMN program TEXT NOT NULL DEFAULT '';
ALTER TABLE samples ADD COLUMN builds TEXT NOT NULL DEFAULT '';  -- each build id's start, after a blank
ALTER TABLE samples ADD COLUMN said TEXT NOT NULL DEFAULT '';  -- how it died, for searches

-- The occurrences that came from cores, whose keys say nothing of their times.
CREATE TABLE dumps (
  time  INTEGER NOT NULL,
  key   BLOB NOT NULL,
  stack INTEGER NOT NULL,
  PRIMARY KEY (time, key)
) WITHOUT ROWID;

-- The steps that a stack failed as a new bug: hashes of its event, release, job and command.
CREATE TABLE failed_gates (
  stack INTEGER NOT NULL,
  step  INTEGER NOT NULL,
  PRIMARY KEY (stack, step)
) WITHOUT ROWID;
)";

/// A frame search now also finds a stack's callers in other languages, and its chain of causes.
void finish_version_3(Connection& db) {
  for (Id stack = 0;
       db.query("SELECT id FROM stacks WHERE id > $1 ORDER BY 1 LIMIT 1", stack).next(stack);) {
    const auto [received, crash] = sample_of(db, stack);
    if (!crash.other_stacks.empty()) index_names(db, stack, names_in(crash));
    db.run("UPDATE stacks SET origin = $2 WHERE id = $1", stack,
           static_cast<int>(origin_of(received)));
    db.run("UPDATE samples SET program = $2, builds = $3, said = $4 WHERE stack = $1", stack,
           file_name(crash.program), builds_of(crash), said_by(crash));
  }
}

constexpr std::array kMigrations{Migration{kVersion1}, Migration{kVersion2, finish_version_2},
                                 Migration{kVersion3, finish_version_3}};

}  // namespace

std::span<const Migration> migrations() { return kMigrations; }

}  // namespace crashfold::store
