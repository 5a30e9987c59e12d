#include "api/reports/report.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <span>
#include <utility>

#include <boost/unordered/unordered_flat_set.hpp>

#include "api/json_text.hpp"
#include "api/requests.hpp"
#include "api/slots/room_slots.hpp"

namespace usher::api {
namespace {

// Most of a chain's showings have few orders, so their first pages are asked for together. Those
// are short, so that together they hold up a sale no longer than one full page.
Walked for_each_page_of_orders(client::Client& client, std::span<const std::string> showings,
                               const std::function<Walked(const msg::OrderPage&)>& use) {
  constexpr std::size_t kShowingsAtOnce = 25;
  constexpr std::uint32_t kFirstPageLimit = kPageLimit / kShowingsAtOnce;
  if (showings.empty()) return for_each_page(client, msg::ListOrders{}, use);
  while (!showings.empty()) {
    const auto batch = showings.first(std::min(showings.size(), kShowingsAtOnce));
    showings = showings.subspan(batch.size());
    std::vector<msg::Operation> requests;
    for (const std::string& showing : batch) {
      requests.emplace_back(msg::ListOrders{.showing = showing, .limit = kFirstPageLimit});
    }
    std::vector<client::Outcome> outcomes = client.call_all(std::move(requests));
    for (std::size_t at = 0; at < batch.size(); ++at) {
      USHER_TRY_LET(page, client::expect<msg::OrderPage>(std::move(outcomes[at])));
      USHER_TRY(use(page));
      if (page.next.empty()) continue;
      USHER_TRY(
          for_each_page(client, msg::ListOrders{.showing = batch[at], .after = page.next}, use));
    }
  }
  return {};
}

}  // namespace

std::optional<double> percent_of(std::uint64_t part, std::uint64_t whole) {
  if (whole == 0) return std::nullopt;
  return std::round(1000 * static_cast<double>(part) / static_cast<double>(whole)) / 10;
}

json::value number_or_null(std::optional<double> number) {
  return number ? json::value(*number) : json::value();
}

bool was_sold(const msg::Order& order) {
  using enum msg::OrderState;
  return order.state != locked && order.state != awaiting_payment && order.state != released &&
         order.state != expired;
}

bool was_returned(const msg::Order& order) {
  return order.state == msg::OrderState::refunded || order.state == msg::OrderState::cancelled;
}

bool was_handed_over(const msg::Order& order) {
  return order.state == msg::OrderState::exchanged || order.state == msg::OrderState::transferred;
}

Result<std::vector<std::string>, Problem> read_reported_showings(client::Client& client,
                                                                 const Input& input) {
  USHER_TRY_LET(by_room, selects_slots(input, "showing"));
  if (!by_room) {
    return input.has("showing") ? std::vector{input.text("showing")} : std::vector<std::string>();
  }
  USHER_TRY_LET(room, select_slots(client, input));
  return names_of(room.slots);
}

Result<msg::Counts, Problem> last_counts_of(client::Client& client, const msg::Showing& showing) {
  if (showing.archive == 0) return showing.counts.value_or(msg::Counts{});
  USHER_TRY_LET(page, client.call(msg::ReadArchive{showing.archive}));
  return page.showing.value_or(showing).counts.value_or(msg::Counts{});
}

Walked for_each_archive_page(client::Client& client,
                             const std::function<bool(const msg::Showing&)>& wanted,
                             const std::function<Walked(const msg::ArchivePage&)>& use) {
  std::set<std::uint64_t> seen;
  const auto read_archives = [&](const msg::ShowingPage& page) -> Walked {
    for (const msg::Showing& showing : page.showings) {
      if (showing.archive == 0 || !wanted(showing) || !seen.insert(showing.archive).second)
        continue;
      USHER_TRY(for_each_page(client, msg::ReadArchive{showing.archive}, use));
    }
    return {};
  };
  // The server passes over the others far faster than it lists them. In this order, one that goes
  // from the first state to the second is not missed.
  for (const auto state : {msg::ShowingState::archiving, msg::ShowingState::archived})
    USHER_TRY(for_each_page(client, msg::ListShowings{.state = state}, read_archives));
  return {};
}

Walked for_each_order(client::Client& client, const std::vector<std::string>& showings,
                      const std::function<Walked(const msg::Order&, bool archived)>& use,
                      const std::function<void(const msg::Payment&)>& note_payment) {
  const std::set<std::string_view> names(showings.begin(), showings.end());
  // An id may be used again once its order is archived, but not at the same time.
  boost::unordered_flat_set<std::pair<decltype(Uuid::bytes), std::int64_t>> seen;
  const auto take = [&](const std::vector<msg::Order>& orders, bool archived) -> Walked {
    for (const msg::Order& order : orders) {
      const auto is_there = [&](const msg::OrderItem& item) {
        return names.contains(item.showing);
      };
      const bool wanted = names.empty() || std::ranges::any_of(order.items, is_there) ||
                          std::ranges::any_of(order.refunded_items, is_there) ||
                          std::ranges::any_of(order.given_back_items, is_there);
      const std::pair key(order.order.bytes, order.created_at);
      if (!wanted || (archived ? seen.contains(key) : !seen.insert(key).second)) continue;
      USHER_TRY(use(order, archived));
    }
    return {};
  };
  USHER_TRY(for_each_page_of_orders(
      client, showings, [&](const msg::OrderPage& page) { return take(page.orders, false); }));

  USHER_TRY_LET(named, get_showings(client, showings));
  // An order over several showings, all of one venue, is in the archive of the last to go.
  std::map<std::string, std::uint64_t> first_archive_by_venue;
  for (const msg::Showing& showing : named) {
    if (showing.archive == 0) continue;
    std::uint64_t& first = first_archive_by_venue[showing.venue];
    if (first == 0 || showing.archive < first) first = showing.archive;
  }
  if (!names.empty() && first_archive_by_venue.empty()) return {};
  const auto may_hold_orders = [&](const msg::Showing& other) {
    const auto first = first_archive_by_venue.find(other.venue);
    return names.empty() ||
           (first != first_archive_by_venue.end() && other.archive >= first->second);
  };
  return for_each_archive_page(client, may_hold_orders, [&](const msg::ArchivePage& page) {
    if (note_payment) std::ranges::for_each(page.payments, note_payment);
    return take(page.orders, true);
  });
}

ReportLines::ReportLines(const Input& input, std::vector<std::string_view> columns)
    : columns_(std::move(columns)) {
  if (!input.boolean("csv")) return;
  CsvWriter& csv = csv_.emplace(CsvWriter());
  for (const std::string_view column : columns_) csv.value(column);
  csv.end_row();
}

void ReportLines::add(json::object line) {
  // These hold what users wrote, which a spreadsheet must not run or rewrite.
  static constexpr std::string_view kUsersText[] = {"buyer",       "by",
                                                    "category",    "items",
                                                    "method",      "payment",
                                                    "provider",    "refunded_items",
                                                    "seat_places", "settled_by",
                                                    "showing",     "till",
                                                    "type",        "types",
                                                    "reference",   "voucher",
                                                    "season",      "given_back_items",
                                                    "production",  "gate",
                                                    "title",       "venue",
                                                    "hall"};
  if (!csv_) {
    lines_.push_back(std::move(line));
    return;
  }
  for (const std::string_view column : columns_) {
    const json::value& cell = line[column];
    if (!cell.is_string()) {
      csv_->value(cell.is_null() ? "" : json_text(cell));
    } else if (std::ranges::count(kUsersText, column) != 0) {
      csv_->text(cell.get_string());
    } else {
      csv_->value(cell.get_string());
    }
  }
  csv_->end_row();
}

void ReportLines::finish(std::string_view name, json::object& report) && {
  if (csv_) {
    report["csv"] = std::move(*csv_).finish();
  } else {
    report[name] = std::move(lines_);
  }
}

void ReportLines::begin(JsonText& out, std::string_view name, const json::object& report) const {
  out.open_answer();
  out.members(report);
  out.key(csv_ ? "csv" : name);
  csv_ ? out.open_string() : out.open_array();
}

Walked ReportLines::pass_on(JsonText& out) {
  constexpr std::size_t kCsvPartBytes = std::size_t{256} << 10;
  if (csv_ && csv_->size() >= kCsvPartBytes) out.extend_string(csv_->take_part());
  for (const json::value& line : lines_) out.value(line);
  lines_.clear();
  if (out.drain()) return {};
  return client::Failure::not_done("the report's reader has gone");
}

void ReportLines::end(JsonText& out) && {
  if (csv_) out.extend_string(std::move(*csv_).finish());
  csv_ ? out.close_string() : out.close_array();
  out.close_object();
}

}  // namespace usher::api
