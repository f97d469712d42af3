#include "parser/catalog.h"

#include <iterator>

#include "proto/error.h"

namespace crashfold {

namespace embedded {
std::string_view printers();
std::string_view deaths();
std::string_view wording();
}  // namespace embedded

namespace {

std::unique_ptr<const Catalog>& users_catalog() {
  static std::unique_ptr<const Catalog> catalog;
  return catalog;
}

}  // namespace

Catalog::Catalog(std::string_view toml, std::string_view origin) {
  described_.read(toml, origin, true);
  for (const std::string_view text : built_in_descriptions())
    described_.read(text, "built-in", false);
  for (const Printer& printer : described_.printers) readers_.push_back(&printer.format);
  std::ranges::copy(coded_formats(), std::back_inserter(readers_));
  readers_.push_back(&guessed_format());
  for (const Death& death : deaths()) readers_.push_back(&death.format);
  if (readers_.size() > kMostReaders) {
    fail("{}: this has {} printers and deaths too many", origin, readers_.size() - kMostReaders);
  }
  markers_ = make_marker_table(readers_);
}

std::vector<const Wording*> Catalog::wordings() const {
  static const std::vector<Wording> built_in = [] {
    Descriptions read;
    read.read(embedded::wording(), "built-in", false);
    return std::move(read.wordings);
  }();
  std::vector<const Wording*> all;
  for (const auto* list : {&described_.wordings, &built_in}) {
    for (const Wording& wording : *list) all.push_back(&wording);
  }
  return all;
}

const Catalog& catalog() {
  if (const auto& own = users_catalog()) return *own;
  static const Catalog built_in("", "");
  return built_in;
}

static std::atomic<unsigned> edition = 0;  ///< Of the catalog.

void use_printers(std::string_view toml, std::string_view origin) {
  ++edition;
  users_catalog() = toml.empty() ? nullptr : std::make_unique<const Catalog>(toml, origin);
}

std::vector<std::string_view> built_in_descriptions() {
  return {embedded::printers(), embedded::deaths()};
}

void mark_aftermath(Crash& crash) {
  thread_local std::string words;
  // A storm says the same many thousand times, but for the address that it ends in.
  thread_local std::string last_words;
  thread_local Aftermath last_aftermath = Aftermath::none;
  thread_local unsigned last_edition = 0;
  if (crash.aftermath == Aftermath::none) {
    ((((((words = crash.signal) += ' ') += crash.fault) += ' ') += crash.exception) += ": ") +=
        crash.message;
    if (const size_t address = words.rfind(" 0x");
        address != std::string::npos &&
        std::ranges::all_of(std::string_view(words).substr(address + 3), is_hex))
      words.resize(address + 3);
    if (words != last_words || last_edition != edition) {
      const auto& errors = catalog().secondary_errors();
      const auto known = std::ranges::find_if(
          errors, [](const SecondaryError& error) { return error.words.occurs_in(words); });
      last_aftermath = known != errors.end() ? known->aftermath : Aftermath::none;
      last_words = words;
      last_edition = edition;
    }
    crash.aftermath = last_aftermath;
  }
  crash.secondary = crash.aftermath != Aftermath::none && crash.aftermath != Aftermath::waited;
}

}  // namespace crashfold
