// The demo's cinema: a week's programme, and enough trade that each of the staff's screens has
// something to show.

#include <algorithm>
#include <array>

#include <boost/json/parse.hpp>
#include <fmt/format.h>

#include "base/random.hpp"
#include "cli/demo/venues.hpp"

namespace usher::cli {
namespace {

constexpr const char* kCinema = "Lantern Cinema";

constexpr std::string_view kCinemaGrid = R"(mark p = premium
mark l = sofa, couple
     --------- screen ---------
A:    aao oooooooooooo oaa
B:   oooo oooooooooooo oooo
C:  ooooo oooooooooooo ooooo
D:  ooooo oooooooooooo ooooo
E:  ooooo pppppppppppp ooooo
F:  ooooo pppppppppppp ooooo
G:  ooooo pppppppppppp ooooo
H:  ooooo oooooooooooo ooooo
J:  ooooo ooooxxxxoooo ooooo
K:   llll llllllllllll llll
)";

constexpr std::string_view kStudioGrid = R"(mark l = sofa, couple
   -- screen --
A:  oooooooo
B:  oooooooo
C:  llllllll
)";

struct Film {
  const char* name;
  const char* title;
  const char* title_zh;
  const char* format;
  const char* rating;
  const char* length;
  const char* hall;
  std::array<const char*, 2> times;
  const char* synopsis;
  const char* synopsis_zh;
};
constexpr std::array<Film, 3> kNewFilms{{
    {"lighthouse",
     "The Lighthouse Cartographer",
     "灯塔绘图师",
     "2D",
     "12",
     "118m",
     "Screen 1",
     {"15:10", "19:30"},
     "A map maker finds an island that moves a mile every night.",
     "一位绘图师发现了一座每晚漂移一英里的小岛。"},
    {"orbit",
     "Nine Minutes to Orbit",
     "入轨前九分钟",
     "3D",
     "15",
     "134m",
     "Screen 2",
     {"17:00", "20:45"},
     "The countdown is over, and the wrong crew is on board.",
     "倒计时已结束，船上却是另一组船员。"},
    {"dumplings",
     "Dumplings for a Dragon",
     "给龙包饺子",
     "2D",
     "U",
     "92m",
     "Screen 3",
     {"11:00", "16:20"},
     "A small cook takes on a very large customer.",
     "小小厨师迎来了一位特大号的客人。"},
}};
constexpr Film kOldFilm{"tram",
                        "The Last Tram",
                        "末班电车",
                        "35 mm",
                        "U",
                        "74m",
                        "Studio",
                        {"18:15", "21:00"},
                        "A silent classic, with a live piano.",
                        "默片经典，钢琴现场伴奏。"};

// Yuan are all that WeChat Pay takes.
constexpr std::string_view kCinemaPrices = R"({
  "name": "Standard",
  "currency": "CNY",
  "prices": [{"amount": "45"}, {"category": "premium", "amount": "60"},
             {"category": "sofa", "amount": "75"}],
  "types": [{"type": "child", "amount": "25"}, {"type": "student", "amount": "35"},
            {"type": "child", "category": "premium", "amount": "40"}],
  "staff_types": ["comp"],
  "ticket_fees": [{"label": "booking", "amount": "2"}]
})";

// A film's showings, soonest first.
using FilmRun = std::vector<msg::Showing>;

Result<FilmRun, api::Problem> schedule_film(client::Client& engine, const DemoCalendar& calendar,
                                            const Film& film, const std::string& plan) {
  const boost::json::object details{{"poster", fmt::format("/demo/{}.svg", film.name)},
                                    {"format", film.format},
                                    {"rating", film.rating},
                                    {"synopsis", film.synopsis},
                                    {"title_zh", film.title_zh},
                                    {"synopsis_zh", film.synopsis_zh}};
  USHER_TRY(api::invoke(api::endpoints::kPutProduction, engine,
                        {{"production", film.name},
                         {"title", film.title},
                         {"length", film.length},
                         {"details", details}}));
  // At any hour of the day, the next showing admits.
  const boost::json::object rules{{"entry_before", "24h"},
                                  {"refund_before", "1h"},
                                  {"transfer", "buyer"},
                                  {"offer_time", "30m"}};
  USHER_TRY(api::invoke(api::endpoints::kSchedule, engine,
                        {{"production", film.name},
                         {"plan", plan},
                         {"venue", kCinema},
                         {"hall", film.hall},
                         {"from", calendar.date_in(0)},
                         {"days", 7},
                         {"at", boost::json::array{film.times[0], film.times[1]}},
                         {"zone", calendar.zone},
                         {"price_list", "Standard"},
                         {"preset", "cinema"},
                         {"settings", rules}}));
  USHER_TRY_LET(page, engine.call(msg::ListShowings{.limit = 100, .production = film.name}));
  return std::move(page.showings);
}

