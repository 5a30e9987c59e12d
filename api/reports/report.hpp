// What the reports share. Each pages through the server's bounded listings and its archives, and
// adds up here, so that a report never holds up a sale. Calls block on the client.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "api/catalogue.hpp"
#include "api/csv_writer.hpp"
#include "api/endpoint.hpp"
#include "api/json_sink.hpp"

namespace usher::api {

// To one decimal. None if there is nothing to divide by.
std::optional<double> percent_of(std::uint64_t part, std::uint64_t whole);
json::value number_or_null(std::optional<double> number);

// True of every state from `sold` on: whatever became of the order, it was a booking.
bool was_sold(const msg::Order& order);
// Refunded or cancelled. A no-show is neither: it keeps its tickets, and the venue its money.
bool was_returned(const msg::Order& order);
// Its last tickets were exchanged or transferred, and another order goes on in its place.
bool was_handed_over(const msg::Order& order);

// The showings that `showing`, or `room`, `from` and `to`, select. With none the report is of all.
Result<std::vector<std::string>, Problem> read_reported_showings(client::Client& client,
                                                                 const Input& input);

using Walked = Result<void, Problem>;

// Its own, or those in its archive, which alone still has them.
Result<msg::Counts, Problem> last_counts_of(client::Client& client, const msg::Showing& showing);

// Gives `use` the pages of each archive whose showing is `wanted`. Call it after reading what is in
// memory: whatever left memory meanwhile is then in an archive that it finds.
Walked for_each_archive_page(client::Client& client,
                             const std::function<bool(const msg::Showing&)>& wanted,
                             const std::function<Walked(const msg::ArchivePage&)>& use);

// Gives `use` each order of the showings, or of all if none is named, once, archived or not.
// `note_payment` gets the payments of each archive that is read.
Walked for_each_order(client::Client& client, const std::vector<std::string>& showings,
                      const std::function<Walked(const msg::Order&, bool archived)>& use,
                      const std::function<void(const msg::Payment&)>& note_payment = {});

// The main list of a report, as a JSON array or, if `csv` was asked for, as text.
class ReportLines {
 public:
  // The columns' names must outlive it. Those that hold what users wrote are listed in `add`.
  ReportLines(const Input& input, std::vector<std::string_view> columns);

  bool is_csv() const { return csv_.has_value(); }
  // In CSV, the cells are the fields that the columns name: strings, counts or booleans.
  void add(json::object line);
  // Puts the lines in the report, under `name` or under "csv".
  void finish(std::string_view name, json::object& report) &&;

  // In place of that, for a report whose other members are known first: `begin` writes those to
  // `out`, `pass_on` the lines that have been added, and `end` the rest. So few are ever held.
  void begin(JsonText& out, std::string_view name, const json::object& report) const;
  Walked pass_on(JsonText& out);
  void end(JsonText& out) &&;

 private:
  std::vector<std::string_view> columns_;
  std::optional<CsvWriter> csv_;
  json::array lines_;
};

}  // namespace usher::api
