// What the lines of parts.inc are written with. The runner writes that file, and leaves out a line that does not compile.
#pragma once
#include "json.hpp"

inline std::vector<void (*)()> parts;
struct Part {
  Part(void (*add)()) { parts.push_back(add); }
};

struct Types {
  Type returned, declared;
  bool isNoexcept;
};

inline std::map<std::string, Bound<Json>> questions;
inline std::map<std::string, Types> types;
inline std::vector<std::string> aspectNames;
// Of the request in progress.
inline std::vector<std::string> arguments;
// Empty for an exception that is not SYCL's.
inline std::string (*codeOf)(const std::exception &) = [](const std::exception &) { return std::string(); };

inline void addQuestion(const char *name, Json (*answer)()) {
  questions[name] = {[](Target own) { return reinterpret_cast<Json (*)()>(own)(); }, reinterpret_cast<Target>(answer)};
}
inline void addTypes(const char *name, Types own) {
  if (own.returned.info) types[name] = own;
}
inline void addSpelling(const char *spelling, const std::type_info &type) { spellings.emplace_back(&type, spelling); }

template <class Enum> void addMember(const char *name, Enum value) { members<Enum>.emplace_back(name, value); }

template <class Enum, class Read> auto addMember(const char *name, Read read, int) -> decltype(void(read(Enum{}))) {
  addMember(name, read(Enum{}));
}
template <class Enum, class Read> void addMember(const char *, Read, long) {}

// An enumerator that `Enum` lacks is left out.
#define MEMBER(NAME) \
  addMember<Enum>(#NAME, [](auto one) -> decltype(decltype(one)::NAME) { return decltype(one)::NAME; }, 0);

template <class T> constexpr bool isVector = false;
template <class T> constexpr bool isVector<std::vector<T>> = true;

// A word is a text, an enumerator, an object's name, or a list with | before each of its items.
template <class T> T fromWord(const std::string &word) {
  if constexpr (std::is_same_v<T, std::string>) return word;
  else if constexpr (std::is_enum_v<T>) {
    for (const auto &[name, member] : members<T>)
      if (name == word) return member;
    throw Absent{word};
  } else if constexpr (isVector<T>) {
    if (word[0] != '|') return use<T>(word);
    T items;
    std::istringstream rest(word.substr(1));
    for (std::string item; std::getline(rest, item, '|');) items.push_back(fromWord<typename T::value_type>(item));
    return items;
  } else return use<T>(word);
}

// Compiling the probe costs by the function, so all that can be is written once for each signature.
template <class Result, class... Parameters> struct Signature {
  // The arguments outlive the call, since it may return a reference into one.
  template <std::size_t... Places> static Result invoke(Target target, std::index_sequence<Places...>) {
    return reinterpret_cast<Result (*)(Parameters &...)>(target)(*new Parameters(fromWord<Parameters>(arguments.at(Places)))...);
  }
  static Json ask(Target target) { return toJson(invoke(target, std::index_sequence_for<Parameters...>())); }
  static std::any make(Target target) { return invoke(target, std::index_sequence_for<Parameters...>()); }
};

#define CALL(PARAMETERS, ...) \
  [] PARAMETERS noexcept(noexcept(__VA_ARGS__)) -> decltype(__VA_ARGS__) { return __VA_ARGS__; }

template <class Call> inline const Call *kept;
template <class Call, class... Parameters> decltype(auto) callKept(Parameters &...values) { return (*kept<Call>)(values...); }

// It leaves out a call that does not take such parameters.
template <bool MakesObject, class... Parameters, class Call> void addCall(const char *name, Call call) {
  if constexpr (std::is_invocable_v<Call, Parameters &...>) {
    using Own = Signature<std::invoke_result_t<Call, Parameters &...>, Parameters...>;
    kept<Call> = new Call(call);
    auto *typed = &callKept<Call, Parameters...>;
    questions[name] = {Own::ask, reinterpret_cast<Target>(typed)};
    if constexpr (MakesObject) makers[name] = {Own::make, reinterpret_cast<Target>(typed)};
  }
}

template <class Descriptor, class Call, class... Parameters> constexpr Types findTypes() {
  if constexpr (!std::is_invocable_v<Call, Parameters &...>) return {};
  else {
    Types own{typeOf<std::invoke_result_t<Call, Parameters &...>>, {}, std::is_nothrow_invocable_v<Call, Parameters &...>};
    if constexpr (!std::is_void_v<Descriptor>) own.declared = typeOf<typename Descriptor::return_type>;
    return own;
  }
}

// `Descriptor` is void for a function that takes none.
template <class Descriptor, class Call, class... Parameters> constexpr Types typesOf = findTypes<Descriptor, Call, Parameters...>();

inline Json typesInJson(const Types &own) {
  Json returned = typeNames(own.returned);
  if (own.declared.info) return object({{"declared", typeNames(own.declared)}, {"returned", returned}});
  return object({{"returned", returned}, {"isNoexcept", toJson(own.isNoexcept)}});
}

template <class Exception, class Errc> void addExceptions() {
  codeName = [](const std::error_code &code) {
    bool isSycls = code.category() == make_error_code(Errc::invalid).category();
    return isSycls ? "errc::" + nameOf(Errc(code.value())) : foreignCodeName(code);
  };
  codeOf = [](const std::exception &error) {
    const auto *own = dynamic_cast<const Exception *>(&error);
    return own ? codeName(own->code()) : "";
  };
}

// get_backend_info may refuse every descriptor that we know, so it is found by the ambiguity that its name causes.
struct Decoy {
  using return_type = int;
  int get_backend_info;
};
template <class T> struct WithDecoy : T, Decoy {};
TRAIT(findsOnlyDecoy, &WithDecoy<T>::get_backend_info)
TRAIT(takesDecoy, std::declval<T>().template get_backend_info<Decoy>())

// Null where it cannot tell.
template <class Owner> Json declaresBackendInfo() {
  if constexpr (std::is_final_v<Owner>) return takesDecoy<Owner> ? "true" : "null";
  else return toJson(!findsOnlyDecoy<Owner>);
}

// Where OpenCL lists a handle. Names would not tell two alike apart.
template <class Handle, class List> Json placeIn(Handle handle, List list) {
  std::uint32_t count = 0;
  list(0, nullptr, &count);
  std::vector<Handle> all(count);
  list(count, all.data(), nullptr);
  auto found = std::find(all.begin(), all.end(), handle);
  return toJson(found == all.end() ? -1 : int(found - all.begin()));
}
