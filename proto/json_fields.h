#pragma once

// The definitions behind proto/json.h. Slow to compile: include it only to use `CRASHFOLD_JSON`.

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "proto/error.h"
#include "proto/group.h"
#include "proto/json.h"
#include "proto/text.h"

#define CRASHFOLD_JSON(Value)                        \
  template std::string to_json<Value>(const Value&); \
  template Value from_json<Value>(std::string_view)

/// A large value that many others hold is compiled once, where `linkage` is empty.
// NOLINTBEGIN(bugprone-macro-parentheses): a keyword and a type can't have them.
#define CRASHFOLD_JSON_PART(linkage, Value)                             \
  linkage template void json_fields::write(std::string&, const Value&); \
  linkage template void json_fields::read(const json_fields::Parsed&, Value&)
// NOLINTEND(bugprone-macro-parentheses)

namespace crashfold {
namespace json_fields {

using Parsed = nlohmann::json;

constexpr int kMaxDepth = 32;

template <typename T, template <typename...> class Template>
constexpr bool is_a = false;
template <template <typename...> class Template, typename... Args>
constexpr bool is_a<Template<Args...>, Template> = true;

std::string print(const Parsed& json);

// Writing builds no tree, which would cost more than all the rest of storing a stack.
void write_string(std::string& json, std::string_view text);
template <typename T>
void write(std::string& json, const T& value);
template <typename T>
void read(const Parsed& json, T& value);

/// Writes an object's members. Each name may come once.
struct Writer {
  std::string& json;
  bool is_first = true;

  template <typename T>
  void always(std::string_view name, const T& value) {
    if (!std::exchange(is_first, false)) json += ',';
    ((json += '"') += name) += "\":";
    write(json, value);
  }

  template <typename T>
  void operator()(std::string_view name, const T& value) {
    if constexpr (is_a<T, std::optional>) {
      if (value) always(name, value);
    } else if constexpr (requires { value.empty(); }) {
      if (!value.empty()) always(name, value);
    } else if constexpr (std::is_scalar_v<T> || std::is_same_v<T, Time>) {
      if (value != T{}) always(name, value);
    } else {
      const size_t start = json.size();
      const bool was_first = is_first;
      always(name, value);
      if (!json.ends_with(":{}")) return;
      json.resize(start);
      is_first = was_first;
    }
  }
};

struct Reader {
  const Parsed& object;

  template <typename T>
  void always(const char* name, T& value) {
    const auto found = object.find(name);
    if (found == object.end() || found->is_null()) return;
    try {
      read(*found, value);
    } catch (const Parsed::exception&) {
      fail("field \"{}\" can't be of type {}", name, found->type_name());
    }
  }

  template <typename T>
  void operator()(const char* name, T& value) {
    always(name, value);
  }
};

template <typename T>
void write(std::string& json, const T& value) {
  if constexpr (std::is_same_v<T, std::optional<Address>>) {
    fmt::format_to(back_inserter(json), "\"{:#x}\"", value.value_or(0));
  } else if constexpr (is_a<T, std::optional>) {
    value ? write(json, *value) : void(json += "null");
  } else if constexpr (std::is_same_v<T, Time>) {
    write_string(json, format_time(value));
  } else if constexpr (std::is_same_v<T, Key>) {
    write_string(json, value.hex());
  } else if constexpr (std::is_enum_v<T>) {
    write_string(json, name_of(value));
  } else if constexpr (std::is_same_v<T, std::string>) {
    write_string(json, value);
  } else if constexpr (std::is_integral_v<T>) {
    json += fmt::to_string(value);
  } else if constexpr (is_a<T, std::vector>) {
    json += '[';
    for (const auto& item : value) {
      if (&item != value.data()) json += ',';
      write(json, item);
    }
    json += ']';
  } else if constexpr (requires(Writer writer) { T::fields(value, writer); }) {
    Writer writer{json += '{'};
    T::fields(value, writer);
    json += '}';
  } else {
    json += print(value);
  }
}

template <typename T>
T spelt(const std::optional<T>& parsed, const Parsed& json, std::string_view what) {
  if (!parsed) fail("{} is not {}", json.dump(), what);
  return *parsed;
}

template <typename T>
void read(const Parsed& json, T& value) {
  if constexpr (std::is_same_v<T, std::optional<Address>>) {
    value = spelt(parse_hex(json.get<std::string>()), json, "an address");
  } else if constexpr (is_a<T, std::optional>) {
    read(json, value.emplace());
  } else if constexpr (std::is_same_v<T, Time>) {
    value = spelt(parse_time(json.get<std::string>()), json, "a time");
  } else if constexpr (std::is_same_v<T, Key>) {
    value = spelt(Key::from_hex(json.get<std::string>()), json, "a key");
  } else if constexpr (std::is_enum_v<T>) {
    const auto& names = names_of(value);
    const auto found = std::ranges::find(names, json.get<std::string>());
    if (found == names.end()) throw FromNewerRelease(json.dump() + " is not a known value");
    value = static_cast<T>(found - names.begin());
  } else if constexpr (is_a<T, std::vector>) {
    value.clear();
    for (const Parsed& item : json.get_ref<const Parsed::array_t&>())
      read(item, value.emplace_back());
  } else if constexpr (requires(Reader reader) { T::fields(value, reader); }) {
    if (!json.is_object()) fail("expected a JSON object, not {}", json.type_name());
    Reader reader{json};
    T::fields(value, reader);
    if constexpr (requires { value.upgrade(); }) value.upgrade();
  } else {
    json.get_to(value);
  }
}

/// What a text would cost to parse, found without parsing it.
struct Shape {
  int depth = 0;
  size_t objects = 0;
  size_t values = 0;
};
Shape shape_of(std::string_view text);

Parsed parse(std::string_view text);

}  // namespace json_fields

CRASHFOLD_JSON_PART(extern, Crash);
CRASHFOLD_JSON_PART(extern, Group);
CRASHFOLD_JSON_PART(extern, GroupDetail);
CRASHFOLD_JSON_PART(extern, Place);
CRASHFOLD_JSON_PART(extern, Signature);

template <typename Value>
std::string to_json(const Value& value) {
  std::string json;
  json_fields::write(json, value);
  return json;
}

template <typename Value>
Value from_json(std::string_view text) {
  Value value{};
  json_fields::read(json_fields::parse(text), value);
  return value;
}

}  // namespace crashfold
