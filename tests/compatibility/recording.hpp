#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "base/time.hpp"
#include "tests/compatibility/schema_view.hpp"

namespace usher::compatibility {

struct Exchange {
  Instant at;
  Bytes request;
  Bytes reply;
};

// What a release did, as kept in one folder of releases/.
struct Recording {
  Listing schema;
  // From an empty data folder.
  std::vector<Exchange> sale;
  // What the sale left, and what a server that had started on it answered.
  std::map<std::string, Bytes> data;
  std::vector<Exchange> reopened;
};

Recording load_recording(const std::filesystem::path& folder);
void save_recording(const Recording& recording, const std::filesystem::path& folder);

}  // namespace usher::compatibility
