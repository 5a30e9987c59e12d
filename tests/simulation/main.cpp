// The program behind scripts/simulate, which explains its arguments.

#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <unistd.h>

#include "base/random.hpp"
#include "base/time.hpp"
#include "tests/failover/failover.hpp"
#include "tests/simulation/simulation.hpp"

namespace usher::simulation {
namespace {

struct Goal {
  std::uint64_t first_seed = SystemRandom().below(1'000'000'000'000);
  Duration time{0};
  std::uint64_t crashes = 0;
  // With it, a shard is simulated in place of a single server.
  std::optional<std::uint64_t> failovers;
};

Goal parse_goal(const std::vector<std::string>& words) {
  Goal goal;
  if (words.empty()) goal.time = std::chrono::minutes(1);
  for (std::size_t at = 0; at < words.size(); at += 2) {
    const std::string value = at + 1 < words.size() ? words[at + 1] : "";
    const bool is_number =
        !value.empty() && value.find_first_not_of("0123456789") == std::string::npos;
    if (words[at] == "--seed" && is_number) {
      goal.first_seed = std::stoull(value);
    } else if (words[at] == "--crashes" && is_number) {
      goal.crashes = std::stoull(value);
    } else if (words[at] == "--failovers" && is_number) {
      goal.failovers = std::stoull(value);
    } else if (words[at] == "--for" && parse_duration(value)) {
      goal.time = *parse_duration(value);
    } else {
      throw std::invalid_argument(
          "usage: scripts/simulate [--for 10m] [--crashes N | --failovers N] [--seed N]");
    }
  }
  if (goal.failovers && goal.crashes > 0) {
    throw std::invalid_argument("give --crashes or --failovers, not both");
  }
  return goal;
}

// Written ahead of each seed, because a failed check or a segmentation fault cannot format it.
std::string last_words;

void say_last_words() {
  [[maybe_unused]] const auto written =
      ::write(STDERR_FILENO, last_words.data(), last_words.size());
}

void die_of(int signal) {
  say_last_words();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

int simulate(const Goal& goal) {
  for (const int signal : {SIGABRT, SIGSEGV}) std::signal(signal, die_of);
  std::at_quick_exit(say_last_words);
  const char* const counted = goal.failovers ? "failovers" : "crashes";
  const std::uint64_t wanted = goal.failovers.value_or(goal.crashes);
  const bool tells_story = wanted == 0 && goal.time == Duration(0);
  const auto ends = std::chrono::steady_clock::now() + goal.time;
  Tally tally;
  std::uint64_t seed = goal.first_seed;
  do {
    last_words = fmt::format("To see it again: scripts/simulate {}--seed {}\n",
                             goal.failovers ? "--failovers 0 " : "", seed);
    const auto result =
        goal.failovers ? failover::run_seed(seed, tally, tells_story) : run_seed(seed, tally);
    if (!result) {
      fmt::print(stderr, "Seed {} failed: {}\n{}", seed, result.error().message, last_words);
      return 1;
    }
    if (++seed % 500 == 0) fmt::print(stderr, "{} {} so far\n", tally[counted], counted);
  } while (std::chrono::steady_clock::now() < ends || tally[counted] < wanted);

  for (const auto& [what, count] : tally) fmt::print("{:>10}  {}\n", count, what);
  fmt::print("Seeds {} to {} kept every promise.\n", goal.first_seed, seed - 1);
  return 0;
}

}  // namespace
}  // namespace usher::simulation

int main(int argc, char** argv) {
  try {
    return usher::simulation::simulate(usher::simulation::parse_goal({argv + 1, argv + argc}));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n%s", error.what(), usher::simulation::last_words.c_str());
    return 2;
  }
}
