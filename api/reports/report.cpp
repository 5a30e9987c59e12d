#include "api/reports/report.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <boost/json/serialize.hpp>

#include "api/paging.hpp"

namespace usher::api {

Walked for_each_archive_page(client::Client& client,
                             const std::function<bool(const msg::Showing&)>& wanted,
                             const std::function<Walked(const msg::ArchivePage&)>& use) {
  return for_each_page(client, msg::ListShowings{}, [&](const msg::ShowingPage& page) -> Walked {
    for (const msg::Showing& showing : page.showings) {
      if (showing.archive == 0 || !wanted(showing)) continue;
      USHER_TRY(for_each_page(client, msg::ReadArchive{showing.archive}, use));
    }
    return {};
  });
}

Walked for_each_order(client::Client& client, const std::string& showing,
                      const std::function<Walked(const msg::Order&, bool archived)>& use) {
  // An id may be used again once its order is archived, but not at the same time.
  std::set<std::pair<Uuid, std::int64_t>> seen;
  const auto take = [&](const std::vector<msg::Order>& orders, bool archived) -> Walked {
    for (const msg::Order& order : orders) {
      const auto is_there = [&](const msg::OrderItem& item) { return item.showing == showing; };
      const bool wanted = showing.empty() || std::ranges::any_of(order.items, is_there) ||
                          std::ranges::any_of(order.refunded_items, is_there);
      const std::pair key(order.order, order.created_at);
      if (!wanted || (archived ? seen.contains(key) : !seen.insert(key).second)) continue;
      USHER_TRY(use(order, archived));
    }
    return {};
  };
  USHER_TRY(for_each_page(client, msg::ListOrders{.showing = showing},
                          [&](const msg::OrderPage& page) { return take(page.orders, false); }));

  std::optional<msg::Showing> named;
  if (!showing.empty()) {
    auto found = client.call(msg::GetShowing{showing});
    USHER_TRY(found);
    if (found->archive == 0) return {};
    named = *std::move(found);
  }
  // An order over several showings, all of one venue, is in the archive of the last to go.
  const auto may_hold_orders = [&](const msg::Showing& other) {
    return !named || (other.venue == named->venue && other.archive >= named->archive);
  };
  return for_each_archive_page(client, may_hold_orders, [&](const msg::ArchivePage& page) {
    return take(page.orders, true);
  });
}

ReportLines::ReportLines(const Input& input, std::vector<Column> columns)
    : columns_(std::move(columns)) {
  if (!input.boolean("csv")) return;
  CsvWriter& csv = csv_.emplace(CsvWriter());
  for (const Column& column : columns_) csv.value(column.name);
  csv.end_row();
}

void ReportLines::add(json::object line) {
  if (!csv_) {
    lines_.push_back(std::move(line));
    return;
  }
  for (const Column& column : columns_) {
    const json::value& cell = line[column.name];
    if (!cell.is_string()) {
      csv_->value(cell.is_null() ? "" : json::serialize(cell));
    } else if (column.is_text) {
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

std::vector<Operation> report_operations() {
  constexpr Field kCsv{"csv", Type::boolean, "Give CSV for a spreadsheet"};
  constexpr Field kShowing{"showing", Type::text, "Only this showing"};
  return {
      {"report sales",
       "Add up tickets and takings by showing and category",
       "GET /v1/reports/sales",
       msg::ReadArchive::kRole,
       {kShowing, kCsv},
       report_sales},
      {"report payments",
       "List a day's payments and refunds, with totals",
       "GET /v1/reports/payments",
       msg::ReadArchive::kRole,
       {{"date", Type::text, "The day, like 2027-01-15", Use::required},
        {"zone", Type::text, "The time zone in which the day begins and ends", Use::required},
        kCsv},
       report_payments},
      {"report orders",
       "Export the orders, with the event cursor to go on from",
       "GET /v1/reports/orders",
       msg::ReadArchive::kRole,
       {kShowing, kCsv},
       report_orders},
  };
}

}  // namespace usher::api
