#include "api/commands/showing_briefs.hpp"

namespace usher::api {

Response showing_briefs(client::Client& client, const ShowingNames& names) {
  USHER_TRY_LET(showings, get_showings(client, {names.begin(), names.end()}));
  json::object answer;
  json::array& briefs = answer["showings"].emplace_array();
  for (const msg::Showing& showing : showings) {
    json::object details;
    for (const msg::Setting& detail : showing.details) details[detail.key] = detail.value;
    briefs.push_back(json::object{{"name", showing.name},
                                  {"title", showing.title},
                                  {"state", msg::name_of(showing.state)},
                                  {"venue", showing.venue},
                                  {"hall", showing.hall},
                                  {"zone", showing.zone},
                                  {"starts_at", format_instant(instant_from_ms(showing.starts_at))},
                                  {"ends_at", format_instant(instant_from_ms(showing.ends_at))},
                                  {"details", std::move(details)}});
  }
  return answer;
}

}  // namespace usher::api
