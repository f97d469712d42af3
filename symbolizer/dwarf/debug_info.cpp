#include "symbolizer/dwarf/debug_info.h"

#include <set>

#include "symbolizer/dwarf/ranges.h"
#include "symbolizer/parallel.h"

namespace crashfold::dwarf {

DebugInfo::DebugInfo(Sections sections, const Sections* supplement, FindSplit find_split)
    : sections_(std::move(sections)),
      supplement_sections_(supplement != nullptr ? *supplement : Sections{}),
      supplement_(supplement_sections_, damage_),
      units_(sections_, damage_, supplement != nullptr ? &supplement_ : nullptr),
      find_split_(std::move(find_split)),
      lazy_(units_.all().size()) {
  sections_.supplement_str = supplement_sections_.str;
  index_units();
}

void DebugInfo::index_units() {
  struct Edge {
    Address address;
    std::uint32_t unit;
    bool opens;
  };
  std::vector<Edge> edges;
  RangeReader reader(sections_);
  for (std::uint32_t number = 0; number < units_.all().size(); ++number) {
    attempt([&, &unit = units_.all()[number]] {
      for (const Range& range : reader.read(unit, unit.root)) {
        edges.push_back({range.begin, number, true});
        edges.push_back({range.end, number, false});
      }
    });
  }
  std::ranges::sort(edges, {}, &Edge::address);

  // Every unit that compiled an inline function claims the one copy that the linker kept. That is
  // the copy of the unit whose code runs on into it, or else of the first unit.
  std::multiset<std::uint32_t> open;
  Address from = 0;
  for (const Edge& edge : edges) {
    if (from < edge.address && !open.empty()) {
      if (!spans_.empty() && spans_.back().range.end == from && open.contains(spans_.back().unit)) {
        spans_.back().range.end = edge.address;
      } else {
        spans_.push_back({{from, edge.address}, *open.begin()});
      }
    }
    edge.opens ? open.insert(edge.unit) : open.erase(open.find(edge.unit));
    from = edge.address;
  }
}

InlineChain DebugInfo::lookup(Address address) const {
  const auto after = std::ranges::upper_bound(spans_, address, {},
                                              [](const Span& span) { return span.range.begin; });
  if (after == spans_.begin() || !after[-1].range.covers(address)) return {};
  const std::uint32_t number = after[-1].unit;
  Lazy& lazy = lazy_[number];
  std::call_once(lazy.has_table, [&] {
    attempt([&] {
      const Unit& unit = units_.all()[number];
      const Unit* split = split_part_of(unit, lazy);
      lazy.table = std::make_unique<UnitTable>(build_table(
          unit, split != nullptr ? *split : unit, std::bind_front(&DebugInfo::nesting_of, this)));
    });
  });
  return lazy.table ? lazy.table->lookup(address) : InlineChain{};
}

std::vector<Address> DebugInfo::edges() const {
  std::map<std::uint32_t, Address> samples;  // An address in each unit.
  for (const Span& span : spans_) samples.emplace(span.unit, span.range.begin);
  const std::vector<std::pair<std::uint32_t, Address>> units(samples.begin(), samples.end());
  in_parallel(units.size(), [&](size_t at) { std::ignore = lookup(units[at].second); });

  std::vector<Address> edges;
  for (const auto& [range, unit] : spans_) {
    if (!lazy_[unit].table) continue;
    const auto& rows = lazy_[unit].table->rows;
    edges.push_back(range.begin);
    for (auto row = std::ranges::upper_bound(rows, range.begin, {}, &UnitTable::Row::address);
         row != rows.end() && row->address < range.end; ++row) {
      edges.push_back(row->address);
    }
    edges.push_back(range.end);
  }
  return edges;
}

const Unit* DebugInfo::split_part_of(const Unit& unit, Lazy& lazy) const {
  if (!find_split_ || !unit.root[Attribute::dwo_name]) return nullptr;
  attempt([&] {
    lazy.split = std::make_unique<SplitUnit>(find_split_(unit.root[Attribute::dwo_id].raw), unit);
  });
  return lazy.split ? &lazy.split->unit() : nullptr;
}

const Nesting& DebugInfo::nesting_of(const Unit& unit) const {
  std::unique_lock lock(nestings_mutex_);
  LazyNesting& lazy = nestings_[&unit];
  lock.unlock();
  std::call_once(lazy.is_read,
                 [&] { attempt([&] { lazy.nesting = read_outline(unit).nesting; }); });
  return lazy.nesting;
}

void DebugInfo::attempt(const std::function<void()>& read) const {
  try {
    read();
  } catch (const std::exception& error) {
    const std::lock_guard lock(damage_mutex_);
    damage_ = error.what();
  }
}

std::string DebugInfo::damage() const {
  const std::lock_guard lock(damage_mutex_);
  return damage_;
}

}  // namespace crashfold::dwarf
