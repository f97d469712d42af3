#include "remote/trackers/document.h"

#include "proto/json_fields.h"

namespace crashfold::trackers {

using Json = nlohmann::ordered_json;

Document::Document() : value_(std::make_shared<Json>()) {}

std::optional<Document> Document::parse(std::string_view text) {
  try {
    return Document(std::make_shared<Json>(json_fields::parse(text)));
  } catch (const Error&) {
    return std::nullopt;
  }
}

Document Document::operator[](const std::string& key) const {
  const auto found = value_->find(key);
  return found == value_->end() ? Document() : Document({value_, &*found});
}

std::vector<Document> Document::items() const {
  std::vector<Document> items;
  if (!value_->is_array()) return items;
  for (Json& item : *value_) items.push_back(Document({value_, &item}));
  return items;
}

std::vector<std::string> Document::keys() const {
  std::vector<std::string> keys;
  if (!value_->is_object()) return keys;
  for (const auto& member : value_->items()) keys.push_back(member.key());
  return keys;
}

std::string Document::text() const {
  if (value_->is_string()) return value_->get<std::string>();
  return value_->is_number() ? json() : "";
}

bool Document::flag() const { return *value_ == true || text() == "1"; }

bool Document::is_null() const { return value_->is_null(); }

template <typename Value>
Document& Document::set(const std::string& key, const Value& value) {
  Json& member = (*value_)[key];
  if constexpr (std::is_same_v<Value, Document>) {
    member = *value.value_;
  } else if constexpr (std::is_same_v<Value, std::vector<Document>>) {
    member = Json::array();
    for (const Document& item : value) member.push_back(*item.value_);
  } else {
    member = value;
  }
  return *this;
}

template Document& Document::set(const std::string&, const std::string&);
template Document& Document::set(const std::string&, const bool&);
template Document& Document::set(const std::string&, const std::int64_t&);
template Document& Document::set(const std::string&, const Document&);
template Document& Document::set(const std::string&, const std::vector<std::string>&);
template Document& Document::set(const std::string&, const std::vector<std::int64_t>&);
template Document& Document::set(const std::string&, const std::vector<Document>&);

std::string Document::json() const {
  return value_->dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace crashfold::trackers
