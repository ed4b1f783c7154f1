// Asks a SYCL implementation what the runner tells it to, and writes what came back. It judges nothing.
// It lists its platforms on descriptor 3, reads JSON lists of "PLATFORM DEVICE OBJECT PART" from 5,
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

std::vector<sycl::platform> platforms;

Json answer(int platform, int device, const std::string &name, const std::string &part) {
  static auto &scopes = *new std::map<std::pair<int, int>, Scope>;
  if (!questions.count(part)) throw Absent{part};
  scope = &scopes.try_emplace({platform, device}, Scope{platforms.at(platform), device, {}}).first->second;
  askedObject = name;
  return questions.at(part)();
}

Json backendOf(int platform, bool hasDevice) {
  try {
    return hasDevice && !questions.count("platform:get_backend()") ? answer(platform, 0, "device", "device:get_backend()")
                                                                  : answer(platform, -1, "platform", "platform:get_backend()");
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

Json carryOut(const std::string &request) {
  int platform, device;
  std::string name, part;
  std::istringstream(request) >> platform >> device >> name >> part;
  return object({{"value", answer(platform, device, name, part)}});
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
  addParts();
  addQuestion("make", []() -> Json { return objectNamed(askedObject), "true"; });
  send(outcomeOf(listPlatforms));
  for (char request[1024]; std::fscanf(in, "%*[^\"]\"%1023[^\"]\"", request) == 1;)
    send(outcomeOf([&] { return carryOut(request); }));
  // The order in which a runtime and its drivers shut down is not under test.
  std::_Exit(EXIT_SUCCESS);
}
