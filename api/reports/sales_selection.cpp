#include "api/reports/sales_selection.hpp"

#include <algorithm>
#include <map>

#include "api/requests.hpp"
#include "api/slots/time_range.hpp"

namespace usher::api {
namespace {

Walked select_by_start(client::Client& client, const Input& input,
                       const std::function<Walked(const msg::Showing&)>& use) {
  const std::string given_zone = input.text("zone");
  USHER_TRY_LET(rough, read_time_range(input, given_zone.empty() ? "UTC" : given_zone));
  if (rough.to.at <= rough.from.at) return Error{"to must be later than from"};
  // No zone is further than this from UTC.
  constexpr std::chrono::days kMargin{1};
  const msg::ListShowings request{.venue = input.text("venue"),
                                  .from_at = to_ms(std::max(rough.from.at - kMargin, Instant())),
                                  .to_at = to_ms(std::min(rough.to.at + kMargin, kMaxInstant)),
                                  .production = input.text("production")};
  std::map<std::string, TimeRange> by_zone;
  return for_each_page(client, request, [&](const msg::ShowingPage& page) -> Walked {
    for (const msg::Showing& showing : page.showings) {
      const auto [range, is_new] = by_zone.try_emplace(showing.zone, rough);
      if (is_new && given_zone.empty()) {
        USHER_TRY_LET(own, read_time_range(input, showing.zone));
        range->second = own;
      }
      if (range->second.contains(instant_from_ms(showing.starts_at))) USHER_TRY(use(showing));
    }
    return {};
  });
}

}  // namespace

bool selects_all_showings(const Input& input) {
  constexpr std::string_view kFilters[] = {"showing", "room", "venue", "production", "from", "to"};
  return std::ranges::none_of(kFilters, [&](std::string_view name) { return input.has(name); });
}

Walked for_each_selected_showing(client::Client& client, const Input& input,
                                 const std::function<Walked(const msg::Showing&)>& use) {
  if (!input.has("showing") && !input.has("room")) return select_by_start(client, input, use);
  if ((input.has("from") || input.has("to")) && !input.has("room"))
    return Error{"name a showing, or give from and to"};
  USHER_TRY_LET(names, read_reported_showings(client, input));
  USHER_TRY_LET(showings, get_showings(client, names));
  const auto fits = [&](std::string_view filter, std::string_view value) {
    return !input.has(filter) || input.view(filter) == value;
  };
  for (const msg::Showing& showing : showings) {
    if (fits("venue", showing.venue) && fits("production", showing.production))
      USHER_TRY(use(showing));
  }
  return {};
}

}  // namespace usher::api
