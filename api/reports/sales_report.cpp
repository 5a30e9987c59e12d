// The sales report: which showings it covers, and what its lines are called.

#include <algorithm>
#include <array>
#include <map>

#include "api/reports/report.hpp"
#include "api/reports/sales_book.hpp"
#include "api/reports/sales_selection.hpp"
#include "api/requests.hpp"
#include "api/slots/slot_times.hpp"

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

Result<SalesSplit> read_sales_split(std::string_view by) {
  if (by.empty()) return SalesSplit::kinds;
  if (by == "production" || by == "showing" || by == "day") return SalesSplit::showings;
  if (by == "till" || by == "method") return SalesSplit::payments;
  if (by == "type") return SalesSplit::types;
  if (by == "voucher") return SalesSplit::vouchers;
  return Error{fmt::format(
      "by: give production, showing, day, type, till, method or voucher, and not '{}'", by)};
}

// From a showing to its production or day, or from a payment to its till or method.
using GroupNames = std::map<std::string, std::string>;

std::string group_of(const Input& input, const msg::Showing& showing) {
  if (input.view("by") != "day") return showing.production;
  return format_date(date_at(instant_from_ms(showing.starts_at),
                             input.has("zone") ? input.view("zone") : showing.zone));
}

struct SalesSelection {
  bool is_all = false;
  // These two are empty if it is all.
  std::vector<std::string> showings;
  GroupNames groups;
};

Result<SalesSelection, Problem> select_sales(client::Client& client, const Input& input) {
  USHER_TRY(given_units(input));
  SalesSelection selection{.is_all = selects_all_showings(input)};
  if (selection.is_all) return selection;
  USHER_TRY(for_each_selected_showing(client, input, [&](const msg::Showing& showing) -> Walked {
    selection.showings.push_back(showing.name);
    selection.groups[showing.name] = group_of(input, showing);
    return {};
  }));
  return selection;
}

// For the payments of the lines that no archive has told of.
Walked name_other_payments(client::Client& client, const SalesBook::Lines& sales,
                           const GroupNames& known,
                           const std::function<void(const msg::Payment&)>& note) {
  constexpr std::size_t kPaymentsAtOnce = 250;
  for (auto line = sales.begin(); line != sales.end();) {
    std::vector<msg::Operation> requests;
    for (; line != sales.end() && requests.size() < kPaymentsAtOnce; ++line) {
      const std::string& payment = line->first.group;
      if (!payment.empty() && !known.contains(payment)) {
        requests.emplace_back(msg::GetPayment{payment});
      }
    }
    for (client::Outcome& outcome : client.call_all(std::move(requests))) {
      USHER_TRY_LET(payment, client::expect<msg::Payment>(std::move(outcome)));
      note(payment);
    }
  }
  return {};
}

Result<SalesBook::Lines, Problem> add_up_sales(client::Client& client, const Input& input,
                                               SalesSplit split, SalesSelection selection) {
  const std::string_view by = input.view("by");
  GroupNames names;
  const auto note_payment = [&](const msg::Payment& payment) {
    if (split != SalesSplit::payments) return;
    names[payment.payment] = by == "till" ? payment.till : payment.method;
  };
  SalesBook book(client, split, selection.showings);
  USHER_TRY(for_each_order(
      client, selection.showings, [&](const msg::Order& order, bool) { return book.add(order); },
      note_payment));
  USHER_TRY_LET(sales, std::move(book).finish());
  if (split == SalesSplit::payments) {
    USHER_TRY(name_other_payments(client, sales, names, note_payment));
  } else if (by != "production" && by != "day") {
    return std::move(sales);
  } else if (!selection.is_all) {
    names = std::move(selection.groups);
  } else {
    // After the orders, so that no showing is newer than the list.
    USHER_TRY(for_each_page(client, msg::ListShowings{}, [&](const msg::ShowingPage& page) {
      for (const msg::Showing& showing : page.showings)
        names[showing.name] = group_of(input, showing);
    }));
  }
  SalesBook::Lines merged;
  for (const auto& [key, sums] : sales) {
    merged[{.group = names[key.group], .currency = key.currency}].add(sums);
  }
  return merged;
}

json::value null_if_empty(const std::string& text) {
  return text.empty() ? json::value() : json::value(text);
}

json::object sales_line(std::string_view by, const SalesKey& key, const SalesSums& sums) {
  if (!by.empty()) return with_sums({{by, null_if_empty(key.group)}}, sums, key.currency, true);
  return with_sums({{"showing", key.group},
                    {"kind", kSalesKindNames.at(static_cast<std::size_t>(key.kind))},
                    {"category", key.category},
                    {"type", null_if_empty(key.type)}},
                   sums, key.currency, key.kind == SalesKind::tickets);
}

std::vector<std::string_view> sales_columns(std::string_view by) {
  if (!by.empty()) {
    return {by, "sold", "unpaid", "returned", "handed_over", "given_back", "takings", "currency"};
  }
  // Spreadsheets go by position, so later columns come last.
  return {"showing", "kind",     "category", "sold",        "unpaid",    "returned",
          "takings", "currency", "type",     "handed_over", "given_back"};
}

}  // namespace

Response run_report_sales(client::Client& client, const Input& input) {
  const std::string_view by = input.view("by");
  USHER_TRY_LET(split, read_sales_split(by));
  USHER_TRY_LET(now, server_now(client));
  USHER_TRY_LET(selection, select_sales(client, input));
  json::object report{{"made_at", format_instant(now)}};
  SalesBook::Lines sales;
  if (selection.is_all || !selection.showings.empty()) {
    USHER_TRY_LET(added_up, add_up_sales(client, input, split, std::move(selection)));
    sales = std::move(added_up);
  } else {
    report["warnings"] = json::array{"no showing is in that venue and time"};
  }

  ReportLines lines(input, sales_columns(by));
  std::map<std::string, SalesSums> by_currency;
  for (const auto& [key, sums] : sales) {
    lines.add(sales_line(by, key, sums));
    by_currency[key.currency].add(sums);
  }
  std::move(lines).finish("lines", report);
  json::array& totals = report["totals"].emplace_array();
  for (const auto& [currency, sums] : by_currency) {
    totals.push_back(with_sums({}, sums, currency, true));
  }
  return report;
}

}  // namespace usher::api
