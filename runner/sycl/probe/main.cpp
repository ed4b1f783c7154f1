// Asks a SYCL implementation what the runner tells it to, and writes what came back. It judges nothing.
// It greets on descriptor 3, reads JSON lists of "PLATFORM DEVICE OBJECT QUESTION" from 5, and answers each on 3.
#include "dpcpp.hpp"
#include "catalogue.inc"
#include "kernels.hpp"
#include "opencl.hpp"
#include <csignal>
#include <cstdlib>
#include <sstream>
#include <sys/prctl.h>

template <> Members<sycl::backend> members() {
  Members<sycl::backend> all;
  MEMBER(opencl) MEMBER(level_zero) MEMBER(cuda) MEMBER(hip) MEMBER(ocl) MEMBER(omp)
  addExtensions(all);
  return all;
}

template <class Action> Json outcomeOf(Action action) {
  std::string code = "an unknown exception", message;
  try {
    return action();
  } catch (const sycl::exception &error) {
    bool isSycl = error.category() == sycl::make_error_code(sycl::errc::invalid).category();
    code = isSycl ? "errc::" + nameOf(sycl::errc(error.code().value()))
                  : error.category().name() + (" error " + std::to_string(error.code().value()));
    message = error.what();
  } catch (const std::exception &error) {
    code = "std::exception";
    message = error.what();
  } catch (...) {
  }
  return object({{"thrown", quote(code)}, {"message", quote(message)}});
}

std::vector<sycl::platform> platforms;

Json greeting() {
  std::vector<Json> found, aspects;
  platforms = sycl::platform::get_platforms();
  for (const sycl::platform &platform : platforms)
    found.push_back(object({{"backend", isOpencl(platform.get_backend()) ? quote("opencl") : toJson(platform.get_backend())},
                            {"deviceCount", toJson(platform.get_devices().size())}}));
  for (const auto &member : members<sycl::aspect>()) aspects.push_back(quote(member.first));
  return object({{"implementation", quote(implementation)},
                 {"hasSourceKernels", toJson(hasSourceKernels)},
                 {"aspects", list(aspects)},
                 {"platforms", list(found)}});
}

Json answer(const std::string &order) {
  static auto &scopes = *new std::map<std::pair<int, int>, Scope>;
  int platform, device;
  std::string name, question;
  std::istringstream(order) >> platform >> device >> name >> question;
  if (!makers.count(name) || !questions.count(question)) return object({{"absent", "true"}});
  currentScope = &scopes.try_emplace({platform, device}, Scope{platforms.at(platform), device, {}}).first->second;
  return object({{"value", questions.at(question)(currentScope->at(name))}});
}

int main() {
  // A probe that hangs must not outlive the runner.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  defineObjects();
  defineInteropKernels();
  defineSourceKernels();
  defineDescriptors();
  defineAspects();
  questions["make"] = [](const Object &) { return "true"; };
  questions["opencl-place"] = [](const Object &) { return openclPlace(*currentScope); };

  std::FILE *in = fdopen(5, "r"), *out = fdopen(3, "w");
  if (!in || !out) return EXIT_FAILURE;
  auto send = [&](const Json &message) {
    std::fprintf(out, "%s\n", message.c_str());
    std::fflush(nullptr);
  };
  // An empty line tells the runner that the launcher has started the probe.
  send("");
  send(outcomeOf(greeting));
  for (char order[256]; std::fscanf(in, "%*[^\"]\"%255[^\"]\"", order) == 1;)
    send(outcomeOf([&] { return answer(order); }));
  // The order in which a runtime and its drivers shut down is not under test.
  std::_Exit(EXIT_SUCCESS);
}
