// Asks a SYCL implementation what the runner tells it to, and writes what came back. It judges nothing.
// It lists its platforms on descriptor 3, reads JSON lists of "PLATFORM DEVICE OBJECT;ACTION;PART;ARGUMENT..." from 5,
// and answers each on 3.
#include "parts.hpp"

#include "parts.inc"

template <class Action> Json outcomeOf(Action action) {
  try {
    return action();
  } catch (const Absent &absent) {
    return object({{"absent", quote(absent.part)}});
  } catch (const std::exception &error) {
    std::string code = codeOf(error);
    return object({{"thrown", quote(code.empty() ? "std::exception" : code)}, {"message", quote(error.what())}});
  } catch (...) {
    return object({{"thrown", quote("an unknown exception")}});
  }
}

Json answer(const std::string &request) {
  static auto &scopes = *new std::map<std::pair<int, int>, Scope>;
  int platform, device;
  std::string action, part;
  std::istringstream words(request);
  words >> platform >> device >> std::ws;
  for (std::string *word : {&askedObject, &action, &part}) std::getline(words, *word, ';');
  arguments.clear();
  for (std::string word; std::getline(words, word, ';');) arguments.push_back(word);
  used.clear();
  scope = &scopes.try_emplace({platform, device}, Scope{platforms.at(platform), device, {}}).first->second;
  if (action == "make") return objectNamed(askedObject, part), "true";
  if (!(action == "type" ? types.count(part) : questions.count(part))) throw Absent{part};
  return action == "type" ? typesInJson(types.at(part)) : questions.at(part)();
}

Json backendOf(int platform, bool hasDevice) {
  bool asksDevice = hasDevice && !questions.count("platform::get_backend()");
  try {
    return answer(std::to_string(platform) + (asksDevice ? " 0 device;ask;device::get_backend();device"
                                                         : " -1 platform;ask;platform::get_backend();platform"));
  } catch (...) {
    return quote("unknown");
  }
}

Json listPlatforms() {
  std::vector<Json> found;
  platforms = sycl::platform::get_platforms();
  // The probe is not linked with an OpenCL loader. It calls the one that the runtime has opened.
  dlopen("libOpenCL.so.1", RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
  for (int index = 0; index < int(platforms.size()); index++) {
    std::size_t count = platforms[index].get_devices().size();
    found.push_back(object({{"backend", backendOf(index, count > 0)}, {"deviceCount", toJson(count)}}));
  }
  return object({{"aspects", toJson(aspectNames)}, {"platforms", list(found)}});
}

int main() {
  // A probe that hangs must not outlive the runner.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::FILE *in = fdopen(5, "r"), *out = fdopen(3, "w");
  if (!in || !out) return EXIT_FAILURE;
  auto send = [&](const Json &message) {
    std::fprintf(out, "%s\n", message.c_str());
    std::fflush(nullptr);
  };
  // An empty line tells the runner that the launcher has started the probe.
  send("");
  for (auto add : parts) add();
  send(outcomeOf(listPlatforms));
  for (char *request; std::fscanf(in, "%*[^\"]\"%m[^\"]\"", &request) == 1; std::free(request))
    send(outcomeOf([&] { return object({{"value", answer(request)}}); }));
  // The order in which a runtime and its drivers shut down is not under test.
  std::_Exit(EXIT_SUCCESS);
}
