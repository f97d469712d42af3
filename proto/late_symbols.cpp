#include "proto/late_symbols.h"

#include <map>

#include "proto/json_fields.h"

namespace crashfold {

void Moves::add(const Moves& more) {
  crashes += more.crashes;
  std::map<std::pair<std::string, std::string>, Move> by_pair;
  for (const std::vector<Move>* list : {&std::as_const(moves), &more.moves}) {
    for (const Move& move : *list) {
      const auto [known, is_new] = by_pair.try_emplace({move.from, move.to}, move);
      if (!is_new) known->second.count += move.count;
    }
  }
  moves.clear();
  for (auto& [pair, move] : by_pair) moves.push_back(std::move(move));
  std::ranges::sort(moves, {},
                    [](const Move& move) { return std::tuple(-move.count, move.from, move.to); });
}

CRASHFOLD_JSON(ListMissing);
CRASHFOLD_JSON(MissingModule);
CRASHFOLD_JSON(MissingModules);
CRASHFOLD_JSON(FindStacks);
CRASHFOLD_JSON(StoredStacks);
CRASHFOLD_JSON(ImproveStacks);
CRASHFOLD_JSON(Move);
CRASHFOLD_JSON(Moves);

}  // namespace crashfold
