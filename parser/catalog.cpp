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

void use_printers(std::string_view toml, std::string_view origin) {
  users_catalog() = toml.empty() ? nullptr : std::make_unique<const Catalog>(toml, origin);
}

std::vector<std::string_view> built_in_descriptions() {
  return {embedded::printers(), embedded::deaths()};
}

void mark_aftermath(Crash& crash) {
  thread_local std::string words;
  if (crash.aftermath == Aftermath::none) {
    ((((((words = crash.signal) += ' ') += crash.fault) += ' ') += crash.exception) += ": ") +=
        crash.message;
    const auto& errors = catalog().secondary_errors();
    const auto known = std::ranges::find_if(
        errors, [](const SecondaryError& error) { return error.words.occurs_in(words); });
    if (known != errors.end()) crash.aftermath = known->aftermath;
  }
  crash.secondary = crash.aftermath != Aftermath::none && crash.aftermath != Aftermath::waited;
}

}  // namespace crashfold
