// Reads a programme from CSV or a workbook, as docs/reference/programmes.md describes. It asks no
// server. Thread-safe, and no result points into the bytes that were given.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "api/programme/written_times.hpp"

namespace usher::api {

enum class ProgrammeColumn {
  production,
  venue,
  hall,
  plan,
  date,
  time,
  zone,
  price_list,
  price,
  currency,
  policy,
  group,
};

struct ProgrammeFileOptions {
  std::string encoding;
  std::string pick;
  // A meaning such as "hall", and the header of the column that has it.
  std::vector<std::pair<std::string, std::string>> columns;
  std::optional<DateOrder> date_order;
  Date today;
  // For a column that is missing, and for an empty cell. Only the presence of a price counts.
  std::map<ProgrammeColumn, std::string> defaults;
};

// One showing. A line with several times gives several.
struct ProgrammeEntry {
  std::size_t line = 0;
  // An id or a title.
  std::string production;
  std::string venue;
  std::string hall;
  std::string plan;
  std::string zone;
  Instant starts_at;
  std::string price_list;
  // A category, or none, and an amount with a point.
  std::vector<std::pair<std::string, std::string>> prices;
  // The line has a price or a price list of its own.
  bool is_priced = false;
  std::string currency;
  std::string policy;
  std::string group;

  bool operator==(const ProgrammeEntry&) const = default;
};

struct LineFault {
  std::size_t line = 0;
  std::string message;
};

struct ProgrammeFile {
  // Of a workbook.
  std::string sheet;
  std::vector<ProgrammeEntry> entries;
  // The lines that gave no entry.
  std::vector<LineFault> faults;
  std::vector<std::string> warnings;
};

// Takes any bytes. An error, or a warning, reads on from the file's name.
Result<ProgrammeFile> read_programme_file(std::string_view bytes,
                                          const ProgrammeFileOptions& options);

}  // namespace usher::api
