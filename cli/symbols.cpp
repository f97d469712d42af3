#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "cli/command.h"
#include "cli/console.h"
#include "ingest/delivery.h"
#include "proto/error.h"
#include "proto/json.h"
#include "report/facts.h"
#include "report/moves.h"
#include "report/table.h"
#include "service/hubs.h"
#include "service/late_symbols.h"
#include "store/engine/url.h"
#include "symbolizer/adding.h"
#include "symbolizer/stored.h"

namespace crashfold::cli {
namespace {

constexpr size_t kMinPrefix = 4;
constexpr size_t kMaxShown = 20;

using report::size_text;

struct Options {
  std::string action;
  std::vector<std::string> operands;
  bool verify = false;
  std::uint32_t limit = 20;
  bool json = false;
  Settings settings;

  void declare(Flags& flags) {
    flags.positional("ACTION", action, "add, list, remove or missing");
    flags.positional("WHAT", operands, "Files and folders to add; names and build ids to remove");
    flags.flag("--verify", verify, "With list: read each index whole, to find damage");
    flags.option("-n,--limit", "N", limit, "With missing: list at most this many; 0 lists all");
    flags.flag("--json", json,
               "Print one JSON object for each build, and for each move of crashes");
    flags.settings(settings, {Topic::store, Topic::symbols});
  }
};

/// The store that the command changes.
SymbolStore own_store(const Settings& settings) {
  if (settings.system) return SymbolStore(settings.symbols.system_store);
  if (settings.symbols.store.empty()) fail("HOME is not set, so name a folder with --symbol-dir");
  return SymbolStore(settings.symbols.store);
}

/// Every user's symbolizer, and the system's daemon, must be able to read it.
void open_to_all(const Path& folder) {
  umask(022);
  std::error_code error;
  create_directories(folder, error);
  if (error || access(folder.c_str(), W_OK) != 0) {
    fail("{}: only root may change it. Use sudo, or leave out --system", folder.native());
  }
}

std::string builds_text(size_t count) {
  return report::counted(static_cast<std::int64_t>(count), "build", "builds");
}

/// `notes` has a word for each build.
std::string builds_table(const std::vector<StoredBuild>& builds, std::string_view title,
                         const std::vector<std::string>& notes) {
  constexpr std::array kHolds{"exported names", "function names", "lines"};
  std::vector<report::Row> rows;
  for (const StoredBuild& build : builds) {
    report::Cell holds{kHolds.at(static_cast<size_t>(build.detail))};
    if (!build.has_checks) holds.text += ", no binary";
    if (!build.damage.empty()) holds = {build.damage, report::Tone::alert};
    rows.push_back({{report::short_id(build.build_id)},
                    {size_text(build.bytes)},
                    {notes.at(rows.size()), report::Tone::dim},
                    holds,
                    {fmt::to_string(fmt::join(build.names, " "))}});
  }
  return report::table({{"BUILD"},
                        {.title = "SIZE", .align_right = true},
                        {title},
                        {"HOLDS", report::Cut::end},
                        {"NAMES", report::Cut::end}},
                       rows, output_style());
}

void report_added(const std::vector<AddedBuild>& added, const SymbolStore& store) {
  const auto count = [&](Change change) {
    return static_cast<size_t>(std::ranges::count(added, change, &AddedBuild::change));
  };
  std::string text = "Added " + builds_text(count(Change::added));
  if (const size_t n = count(Change::upgraded)) text += fmt::format(", upgraded {}", n);
  if (const size_t n = count(Change::unchanged)) text += fmt::format(", had {} already", n);
  std::vector<StoredBuild> shown;
  std::vector<std::string> changes;
  for (const AddedBuild& build : std::span(added).first(std::min(added.size(), kMaxShown))) {
    shown.push_back(build);
    changes.emplace_back(names_of(build.change).at(static_cast<size_t>(build.change)));
  }
  text += fmt::format(" in {}\n\n{}", report::one_line(store.folder().native()),
                      builds_table(shown, "CHANGE", changes));
  if (added.size() > shown.size()) {
    text += fmt::format("  and {} more: crashfold symbols list\n", added.size() - shown.size());
  }
  const auto bare = std::ranges::count_if(added, [](auto& b) { return b.detail != Detail::lines; });
  if (bare > 0) {
    text += fmt::format("\nNo debug info for {}. Add the debug files too, or build with -g.\n",
                        builds_text(bare));
  }
  print(text);
}

bool has_stored_crashes(const Settings& settings) {
  if (!settings.use_daemon) return store::is_postgres_url(settings.db) || exists(Path(settings.db));
  if (settings.use_hub) return true;
  if (settings.system && !exists(Path(settings.socket))) return false;
  const std::optional<Forwarding> node = forwarding_at(settings.socket);
  if (node) {
    warn(fmt::format("for the crashes that this node has forwarded, run it again with: --server {}",
                     node->hubs.at(0).url));
  }
  return !node;
}

/// Also for builds that were stored already, so that a run that was interrupted can be repeated.
void improve_stored_crashes(const Options& options, const std::vector<AddedBuild>& added) {
  const Settings& settings = options.settings;
  if (added.empty() || !has_stored_crashes(settings)) return;
  std::vector<std::string> build_ids;
  std::vector<std::string> names;
  for (const AddedBuild& build : added) {
    build_ids.push_back(build.build_id);
    names.insert(names.end(), build.names.begin(), build.names.end());
  }
  show_status("Symbolizing the stored crashes again");
  Client client(settings, store::Access::write, warn);
  const Moves moves = apply_late_symbols(client, settings.symbols, build_ids, names);
  if (!options.json) return print(report::late_symbols_text(moves, output_style()));
  for (const Move& move : moves.moves) print(to_json(move) + '\n');
}

int add(const Options& options) {
  if (options.operands.empty()) fail("name what to add: crashfold symbols add FILE|DIR...");
  const SymbolStore store = own_store(options.settings);
  if (options.settings.system) open_to_all(store.folder());
  int status = kDone;
  const auto complain = [&](const std::string& message) {
    warn(message);
    status = kFailed;
  };
  show_status("Looking for binaries and debug files");
  const std::vector<FoundBuild> found = find_builds(options.operands, complain);
  std::vector<AddedBuild> added;
  for (size_t at = 0; at < found.size(); ++at) {
    const std::string file = found[at].files.front();
    show_status(fmt::format("Indexing {} of {}: {}", at + 1, found.size(), report::one_line(file)));
    try {
      added.push_back(add_build(store, options.settings.symbols, found[at]));
    } catch (const Error& error) {
      complain(fmt::format("can't add {}: {}", file, error.what()));
      continue;
    }
    if (const std::string& damage = added.back().damage; !damage.empty()) {
      warn(fmt::format("{}: unreadable debug info ({}), so lines may be missing", file, damage));
    }
    if (options.json) print(to_json(added.back()) + '\n');
  }
  clear_status();
  if (!options.json && !added.empty()) report_added(added, store);
  improve_stored_crashes(options, added);
  return status;
}

int missing(const Options& options) {
  if (!options.operands.empty()) fail("symbols missing takes no \"{}\"", options.operands.front());
  const MissingModules found =
      open_for_queries(options.settings, warn).ask(ListMissing{.limit = options.limit});
  if (!options.json) print(report::missing_text(found, output_style()));
  for (const MissingModule& module : found.modules) {
    if (options.json) print(to_json(module) + '\n');
  }
  return kDone;
}

int list(const Options& options) {
  if (!options.operands.empty()) fail("symbols list takes no \"{}\"", options.operands.front());
  const SymbolPaths& paths = options.settings.symbols;
  std::vector<StoredBuild> builds;
  std::vector<std::string> places;
  const auto include = [&](const SymbolStore& store, const char* place) {
    std::ranges::move(store.list(options.verify), back_inserter(builds));
    places.resize(builds.size(), place);
  };
  if (!options.settings.system && !paths.store.empty()) include(SymbolStore(paths.store), "yours");
  include(SymbolStore(paths.system_store), "system");
  if (const auto cache = cache_of(paths); cache && !options.settings.system)
    include(*cache, "cache");

  std::uint64_t bytes = 0;
  for (const StoredBuild& build : builds) {
    bytes += build.bytes;
    if (options.json) print(to_json(build) + '\n');
  }
  if (options.json) return kDone;
  print(builds.empty() ? "No symbols are stored.\n\nNext: crashfold symbols add FILE|DIR...\n"
                       : fmt::format("{} in {}\n\n{}", builds_text(builds.size()), size_text(bytes),
                                     builds_table(builds, "STORE", places)));
  return kDone;
}

int remove(const Options& options) {
  if (options.operands.empty()) fail("name what to remove: crashfold symbols remove NAME|BUILD...");
  std::vector stores{own_store(options.settings)};
  if (options.settings.system) {
    open_to_all(stores.front().folder());
  } else if (const auto cache = cache_of(options.settings.symbols)) {
    stores.push_back(*cache);
  }
  int status = kDone;
  for (const std::string& word : options.operands) {
    std::vector<std::pair<const SymbolStore*, StoredBuild>> meant;
    std::set<std::string> by_prefix;
    for (const SymbolStore& store : stores) {
      for (const StoredBuild& build : store.list()) {
        const bool is_prefix = word.size() >= kMinPrefix && build.build_id.starts_with(word);
        if (is_prefix) by_prefix.insert(build.build_id);
        if (is_prefix || std::ranges::count(build.names, word) > 0)
          meant.emplace_back(&store, build);
      }
    }
    if (meant.empty() || by_prefix.size() > 1) {
      warn(fmt::format("\"{}\" names {} in {}. See: crashfold symbols list", word,
                       meant.empty() ? "no build" : "several builds", stores[0].folder().native()));
      status = kFailed;
      continue;
    }
    for (const auto& [store, build] : meant) {
      store->remove(build.build_id);
      if (options.json) print(to_json(build) + '\n');
    }
    if (options.json) continue;
    print(fmt::format("Removed {}: {}\n", report::one_line(word), builds_text(meant.size())));
  }
  return status;
}

constexpr std::pair<std::string_view, int (*)(const Options&)> kActions[] = {
    {"add", add},
    {"list", list},
    {"missing", missing},
    {"remove", remove},
};

int run(Flags& flags) {
  const auto options = flags.parse<Options>();
  for (const auto& [name, action] : kActions) {
    if (name == options.action) return action(options);
  }
  fail("\"{}\" is not an action. See: crashfold symbols --help", options.action);
}

}  // namespace

const Command kSymbols{"symbols", "Keep a build's symbols, so that its crashes outlive it", R"(
  crashfold symbols add build/                 # binaries and debug files, at any depth
  sudo crashfold symbols add --system /opt/app # for every user, and the system's daemon
  crashfold symbols missing                    # whose symbols would explain most crashes?
  crashfold symbols list
  crashfold symbols remove libmesh.so          # or one build, by its id
)",
                       run};

}  // namespace crashfold::cli
