// The refunds that are due: listing them, and settling many.

#include <map>

#include "api/catalogue.hpp"
#include "api/commands/showing_briefs.hpp"
#include "base/money.hpp"

namespace usher::api {
namespace {

Result<json::array, Problem> add_up_refunds(client::Client& client, msg::ListRefunds request) {
  request.after.clear();
  request.in_full = false;
  std::map<std::string, std::pair<std::uint64_t, Amount>> by_currency;
  USHER_TRY(for_each_page(client, std::move(request), [&](const msg::RefundPage& page) {
    for (const msg::Refund& refund : page.refunds) {
      auto& [count, amount] = by_currency[refund.currency];
      ++count;
      amount += {refund.amount};
    }
  }));
  json::array totals;
  for (const auto& [currency, sum] : by_currency) {
    totals.push_back(json::object{{"currency", currency},
                                  {"count", sum.first},
                                  {"amount", format_amount(sum.second, currency)}});
  }
  return totals;
}

}  // namespace

Response run_list_refunds(client::Client& client, const Input& input) {
  USHER_TRY_LET(request, read_request<msg::ListRefunds>(client, input));
  request.in_full = true;
  USHER_TRY_LET(page, read_listing(client, input, request, SIZE_MAX));
  ShowingNames names;
  for (const msg::Refund& refund : page.refunds) {
    if (!refund.for_showing.empty()) names.insert(refund.for_showing);
  }
  USHER_TRY_LET(more, showing_briefs(client, names));
  if (input.boolean("totals")) {
    USHER_TRY_LET(totals, add_up_refunds(client, std::move(request)));
    more["totals"] = std::move(totals);
  }
  return respond(client, input, page, more);
}

Response run_settle_refunds(client::Client& client, const Input& input) {
  constexpr std::size_t kMostAtOnce = 1000;
  const std::vector<std::string> given = input.texts("refunds");
  if (given.empty() || given.size() > kMostAtOnce)
    return Error{fmt::format("refunds: give 1 to {} ids, not {}", kMostAtOnce, given.size())};
  std::vector<Uuid> ids;
  std::vector<msg::Operation> requests;
  for (const std::string& text : given) {
    const Result<Uuid> id = parse_uuid(text);
    if (!id) return Error{"refunds: " + id.error().message};
    ids.push_back(*id);
    requests.emplace_back(msg::SettleRefund{*id, input.id("change")});
  }
  const std::vector<client::Outcome> outcomes = client.call_all(std::move(requests));
  json::array settled;
  json::array refused;
  for (std::size_t at = 0; at < ids.size(); ++at) {
    if (outcomes[at]) {
      settled.emplace_back(to_string(ids[at]));
      continue;
    }
    const client::Failure& failure = outcomes[at].error();
    // Neither says anything of this one refund.
    if (client::is_unjudged(failure) || client::is_unexamined(failure.status)) {
      const auto is_done = [](const client::Outcome& outcome) { return outcome.ok(); };
      return std::ranges::none_of(outcomes, is_done) ? Problem(failure)
                                                     : unfinished("some are settled", failure);
    }
    refused.push_back(json::object{
        {"refund", to_string(ids[at])}, {"code", failure.name()}, {"detail", failure.message}});
  }
  return json::object{{"settled", std::move(settled)}, {"refused", std::move(refused)}};
}

}  // namespace usher::api
