#include <array>
#include <map>
#include <set>

#include "api/reports/report.hpp"
#include "api/reports/sales_book.hpp"

namespace usher::api {
namespace {

constexpr std::array<std::string_view, 6> kSalesKindNames{
    "tickets", "vouchers", "fees", "adjustments", "given_back", "refund_differences"};

json::object with_sums(json::object line, const SalesSums& sums, const std::string& currency,
                       bool has_tickets) {
  const auto count = [&](std::uint64_t n) { return has_tickets ? json::value(n) : json::value(); };
  line["sold"] = count(sums.sold);
  line["unpaid"] = count(sums.unpaid);
  line["returned"] = count(sums.returned);
  line["handed_over"] = count(sums.handed_over);
  line["given_back"] = count(sums.given_back);
  line["takings"] = format_amount(sums.takings, currency);
  line["currency"] = currency;
  return line;
}

}  // namespace

Response run_report_sales(client::Client& client, const Input& input) {
  USHER_TRY_LET(status, client.call(msg::GetStatus{}));
  USHER_TRY_LET(showings, read_reported_showings(client, input));
  const std::set<std::string_view> only(showings.begin(), showings.end());
  SalesBook book(client);
  USHER_TRY(for_each_order(client, showings,
                           [&](const msg::Order& order, bool) { return book.add(order); }));
  USHER_TRY_LET(sales, std::move(book).finish());

  // Spreadsheets go by position, so later columns come last.
  ReportLines lines(input, {"showing", "kind", "category", "sold", "unpaid", "returned", "takings",
                            "currency", "type", "handed_over", "given_back"});
  std::map<std::string, SalesSums> by_currency;
  for (const auto& [key, sums] : sales) {
    if (!only.empty() && !only.contains(key.showing)) continue;
    lines.add(with_sums({{"showing", key.showing},
                         {"kind", kSalesKindNames.at(static_cast<std::size_t>(key.kind))},
                         {"category", key.category},
                         {"type", key.type.empty() ? json::value() : json::value(key.type)}},
                        sums, key.currency, key.kind == SalesKind::tickets));
    by_currency[key.currency].add(sums);
  }
  json::object report{{"made_at", format_instant(instant_from_ms(status.now_at))}};
  std::move(lines).finish("lines", report);
  json::array& totals = report["totals"].emplace_array();
  for (const auto& [currency, sums] : by_currency) {
    totals.push_back(with_sums({}, sums, currency, true));
  }
  return report;
}

}  // namespace usher::api