// Sells pairs of seats, of which one in four is sold at the counter.
Result<std::vector<msg::Order>, api::Problem> sell_some_pairs(client::Client& engine,
                                                              const msg::ImportPlan& hall,
                                                              const msg::Showing& showing,
                                                              std::size_t tries, Random& random) {
  std::vector<msg::Operation> requests;
  for (std::size_t party = 0; party < tries; ++party) {
    const auto seat = static_cast<std::uint32_t>(random.below(hall.seats.size()));
    if (!hall.seats[seat].joins_next || hall.seats[seat].kind != msg::SeatKind::standard) continue;
    const std::vector<msg::Item> pair{
        {.showing = showing.name, .seats = {seat, seat + 1}, .plan_id = showing.plan_id}};
    std::vector<msg::TypeCount> types;
    if (party % 3 == 0) types.push_back({party % 2 == 0 ? "child" : "student", 1});
    if (party % 4 == 0) {
      requests.emplace_back(msg::Book{.order = random.uuid(),
                                      .buyer = "walk-in",
                                      .items = pair,
                                      .counter = true,
                                      .method = party % 8 == 0 ? "cash" : "card",
                                      .till = "Foyer",
                                      .types = std::move(types)});
    } else {
      requests.emplace_back(
          msg::Lock{.order = random.uuid(),
                    .buyer = fmt::format("filmgoer-{:06}", random.below(1'000'000)),
                    .items = pair,
                    .types = std::move(types),
                    .voucher = party % 7 == 1 ? "WELCOME" : ""});
    }
  }
  USHER_TRY_LET(orders, take_demo_seats(engine, std::move(requests)));
  std::vector<msg::Operation> payments;
  for (const msg::Order& order : orders) {
    if (order.counter) continue;
    payments.emplace_back(msg::Sell{.order = order.order,
                                    .payment = "test-" + to_string(order.order),
                                    .amount = order.total,
                                    .method = "online"});
  }
  return take_demo_seats(engine, std::move(payments));
}

// One party is refunded, and every other one of the rest has come early.
Result<void, api::Problem> refund_and_admit(client::Client& engine,
                                            const std::vector<msg::Order>& orders, Random& random) {
  if (orders.empty()) return {};
  USHER_TRY(api::invoke(
      api::endpoints::kRefundOrder, engine,
      {{"order", to_string(orders.front().order)}, {"refund", to_string(random.uuid())}}));
  std::vector<msg::Operation> scans;
  for (std::size_t at = 1; at < orders.size(); at += 2) {
    USHER_TRY_LET(held, engine.call(msg::GetTickets{.order = orders[at].order}));
    for (const msg::Ticket& ticket : held.tickets) {
      scans.emplace_back(
          msg::ScanTicket{.code = ticket.code, .scan = random.uuid(), .gate = "Foyer"});
    }
  }
  USHER_TRY(take_demo_seats(engine, std::move(scans)));
  return {};
}

// A club takes the whole studio, and others wait for a seat.
Result<void, api::Problem> sell_out_studio(client::Client& engine, const msg::Showing& showing,
                                           Random& random) {
  for (int row = 0; row < 3; ++row) {
    USHER_TRY(api::invoke(api::endpoints::kBook, engine,
                          {{"order", to_string(random.uuid())},
                           {"buyer", "film-club"},
                           {"showings", boost::json::array{boost::json::value(showing.name)}},
                           {"best", 8},
                           {"counter", true},
                           {"till", "Foyer"}}));
  }
  for (std::uint32_t party = 1; party <= 3; ++party) {
    USHER_TRY(engine.call(
        msg::JoinWaitlist{.showing = showing.name,
                          .buyer = fmt::format("filmgoer-{:06}", random.below(1'000'000)),
                          .quantity = party,
                          .change = random.uuid()}));
  }
  return {};
}

Result<void, api::Problem> open_cinema_season(client::Client& engine,
                                              const boost::json::array& showings, Random& random) {
  constexpr const char* kSeason = "Three Premieres";
  const auto prices = boost::json::parse(R"([{"amount": "108"},
      {"category": "premium", "amount": "144"}, {"category": "sofa", "amount": "180"}])");
  USHER_TRY(api::invoke(api::endpoints::kAddSeason, engine,
                        {{"season", kSeason}, {"showings", showings}, {"prices", prices}}));
  USHER_TRY(api::invoke(api::endpoints::kBook, engine,
                        {{"order", to_string(random.uuid())},
                         {"buyer", "film-club"},
                         {"season", kSeason},
                         {"best", 2},
                         {"counter", true},
                         {"till", "Foyer"}}));
  return {};
}

}  // namespace

Result<void, api::Problem> open_demo_cinema(client::Client& engine, const DemoCalendar& calendar) {
  USHER_TRY_LET(hall, import_demo_grid(engine, "cinema", kCinemaGrid));
  USHER_TRY_LET(studio, import_demo_grid(engine, "studio", kStudioGrid));
  USHER_TRY(api::invoke(api::endpoints::kPutPriceList, engine,
                        boost::json::parse(kCinemaPrices).as_object()));
  USHER_TRY(api::invoke(api::endpoints::kAddVoucher, engine,
                        {{"code", "WELCOME"}, {"venue", kCinema}, {"off", "10%"}}));
  SeededRandom random(1);
  USHER_TRY(api::invoke(api::endpoints::kGenerateVouchers, engine,
                        {{"batch", to_string(random.uuid())},
                         {"count", 3},
                         {"prefix", "GIFT"},
                         {"venue", kCinema},
                         {"off", "100%"}}));

  boost::json::array season;
  for (const Film& film : kNewFilms) {
    USHER_TRY_LET(run, schedule_film(engine, calendar, film, hall.name));
    for (std::size_t at = 0; at < run.size(); ++at) {
      // The sooner a showing is, the fuller.
      const std::size_t tries = (60 + random.below(60)) / (at + 1);
      USHER_TRY_LET(orders, sell_some_pairs(engine, hall, run[at], tries, random));
      if (at == 0) USHER_TRY(refund_and_admit(engine, orders, random));
    }
    // One evening of each film, on the last three days.
    season.emplace_back(run[run.size() - 5 + 2 * season.size()].name);
  }
  USHER_TRY(open_cinema_season(engine, season, random));

  USHER_TRY_LET(run, schedule_film(engine, calendar, kOldFilm, studio.name));
  return sell_out_studio(engine, run.front(), random);
}

}  // namespace usher::cli
