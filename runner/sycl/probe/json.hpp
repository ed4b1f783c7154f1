// Writes values and their types as JSON. It knows a class by its members, since an implementation may lack any name.
#pragma once
#include "objects.hpp"

using Json = std::string;

template <class Enum> inline std::vector<std::pair<std::string, Enum>> members;

#define TRAIT(NAME, ...)                                       \
  template <class T, class = void> constexpr bool NAME = false; \
  template <class T> constexpr bool NAME<T, std::void_t<decltype(__VA_ARGS__)>> = true;

TRAIT(isKernelId, std::declval<T>().get_name())
TRAIT(isComparable, std::declval<T>() == std::declval<T>())
TRAIT(isMatrixCombination, &T::max_msize)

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

template <class... Values> std::string formatted(const char *format, Values... values) {
  char text[256];
  std::snprintf(text, sizeof text, format, values...);
  return text;
}

template <class Enum> std::string nameOf(Enum value) {
  for (const auto &[name, member] : members<Enum>)
    if (member == value) return name;
  auto bits = static_cast<std::make_unsigned_t<std::underlying_type_t<Enum>>>(value);
  return formatted("0x%llX", static_cast<unsigned long long>(bits));
}

inline std::string foreignCodeName(const std::error_code &code) {
  return code.category().name() + (" error " + std::to_string(code.value()));
}
inline std::string (*codeName)(const std::error_code &) = foreignCodeName;

// A type that no answer should have gives null.
template <class T> Json toJson(const T &value) {
  if constexpr (std::is_same_v<T, bool>) return value ? "true" : "false";
  else if constexpr (std::is_enum_v<T>) return quote(nameOf(value));
  else if constexpr (std::is_integral_v<T>)
    return value > 0 && std::uint64_t(value) >> 53 ? quote(std::to_string(value)) : std::to_string(value);
  else if constexpr (std::is_floating_point_v<T>) return std::isfinite(value) ? formatted("%.9g", double(value)) : "null";
  else if constexpr (std::is_same_v<T, const char *>) return value ? quote(value) : "null";
  else if constexpr (std::is_same_v<T, std::error_code>) return quote(codeName(value));
  else if constexpr (std::is_base_of_v<std::error_category, T>) return quote(value.name());
  else if constexpr (std::is_convertible_v<T, std::string>) return quote(value);
  else if constexpr (std::is_same_v<T, sycl::platform> || std::is_same_v<T, sycl::device>) return quote(symbolOf(value));
  else if constexpr (isKernelId<T>) return quote(value.get_name());
  else if constexpr (isMatrixCombination<T>)
    return quote(formatted("%zux%zux%zu/%zux%zux%zu/%d-%d-%d-%d", value.msize, value.nsize, value.ksize, value.max_msize,
                           value.max_nsize, value.max_ksize, int(value.atype), int(value.btype), int(value.ctype),
                           int(value.dtype)));
  else if constexpr (isComparable<T>) return quote(madeName(value, "another-object"));
  else return "null";
}

// A range or an id.
template <template <int> class T, int Size> Json toJson(const T<Size> &value) {
  std::vector<Json> items;
  for (int index = 0; index < Size; index++) items.push_back(toJson<std::size_t>(value[index]));
  return list(items);
}

template <std::size_t Size> Json toJson(const std::array<unsigned char, Size> &bytes) {
  std::string digits;
  for (unsigned char byte : bytes) digits += formatted("%02x", byte);
  return quote(digits);
}

template <class T> Json toJson(const std::vector<T> &values) {
  std::vector<Json> items;
  for (const T &value : values) items.push_back(toJson(value));
  return list(items);
}

// The catalogue's spellings of types. One type may have several: std::size_t is often std::uint64_t.
inline std::vector<std::pair<const std::type_info *, std::string>> spellings;

struct Type {
  const std::type_info *info;
  bool isReference;
};
template <class T> constexpr Type typeOf{&typeid(T), std::is_reference_v<T>};

inline Json typeNames(const Type &own) {
  const std::type_info &type = *own.info;
  std::vector<std::string> names;
  for (const auto &[known, spelling] : spellings)
    if (*known == type) names.push_back(spelling);
  if (names.empty()) names.push_back(abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr));
  for (std::string &name : names) name += own.isReference ? " &" : "";
  return toJson(names);
}
