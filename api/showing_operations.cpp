// Creating, changing and finding showings.

#include <map>

#include "api/message_json.hpp"
#include "api/selling.hpp"
#include "api/slots/room_slots.hpp"
#include "api/slots/slot_times.hpp"
#include "api/zoned_time.hpp"

namespace usher::api {
namespace {

constexpr Pair kStagePair{
    "CATEGORY=TIME",
    {{{"category", Type::text, "The category", Use::required},
      {"opens_at", Type::time, "When its sale opens; null for when the showing's does",
       Use::nullable}}}};
constexpr Pair kSeatPricePair{
    "SEATS=AMOUNT",
    {{{"seats", Type::seats, "Seat ids", Use::required},
      {"amount", Type::amount, "The price of each; null for its category's", Use::nullable}}}};
constexpr Pair kCapacityPair{"AREA=N",
                             {{{"area", Type::text, "The area", Use::required},
                               {"capacity", Type::count, "Its places", Use::required}}}};

// Fills in what creating and updating share.
Result<void, Problem> read_showing(const Input& input, std::string_view zone,
                                   std::string_view currency, auto& request) {
  request.title = input.text("title");
  request.preset = input.text("preset");
  request.strict = input.boolean("strict");
  USHER_TRY(read_times(input, zone,
                       {{"starts_at", &request.starts_at},
                        {"ends_at", &request.ends_at},
                        {"opens_at", &request.opens_at},
                        {"closes_at", &request.closes_at}}));
  USHER_TRY(read_prices(input, currency, request.prices));
  for (const Input& given : input.items("stages")) {
    msg::Stage stage{given.text("category")};
    USHER_TRY(read_times(given, zone, {{"opens_at", &stage.opens_at}}));
    request.stages.push_back(std::move(stage));
  }
  request.settings = read_settings(input, "settings");
  request.details = read_settings(input, "details");
  return {};
}

Response create_showing(client::Client& client, const Input& input) {
  const Result<std::string> currency = read_currency(input, "");
  USHER_TRY(currency);
  msg::AddShowing request{.name = input.text("showing"),
                          .plan = input.text("plan"),
                          .zone = input.text("zone"),
                          .venue = input.text("venue"),
                          .hall = input.text("hall"),
                          .group = input.text("group"),
                          .currency = *currency};
  USHER_TRY(read_showing(input, request.zone, *currency, request));
  return answer(client, std::move(request));
}

Result<void, Problem> read_seat_prices(client::Client& client, const Input& input,
                                       const msg::Showing& showing,
                                       std::vector<msg::SeatPrice>& prices) {
  for (const Input& price : input.items("seat_prices")) {
    const auto seats = read_seats(client, showing.plan_id, price.texts("seats"));
    USHER_TRY(seats);
    prices.push_back({*seats});
    if (!price.has("amount")) continue;
    const auto amount = read_amount(price.text("amount"), showing.currency);
    USHER_TRY(amount);
    prices.back().amount = *amount;
  }
  return {};
}

Response update_showing(client::Client& client, const Input& input) {
  const auto showing = client.call(msg::GetShowing{input.text("showing")});
  USHER_TRY(showing);
  msg::UpdateShowing request{.showing = showing->name};
  USHER_TRY(read_showing(input, zone_for(input, *showing), showing->currency, request));
  USHER_TRY(read_seat_prices(client, input, *showing, request.seat_prices));
  for (const Input& area : input.items("capacities")) {
    request.capacities.push_back({area.text("area"), area.count("capacity")});
  }
  if (input.has("paused")) request.paused = input.boolean("paused");
  if (request == msg::UpdateShowing{.showing = request.showing, .strict = request.strict}) {
    return Error{"say what to change"};
  }
  return answer(client, std::move(request));
}

Response show_showing(client::Client& client, const Input& input) {
  Response shown = answer(client, msg::GetShowing{input.text("showing")});
  USHER_TRY(shown);
  const auto allocations = client.call(msg::ListAllocations{input.text("showing")});
  if (!allocations && allocations.error().is(msg::Status::unauthorized)) return shown;
  // An archived showing has none.
  if (!allocations && allocations.error().is(msg::Status::wrong_state)) return shown;
  USHER_TRY(allocations);
  (*shown)["allocations"] = JsonWriter(client).object(*allocations).at("allocations");
  return shown;
}

Response show_prices(client::Client& client, const Input& input) {
  const auto showing = client.call(msg::GetShowing{input.text("showing")});
  USHER_TRY(showing);
  std::map<std::optional<std::int64_t>, std::vector<std::uint32_t>> by_amount;
  for (msg::GetSeatPrices request{showing->name};;) {
    const auto page = client.call(request);
    USHER_TRY(page);
    for (const auto& [seats, amount] : page->prices) {
      std::ranges::copy(seats, std::back_inserter(by_amount[amount]));
    }
    if (page->next_seat <= request.first_seat) break;
    request.first_seat = page->next_seat;
  }
  // The writer keeps the showing's plan and currency for the seats.
  JsonWriter writer(client);
  json::object out{{"showing", showing->name},
                   {"currency", showing->currency},
                   {"prices", writer.object(*showing).at("prices")}};
  json::array& groups = out["seat_prices"].emplace_array();
  for (const auto& [amount, seats] : by_amount) {
    groups.push_back(writer.object(msg::SeatPrice{seats, amount}));
  }
  if (writer.failure()) return *writer.failure();
  return out;
}

// Narrows the request to the starts that the arguments select.
Result<void, Problem> read_starts(client::Client& client, const Input& input,
                                  msg::ListShowings& request) {
  if (input.has("date") && (input.has("from") || input.has("to"))) {
    return Error{"give a date, or from and to"};
  }
  if (input.has("room")) {
    const json::object whole_day{
        {"room", input.text("room")}, {"from", input.text("date")}, {"to", input.text("date")}};
    const auto room = select_slots(client, input.has("date") ? Input(whole_day) : input);
    USHER_TRY(room);
    request.from_at = room->slots.front().starts_at;
    request.to_at = room->slots.back().starts_at + 1;
    return {};
  }
  USHER_TRY(
      read_times(input, input.text("zone"), {{"from", &request.from_at}, {"to", &request.to_at}}));
  if (input.has("date")) {
    if (!input.has("zone")) return Error{"a date needs a zone, such as Asia/Shanghai or UTC"};
    const Result<Day> day = parse_day(input.text("date"), input.text("zone"));
    USHER_TRY(day);
    request.from_at = to_ms(day->starts_at);
    request.to_at = to_ms(day->ends_at);
  }
  return {};
}

Response list_showings(client::Client& client, const Input& input) {
  const std::string room = input.text("room");
  const bool no_slots = input.boolean("no_slots");
  if (no_slots && !room.empty()) return Error{"give room or no_slots, not both"};
  const auto state = read_state<msg::ShowingState>(input);
  USHER_TRY(state);
  msg::ListShowings request{
      .venue = input.text("venue"), .title = input.text("title"), .state = *state};
  USHER_TRY(read_starts(client, input, request));
  return listing(client, input, request, &msg::ShowingPage::showings, kDefaultListed,
                 [&](const msg::Showing& showing) {
                   const std::optional<SlotName> slot = parse_slot_name(showing.name);
                   return room.empty() ? !(no_slots && slot) : slot && slot->room == room;
                 });
}

}  // namespace

std::vector<Operation> showing_operations() {
  constexpr Field kShowing{"showing", Type::text, "The showing's name", Use::subject, "name"};
  return {
      {"showing create",
       "Put a plan on sale for a time",
       "PUT /v1/showings/{showing}",
       msg::AddShowing::kRole,
       {kShowing,
        {"plan", Type::text, "The plan's name", Use::required},
        {"starts_at", Type::time, "The start, like 2027-01-15T19:30+08:00", Use::required,
         "starts"},
        {"ends_at", Type::time, "The end (default: two hours later)", Use::optional, "ends"},
        {"zone", Type::text, "The time zone, also for times without an offset"},
        {"title", Type::text, "The title (default: the name)"},
        {"venue", Type::text, "The venue (default: main)"},
        {"hall", Type::text, "The hall (default: the plan's name)"},
        {"group", Type::text, "A group of showings, such as a tour"},
        pairs_field("prices", kPricePair, "Prices by category (default: free)", "price"),
        {"currency", Type::text, "The ISO 4217 code of the prices"},
        {"opens_at", Type::time, "When the sale opens (default: now)", Use::optional, "opens"},
        {"closes_at", Type::time, "When it closes (default: the end)", Use::optional, "closes"},
        {"preset", Type::text, "A preset policy: cinema, concert or study-room", Use::optional,
         "policy"},
        kSettingsField,
        pairs_field("stages", kStagePair, "Categories that open at their own times", "stage"),
        {"details", Type::map, "Free details, such as format", Use::optional, "detail"},
        kStrictField},
       create_showing},
      {"showing update",
       "Change a showing, or pause its sale",
       "PATCH /v1/showings/{showing}",
       msg::UpdateShowing::kRole,
       {kShowing,
        {"title", Type::text, "The title"},
        {"starts_at", Type::time, "The start; the end and the sale's close move with it",
         Use::optional, "starts"},
        {"ends_at", Type::time, "The end", Use::optional, "ends"},
        {"opens_at", Type::time, "When the sale opens", Use::optional, "opens"},
        {"closes_at", Type::time, "When it closes", Use::optional, "closes"},
        kZoneField,
        pairs_field("prices", kPricePair, "Prices by category", "price"),
        pairs_field("seat_prices", kSeatPricePair, "Prices of single seats", "seat-price"),
        pairs_field("capacities", kCapacityPair, "The sizes of areas in this showing", "capacity"),
        {"preset", Type::text, "A preset that replaces the whole policy", Use::optional, "policy"},
        kSettingsField,
        pairs_field("stages", kStagePair, "Categories that open at their own times", "stage"),
        {"details", Type::map, "Free details; an empty value removes one", Use::optional, "detail"},
        {.name = "paused",
         .type = Type::boolean,
         .help = "Take no new orders",
         .flag = "pause",
         .opposite_flag = "resume"},
        kStrictField},
       update_showing},
      {"showing list",
       "List showings by their start",
       "GET /v1/showings",
       msg::ListShowings::kRole,
       {{"venue", Type::text, "Only this venue's"},
        {"title", Type::text, "Only those with this in their title, or a translation of it"},
        {"room", Type::text, "Only this room's slots; times and dates are then in its zone"},
        {"no_slots", Type::boolean, "Leave out the slots of rooms"},
        {"from", Type::time, "Only those that start at this time or later"},
        {"to", Type::time, "Only those that start before this time"},
        {"date", Type::text, "Only those that start on this day, like 2027-01-15"},
        {"zone", Type::text, "The time zone of the date, and of times without an offset"},
        {"state", Type::text, "upcoming, selling, sold_out, paused, closed, ended or cancelled"},
        kLimitField,
        kAfterField},
       list_showings},
      {"showing show",
       "Show a showing's times, prices, policy and sales",
       "GET /v1/showings/{showing}",
       msg::GetShowing::kRole,
       {kShowing},
       show_showing},
      {"showing prices",
       "List the prices of categories and of single seats",
       "GET /v1/showings/{showing}/prices",
       msg::GetSeatPrices::kRole,
       {kShowing},
       show_prices},
  };
}

}  // namespace usher::api
