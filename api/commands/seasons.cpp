// Making a season, and giving back and reclaiming its tickets for one showing.

#include "api/catalogue.hpp"
#include "api/commands/basket.hpp"

namespace usher::api {
namespace {

template <class Op>
Response change_season_tickets(client::Client& client, const Input& input) {
  USHER_TRY_LET(request, read_request<Op>(client, input));
  if (names_items(input)) {
    USHER_TRY_LET(basket, read_basket(client, input, std::vector{request.showing}));
    request.items = std::move(basket.items);
  }
  return answer(client, input, std::move(request));
}

}  // namespace

Response run_add_season(client::Client& client, const Input& input) {
  const std::vector<std::string> names = input.texts("showings");
  if (names.empty()) return Error{"name the season's showings"};
  USHER_TRY_LET(first, client.call(msg::GetShowing{names.front()}));
  USHER_TRY_LET(units, units_of(input, first));
  USHER_TRY_LET(request, read_request<msg::AddSeason>(client, input, units));
  return answer(client, input, std::move(request));
}

Response run_give_back(client::Client& client, const Input& input) {
  return change_season_tickets<msg::GiveBack>(client, input);
}

Response run_reclaim(client::Client& client, const Input& input) {
  return change_season_tickets<msg::Reclaim>(client, input);
}

}  // namespace usher::api
