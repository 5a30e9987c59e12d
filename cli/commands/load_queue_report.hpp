// The part of `usher load`'s report that only the workloads with a waiting room have.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include <boost/json/object.hpp>

#include "bench/driver.hpp"

namespace usher::cli {

void add_queue_fields(const bench::Tally& tally, boost::json::object& fields);

// For people: a label and a value for each line.
std::vector<std::pair<std::string, std::string>> queue_lines(const bench::Tally& tally);

}  // namespace usher::cli
