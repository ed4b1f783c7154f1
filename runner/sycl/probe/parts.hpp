// What the lines of parts.inc are written with. The runner writes that file, and leaves out a line that does not compile.
#pragma once
#include "json.hpp"

inline std::map<std::string, std::function<Json()>> questions;
inline std::vector<std::string> aspectNames;
// Empty for an exception that is not SYCL's.
inline std::string (*codeOf)(const std::exception &) = [](const std::exception &) { return std::string(); };

inline void addQuestion(const std::string &name, Json (*answer)()) { questions[name] = answer; }
inline void addMaker(const char *name, std::any (*maker)()) { makers[name] = maker; }
inline void addSpelling(const char *spelling, const std::type_info &type) { spellings.emplace_back(&type, spelling); }

template <class Enum> void addMember(const char *name, Enum value) { members<Enum>.emplace_back(name, value); }

template <class Enum, class Read> auto addMember(const char *name, Read read, int) -> decltype(void(read(Enum{}))) {
  addMember(name, read(Enum{}));
}
template <class Enum, class Read> void addMember(const char *, Read, long) {}

// An enumerator that `Enum` lacks is left out.
#define MEMBER(NAME) \
  addMember<Enum>(#NAME, [](auto one) -> decltype(decltype(one)::NAME) { return decltype(one)::NAME; }, 0);

// A call that its class does not take is left out.
template <class Owner, class Param = void, class Call> void addCall(const char *name, Call call) {
  if constexpr (std::is_invocable_v<Call, Owner &>) {
    static Call kept = call;
    addQuestion(name, [] { return toJson(kept(use<Owner>(askedObject))); });
    if constexpr (!std::is_void_v<Param>)
      addQuestion("type:" + std::string(name), [] {
        return object({{"declared", typeNames<typename Param::return_type>()},
                       {"returned", typeNames<std::invoke_result_t<Call, Owner &>>()}});
      });
  }
}

#define CALL(...) [](auto &one) -> decltype(__VA_ARGS__) { return __VA_ARGS__; }

template <class Owner, class Aspect> void addAspects(const std::string &owner) {
  aspectNames.clear();
  for (const auto &member : members<Aspect>) {
    aspectNames.push_back(member.first);
    questions[owner + ":has(" + member.first + ")"] = [aspect = member.second] {
      return toJson(use<Owner>(askedObject).has(aspect));
    };
  }
}

template <class Exception, class Errc> void addExceptions() {
  codeOf = [](const std::exception &error) -> std::string {
    const auto *own = dynamic_cast<const Exception *>(&error);
    if (!own) return "";
    std::error_code code = own->code();
    if (code.category() == make_error_code(Errc::invalid).category()) return "errc::" + nameOf(Errc(code.value()));
    return code.category().name() + (" error " + std::to_string(code.value()));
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
