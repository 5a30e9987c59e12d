#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "client/cpp/client.hpp"

namespace usher::adapter {

struct Load {
  std::vector<std::string> showings;
  std::vector<std::string> seats;
  std::string buyer;
  std::size_t window = 0;
};

struct LoadResult {
  // One for each lock, and nil where it failed.
  std::vector<Uuid> orders;
  std::vector<client::Failure> failures;
};

// The command `load` of ../README.md. The client's max_in_flight must be the window.
Result<LoadResult, client::Failure> run_load(client::Client& client, const Load& load);

}  // namespace usher::adapter
