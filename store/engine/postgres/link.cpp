#include "store/engine/postgres/link.h"

#include <endian.h>
#include <poll.h>

#include <array>

#include "proto/text.h"
#include "store/engine/postgres/dialect.h"
#include "store/engine/url.h"

namespace crashfold::store::postgres {
namespace {

constexpr Oid kBytea = 17;
constexpr Oid kBigint = 20;
constexpr Oid kText = 25;

/// After so long a silence, a second connection asks whether the server lives. Keepalives can't
/// tell, since the kernel answers them for a server that hangs.
constexpr int kSilenceMs = 3000;

// The URL comes last, so that it may override the rest.
constexpr std::array<const char*, 8> kOptions{
    "fallback_application_name", "connect_timeout",      "keepalives_idle", "keepalives_interval",
    "tcp_user_timeout",          "target_session_attrs", "dbname"};

// A plan that is made while a table is small is kept while a storm fills it, so it must use the
// index. An acknowledged crash must be on disk, whatever the server's default is.
constexpr const char* kSession = R"(
  SET client_encoding = UTF8; SET lock_timeout = '2min'; SET jit = off; SET enable_seqscan = off;
  SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off')";

constexpr std::string_view kTryAgain =
    "\n  Check the server and the URL, and try again: what is stored already won't count twice.";

std::string_view way_out(std::string_view state) {
  if (state == "42501") return "\n  To write, connect as the role that owns the database.";
  if (state == "53100") return "\n  Free some space on the server, and try again.";
  if (state == "55P03") {
    return "\n  Another process has held it for two minutes. Try again when that one is done.";
  }
  return "";
}

std::optional<std::string> value_at(const PGresult* result, int row, int column) {
  if (pq().PQgetisnull(result, row, column) != 0) return std::nullopt;
  const char* text = pq().PQgetvalue(result, row, column);
  if (pq().PQftype(result, column) != kBytea) return unescape(text);
  size_t size = 0;
  const Owned<unsigned char> bytes(
      pq().PQunescapeBytea(reinterpret_cast<const unsigned char*>(text), &size));
  if (!bytes) throw std::bad_alloc();
  return std::string(reinterpret_cast<const char*>(bytes.get()), size);
}

Part part_of(PGresult* result) {
  Part part{std::vector<Row>(pq().PQntuples(result)),
            parse_number(pq().PQcmdTuples(result)).value_or(0)};
  for (int number = 0; Row& row : part.rows) {
    row.resize(pq().PQnfields(result));
    for (int column = 0; auto& value : row) value = value_at(result, number, column++);
    ++number;
  }
  return part;
}

}  // namespace

/// Arguments in the binary format, as libpq's parallel arrays.
struct Link::Parameters {
  explicit Parameters(Arguments arguments) : count(static_cast<int>(arguments.size())) {
    for (int i = 0; i < count; ++i) {
      if (const auto* number = std::get_if<std::int64_t>(&arguments[i])) {
        const std::uint64_t big_endian = htobe64(*number);
        set(i, kBigint, {reinterpret_cast<const char*>(&big_endian), sizeof big_endian});
      } else if (const auto* text = std::get_if<std::string_view>(&arguments[i])) {
        set(i, kText, escape(*text));
      } else if (const auto* blob = std::get_if<Blob>(&arguments[i])) {
        set(i, kBytea, std::string(blob->bytes));
      }
    }
  }

  void set(int i, Oid type, std::string value) {
    bytes[i] = std::move(value);
    types[i] = type;
    values[i] = bytes[i].data();
    lengths[i] = static_cast<int>(bytes[i].size());
  }

