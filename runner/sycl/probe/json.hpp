// Writes values and their types as JSON.
#pragma once
#include <cstdint>
#include <cstdio>
#include <cxxabi.h>
#include <string>
#include <sycl/sycl.hpp>
#include <type_traits>
#include <typeinfo>
#include <utility>
#include <vector>

using Json = std::string;

template <class Enum> using Members = std::vector<std::pair<std::string, Enum>>;

// The enumerators that have names. catalogue.inc specializes it.
template <class Enum> Members<Enum> members() { return {}; }

template <class Enum, class Read> void addMember(Members<Enum> &all, const char *name, Read read) {
  if constexpr (std::is_invocable_v<Read, Enum>) all.emplace_back(name, read(Enum{}));
}

// An enumerator that the implementation lacks is left out.
#define MEMBER(NAME) \
  addMember(all, #NAME, [](auto one) -> decltype(decltype(one)::NAME) { return decltype(one)::NAME; });

// The names of objects, which objects.hpp gives.
std::string symbolOf(const sycl::platform &);
std::string symbolOf(const sycl::device &);
std::string symbolOf(const sycl::context &);
inline std::string symbolOf(const sycl::kernel_id &id) { return id.get_name(); }

template <class T, class = void> constexpr bool hasSymbol = false;
template <class T>
constexpr bool hasSymbol<T, std::void_t<decltype(symbolOf(std::declval<T>()))>> = std::is_class_v<T>;

inline Json quote(const std::string &text) {
  Json json = "\"";
  for (unsigned char byte : text) {
    char escape[7];
    std::snprintf(escape, sizeof escape, byte < ' ' || byte == '"' || byte == '\\' ? "\\u%04x" : "%c", byte);
    json += escape;
  }
  return json + '"';
}

inline Json list(const std::vector<Json> &items) {
  Json json;
  for (const Json &item : items) json += (json.empty() ? "" : ",") + item;
  return '[' + json + ']';
}

inline Json object(const std::vector<std::pair<std::string, Json>> &fields) {
  Json json;
  for (const auto &[name, value] : fields) json += (json.empty() ? "" : ",") + quote(name) + ':' + value;
  return '{' + json + '}';
}

template <class Enum> std::string nameOf(Enum value) {
  for (const auto &[name, member] : members<Enum>())
    if (member == value) return name;
  char hexadecimal[19];
  auto bits = static_cast<std::make_unsigned_t<std::underlying_type_t<Enum>>>(value);
  std::snprintf(hexadecimal, sizeof hexadecimal, "0x%llX", static_cast<unsigned long long>(bits));
  return hexadecimal;
}

// A type that no descriptor should have gives null.
template <class T> Json toJson(const T &value) {
  if constexpr (std::is_same_v<T, bool>) return value ? "true" : "false";
  else if constexpr (std::is_enum_v<T>) return quote(nameOf(value));
  else if constexpr (std::is_integral_v<T>)
    return value > 0 && std::uint64_t(value) >> 53 ? quote(std::to_string(value)) : std::to_string(value);
  else if constexpr (std::is_convertible_v<T, std::string>) return quote(value);
  else if constexpr (hasSymbol<T>) return quote(symbolOf(value));
  else return "null";
}

template <int Size, class T> Json elementsOf(const T &value) {
  std::vector<Json> items;
  for (int index = 0; index < Size; index++) items.push_back(toJson<std::size_t>(value[index]));
  return list(items);
}

template <int Size> Json toJson(const sycl::range<Size> &value) { return elementsOf<Size>(value); }
template <int Size> Json toJson(const sycl::id<Size> &value) { return elementsOf<Size>(value); }

template <class T> Json toJson(const std::vector<T> &values) {
  std::vector<Json> items;
  for (const T &value : values) items.push_back(toJson(value));
  return list(items);
}

// The catalogue's spellings of a type. There may be several: std::size_t is often std::uint64_t.
std::vector<std::string> spellingsOf(const std::type_info &);

template <class T> Json typeNames() {
  std::vector<std::string> names = spellingsOf(typeid(T));
  if (names.empty()) names.push_back(abi::__cxa_demangle(typeid(T).name(), nullptr, nullptr, nullptr));
  for (std::string &name : names) name += std::is_reference_v<T> ? " &" : "";
  return toJson(names);
}
