// Usage: usher_fuzz --target=NAME [--seeds=FOLDER] [LIBFUZZER ARGUMENT...]
//
// It writes the target's seeds to FOLDER before it starts. Without a target it lists them all.
// libFuzzer ignores arguments that begin with two hyphens.

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "tests/fuzz/targets.hpp"

namespace {

usher::fuzz::Target chosen;

std::string_view flag(std::span<char*> arguments, std::string_view prefix) {
  for (const std::string_view argument : arguments) {
    if (argument.starts_with(prefix)) return argument.substr(prefix.size());
  }
  return {};
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* count, char*** values) {
  const std::span arguments(*values, *count);
  const std::string_view name = flag(arguments, "--target=");
  for (const usher::fuzz::Target& target : usher::fuzz::all_targets()) {
    if (name.empty()) std::cout << target.name << '\n';
    if (name == target.name) chosen = target;
  }
  if (chosen.run == nullptr) {
    if (!name.empty()) std::cerr << "there is no target '" << name << "'\n";
    std::exit(name.empty() ? 0 : 2);
  }

  const std::filesystem::path folder = flag(arguments, "--seeds=");
  if (folder.empty()) return 0;
  std::filesystem::create_directories(folder);
  int number = 0;
  for (const usher::Bytes& seed : chosen.seeds()) {
    std::ofstream(folder / ("seed-" + std::to_string(++number))) << usher::text_of(seed);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen.run({data, size});
  return 0;
}