  int count;
  std::vector<std::string> bytes = std::vector<std::string>(count);
  std::vector<Oid> types = std::vector<Oid>(count, kBigint);
  std::vector<const char*> values = std::vector<const char*>(count);
  std::vector<int> lengths = std::vector<int>(count);
  std::vector<int> formats = std::vector<int>(count, 1);
};

Link::Link(std::string url, Access access) : url_(std::move(url)), access_(access) {
  // libpq's own complaints would quote the password.
  if (!is_unambiguous(url_) ||
      !Owned<PQconninfoOption>(pq().PQconninfoParse(url_.c_str(), nullptr))) {
    crashfold::fail(
        "the database's URL isn't one that libpq accepts, such as postgresql://USER@HOST:PORT/NAME"
        "\n  Check its parameters' names, and write @ / ? & % in a value as %40 %2F %3F %26 %25.");
  }
}

std::vector<const char*> Link::option_values() const {
  const char* session = access_ == Access::write ? "read-write" : "any";
  return {"crashfold", "10", "10", "5", "30000", session, url_.c_str()};
}

void Link::open() {
  // So that a queue of requests doesn't wait for a silent server one after the other.
  const Clock::time_point start = Clock::now();
  if (start < next_attempt_) throw Unavailable(last_failure_);
  statements_.clear();
  connection_.reset(pq().PQconnectdbParams(kOptions.data(), option_values().data(), 1));
  if (pq().PQstatus(connection_.get()) != CONNECTION_OK) {
    next_attempt_ = Clock::now() + (Clock::now() - start) / 10;
    fail_with(nullptr);
  }
  const std::string_view encoding = pq().PQparameterStatus(connection(), "server_encoding");
  if (encoding != "UTF8" && encoding != "SQL_ASCII") {
    fail(
        fmt::format("its encoding, {}, can't hold every text.\n"
                    "  Make a database with: createdb --template template0 --encoding UTF8 NAME",
                    encoding));
  }
  pq().PQsetNoticeProcessor(connection(), [](void*, const char*) {}, nullptr);
  pq().PQsetnonblocking(connection(), 1);
  script(kSession);
}

PGconn* Link::connection() {
  if (!is_open()) throw Unavailable(last_failure_);
  return connection_.get();
}

void Link::script(const std::string& sql) {
  require(pq().PQsendQuery(connection(), sql.c_str()));
  while (receive()) continue;
}

const char* Link::prepare(const char* sql, const Parameters& given) {
  auto found = statements_.find(sql);
  if (found == statements_.end()) {
    const std::string name = fmt::format("s{}", statements_.size());
    require(pq().PQsendPrepare(connection(), name.c_str(), statement(sql).c_str(), given.count,
                               given.types.data()));
    while (receive()) continue;
    found = statements_.emplace(sql, name).first;
  }
  return found->second.c_str();
}

void Link::send_prepared(const char* name, const Parameters& given) {
  require(pq().PQsendQueryPrepared(connection(), name, given.count, given.values.data(),
                                   given.lengths.data(), given.formats.data(), 0));
}

void Link::send(const char* sql, Arguments arguments) {
  const Parameters given(arguments);
  send_prepared(prepare(sql, given), given);
  require(pq().PQsetSingleRowMode(connection()));
}

void Link::send_pipeline(const char* sql, size_t first, size_t end,
                         const Engine::ArgumentsOf& arguments) {
  for (size_t i = first; i < end; ++i) {
    const Parameters given(arguments(i));
    const char* name = prepare(sql, given);
    if (i == first) require(pq().PQenterPipelineMode(connection()));
    send_prepared(name, given);
  }
  require(pq().PQpipelineSync(connection()));
}

void Link::end_pipeline() {
  receive();
  require(pq().PQexitPipelineMode(connection()));
}

std::optional<Part> Link::receive() {
  await_result();
  const Owned<PGresult> result(pq().PQgetResult(connection()));
  if (!result) return std::nullopt;
  if (pq().PQresultStatus(result.get()) == PGRES_FATAL_ERROR) fail_with(result.get());
  return part_of(result.get());
}

void Link::await_result() {
  while (pq().PQisBusy(connection()) != 0) {
    const int unsent = pq().PQflush(connection());
    if (unsent < 0) fail_with(nullptr);
    if (pq().PQisBusy(connection()) == 0) return;  // Flushing reads, too.
    pollfd socket{pq().PQsocket(connection()), POLLIN};
    if (unsent > 0) socket.events |= POLLOUT;
    if (poll(&socket, 1, kSilenceMs) == 0 &&
        pq().PQpingParams(kOptions.data(), option_values().data(), 1) == PQPING_NO_RESPONSE &&
        poll(&socket, 1, 0) == 0) {
      fail(fmt::format("the server has stopped answering{}", kTryAgain));
    }
    require(pq().PQconsumeInput(connection()));
  }
}

void Link::require(int success) {
  if (success == 0) fail_with(nullptr);
}

void Link::fail(std::string_view cause) {
  last_failure_ = fmt::format("{}: {}", without_password(url_), cause);
  close();
  throw Unavailable(last_failure_);
}

void Link::fail_with(const PGresult* answer) {
  const auto field = [&](int name) -> std::string_view {
    const char* text = pq().PQresultErrorField(answer, name);
    return text == nullptr ? "" : text;
  };
  if (field(PG_DIAG_SEVERITY_NONLOCALIZED) == "ERROR") {
    fail(fmt::format("{}{}", field(PG_DIAG_MESSAGE_PRIMARY), way_out(field(PG_DIAG_SQLSTATE))));
  }
  const std::string_view cause = pq().PQerrorMessage(connection_.get());
  last_failure_ =
      fmt::format("{}: {}{}", without_password(url_), cause.substr(0, cause.find('\n')), kTryAgain);
  close();
  throw Lost(last_failure_);
}

}  // namespace crashfold::store::postgres
