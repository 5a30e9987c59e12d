#include "tests/fuzz/script.hpp"

#include "tests/support/fake_clock.hpp"

namespace usher::fuzz {
namespace {

using namespace std::chrono_literals;

Uuid numbered(std::uint8_t number) { return {{number}}; }

std::int64_t after_epoch(Duration time) { return to_ms(testing::kTestEpoch + time); }

std::vector<msg::Item> seat_in(const char* showing, std::uint32_t seat) {
  return {{showing, {seat}}};
}

msg::ImportPlan plan_of_one_row(const char* name, std::initializer_list<const char*> numbers) {
  msg::ImportPlan plan{.name = name, .areas = {{.name = "floor", .capacity = 4}}};
  for (const char* number : numbers) {
    const auto x = static_cast<float>(plan.seats.size());
    plan.seats.push_back({.id = number, .row = "A", .number = number, .x = x});
  }
  return plan;
}

// From the epoch until 08:30.
void play_study_room(const Ask& ask) {
  constexpr const char* kSlot = "room/2027-01-15/08:00";
  ask(0s, msg::AddShowing{.name = kSlot,
                          .plan = "stage",
                          .starts_at = after_epoch(0s),
                          .zone = "Asia/Kathmandu",
                          .settings = {{"check_in_after", "20m"},
                                       {"away_time", "10m"},
                                       {"no_show_limit", "1"},
                                       {"no_show_pause", "1h"}}});
  ask(0s, msg::Book{numbered(1), "li", seat_in(kSlot, 0)});
  ask(0s, msg::Book{numbered(2), "wu", seat_in(kSlot, 1)});
  const auto code_in = [](const msg::Answer& answer) {
    return std::get<msg::Tickets>(answer).tickets[0].code;
  };
  const std::string lost = code_in(ask(0s, msg::GetTickets{numbered(1)}));
  const std::string code = code_in(ask(0s, msg::ReissueTicket{numbered(1), "li", lost}));
  ask(0s, msg::ScanTicket{code, numbered(1)});
  ask(0s, msg::UnscanTicket{code, numbered(1)});
  ask(0s, msg::ScanTicket{code, numbered(2)});
  ask(0s, msg::CheckIn{numbered(1), "li"});
  ask(10min, msg::StepOut{numbered(1), "li", 2});
  ask(6min, msg::Leave{numbered(1), "li"});
  ask(14min, msg::GetRoomDay{"room", "2027-01-15"});
  ask(0s, msg::ListRoomDates{.from_date = "2027-01-14"});
}

// It ends with the showing cancelled and archived, and a month gone by.
void play_gala(const Ask& ask) {
  ask(0s, msg::AddShowing{.name = "gala",
                          .plan = "stage",
                          .starts_at = after_epoch(24h),
                          .prices = {{"", 1000}},
                          .settings = {{"admit_per_second", "1"}},
                          .stages = {{"standard", after_epoch(31min)}}});
  ask(0s, msg::JoinQueue{"gala", "li"});
  ask(0s, msg::BlockSeats{{{"gala", {3}}}});
  ask(0s, msg::BlockSeats{{{"gala", {2}}}, "fans"});
  ask(0s, msg::UnblockSeats{{{"gala", {3}}}});
  ask(0s, msg::UnblockSeats{{{"gala"}}, "fans"});
  ask(0s, msg::UpdateShowing{.showing = "gala", .title = "Gala"});
  ask(1min,
      msg::Lock{
          .order = numbered(3), .buyer = "li", .items = seat_in("gala", 0), .device = "phone"});
  ask(1s, msg::Renew{numbered(3), "li"});
  ask(0s, msg::Swap{numbered(3), "li", 2, {{"gala", {0, 1}}}});
  ask(0s, msg::Checkout{numbered(3), "li"});
  ask(0s, msg::Sell{numbered(3), "first", 2000});
  ask(0s, msg::Sell{numbered(3), "second", 2000});
  ask(0s,
      msg::RefundOrder{.refund = numbered(1), .order = numbered(3), .items = seat_in("gala", 1)});
  ask(0s, msg::RefundOrder{.refund = numbered(2), .order = numbered(3), .amount = 500});
  const auto second = std::get<msg::Payment>(ask(0s, msg::GetPayment{"second"}));
  ask(0s, msg::SettleRefund{second.refunds[0].refund});
  ask(0s, msg::Book{numbered(4), "li", seat_in("gala", 2)});
  ask(0s, msg::Cancel{numbered(4), "li"});
  ask(0s, msg::Book{numbered(7), "li", seat_in("gala", 2), {{"coupon", -100}}});
  ask(0s, msg::Sell{numbered(7), "afterwards", 900});
  ask(0s, msg::Lock{numbered(5), "li", seat_in("gala", 3)});
  ask(0s, msg::CancelShowing{"gala"});
  ask(1s, msg::ReopenShowing{"gala"});
  ask(0s, msg::CancelShowing{"gala"});
  ask(1s, msg::ArchiveShowing{"gala"});
  ask(1s, msg::ListShowings{});
  ask(31 * 24h, msg::ListPayments{});
}

msg::AddShowing showing_on(const char* name, std::chrono::days day) {
  return {.name = name,
          .plan = "stage",
          .starts_at = after_epoch(day),
          .prices = {{"", 1000}},
          .currency = "EUR",
          .settings = {{"offer_time", "10m"}, {"refund_before", "1h"}, {"transfer", "buyer"}}};
}

std::vector<msg::Item> floor_of(const char* showing, std::uint32_t quantity) {
  return {{.showing = showing, .area = "floor", .quantity = quantity}};
}

void lock_and_pay(const Ask& ask, msg::Operation request, const char* payment) {
  const auto order = std::get<msg::Order>(ask(0s, std::move(request)));
  ask(0s, msg::Sell{order.order, payment, order.to_pay, "EUR"});
}

void play_vouchers(const Ask& ask) {
  ask(0s, msg::BlockSeats{{{.showing = "play", .area = "floor", .quantity = 2}}, "club"});
  ask(0s, msg::AddVoucher{.code = "Club 30",
                          .showings = {"play"},
                          .off_share = 3000,
                          .allocation = "club",
                          .uses = 4,
                          .uses_per_buyer = 2});
  ask(0s, msg::Book{.order = numbered(30),
                    .buyer = "li",
                    .items = floor_of("play", 1),
                    .voucher = "club-30"});
  const auto batch =
      std::get<msg::VoucherBatch>(ask(0s, msg::GenerateVouchers{.batch = numbered(30),
                                                                .count = 2,
                                                                .prefix = "GIFT-",
                                                                .venue = "main",
                                                                .off_amount = 250,
                                                                .currency = "EUR"}));
  ask(0s, msg::RevokeVoucher{batch.codes[0]});
  ask(0s, msg::GetVoucher{"CLUB30"});
  ask(0s, msg::ListVouchers{.prefix = "gift"});
}

// It ends with an open attempt and an alert. In an hour another attempt will be forgotten, and so
// will an order whose refund is due.
void play_providers(const Ask& ask) {
  const std::string payment = "pi_" + std::string(252, '7');
  ask(0s, showing_on("recital", std::chrono::days(304)));
  ask(0s, msg::Book{numbered(60), "li", seat_in("recital", 0)});
  ask(0s, msg::BeginAttempt{numbered(60), "li", numbered(1), "wechat", "native"});
  ask(0s, msg::BeginAttempt{numbered(60), "li", numbered(2), "stripe", "checkout"});
  ask(0s, msg::NoteAttempt{numbered(2), "cs_1"});
  ask(0s, msg::DeclinePayment{numbered(60), "pi_1", "stripe", "card"});
  ask(0s, msg::Sell{numbered(60), payment, 1000, "EUR"});
  ask(0s, msg::EndAttempt{numbered(2), payment});
  ask(0s, msg::GetAttempt{numbered(1)});
  ask(0s, msg::ListAttempts{numbered(60)});
  ask(0s, msg::RefundOrder{.refund = numbered(60), .order = numbered(60), .all = true});
  ask(0s, msg::RaiseAlert{numbered(1), "main", "stripe", payment, numbered(60), "no such card"});
  ask(0s, msg::RaiseAlert{.alert = numbered(2), .provider = "wechat", .message = "a wrong key"});
  ask(0s, msg::ClearAlert{numbered(2)});
  ask(0s, msg::ListAlerts{});
  ask(0s, msg::GetHistory{numbered(60)});
  ask(0s, msg::Lock{numbered(61), "wu", seat_in("recital", 1)});
  ask(0s, msg::Sell{numbered(61), "too little", 1, "EUR"});
  ask(0s, msg::Release{numbered(61), "wu"});
}

// The money of one payment goes through four orders, and a second joins it on the way.
void play_handovers(const Ask& ask) {
  lock_and_pay(ask,
               msg::Lock{.order = numbered(31),
                         .buyer = "li",
                         .items = {{"play", {0, 1}}},
                         .types = {{"child", 1}},
                         .reference = "shop-31"},
               "family");
  ask(0s,
      msg::Exchange{numbered(31), "li", numbered(32), seat_in("home-1", 3), seat_in("play", 1)});
  lock_and_pay(ask, msg::Exchange{numbered(32), "li", numbered(33), seat_in("play", 2)}, "top-up");
  ask(0s, msg::Transfer{numbered(33), "li", "wu", numbered(34)});
  ask(0s, msg::Cancel{numbered(34), "wu"});
  ask(0s, msg::Exchange{.order = numbered(31),
                        .buyer = "li",
                        .new_order = numbered(35),
                        .items = {{"play", {2, 3}}},
                        .types = {{"child", 1}}});
}

// It ends with one ticket resold and one still on offer.
void play_season(const Ask& ask) {
  ask(0s, msg::AddSeason{"league", {"home-1", "home-2"}, {{"", 1501}}});
  ask(0s, msg::GetSeason{"league"});
  ask(0s, msg::ListSeasons{});
  lock_and_pay(
      ask,
      msg::Lock{
          .order = numbered(36), .buyer = "zhu", .items = {{"home-1", {0, 1}}}, .season = "league"},
      "season");
  ask(0s, msg::GiveBack{numbered(36), "zhu", "home-1", {}, numbered(1)});
  ask(0s, msg::Reclaim{numbered(36), "zhu", "home-1", seat_in("home-1", 0), numbered(2)});
  lock_and_pay(ask, msg::Lock{numbered(37), "wu", seat_in("home-1", 1)}, "resale");
  ask(1s, msg::GiveBack{numbered(36), "zhu", "home-2", seat_in("home-2", 0), numbered(3)});
}

// One list ends with an entry that waits, one that has lapsed and an offer. The other is archived.
void play_waitlists(const Ask& ask) {
  ask(0s, msg::Lock{numbered(38), "li", floor_of("home-2", 4)});
  for (const char* buyer : {"qian", "wu", "sun"}) {
    ask(0s, msg::JoinWaitlist{"home-2", buyer, 3, "", "floor", numbered(1)});
  }
  ask(0s, msg::LeaveWaitlist{"home-2", "qian"});
  ask(0s, msg::Release{numbered(38), "li"});
  ask(1s, msg::GetWaitlistPlace{"home-2", "wu"});
  ask(0s, msg::GetWaitlist{"home-2"});

  ask(0s, showing_on("friendly", std::chrono::days(303)));
  ask(0s, msg::Book{numbered(39), "li", floor_of("friendly", 4)});
  ask(0s, msg::JoinWaitlist{"friendly", "wu", 1, "", "floor"});
  ask(0s, msg::CancelShowing{"friendly"});
  ask(1s, msg::ArchiveShowing{"friendly"});
  ask(1s, msg::GetShowing{"friendly"});
}

void play_box_office(const Ask& ask) {
  msg::AddShowing play = showing_on("play", std::chrono::days(300));
  play.types = {{"child", "", 500}};
  play.staff_types = {"comp"};
  play.ticket_fees = {{"booking", 100}};
  play.order_fees = {{"handling", 200}};
  ask(0s, play);
  ask(0s, showing_on("home-1", std::chrono::days(301)));
  ask(0s, showing_on("home-2", std::chrono::days(302)));
  play_vouchers(ask);
  play_handovers(ask);
  play_season(ask);
  play_waitlists(ask);
}

msg::ShowingChange screening(const char* name, std::chrono::days day) {
  return {.add = msg::AddShowing{.name = name,
                                 .plan = "stage",
                                 .starts_at = after_epoch(day),
                                 .venue = "rex",
                                 .settings = {{"entry_before", "none"}, {"re_entry", "allow"}},
                                 .production = "metropolis",
                                 .price_list = "tuesday"}};
}

// It ends with the showings `early` and `late`, and a day gone by.
void play_programme(const Ask& ask) {
  msg::PutProduction film{"metropolis", "Metropolis", Duration(153min).count(), {{"rating", "PG"}}};
  ask(0s, film);
  ask(0s, msg::PutPriceList{"tuesday", "", {{"", 800}}, "EUR", {{"child", "", 400}}});
  const std::vector week{screening("early", std::chrono::days(200)),
                         screening("late", std::chrono::days(201))};
  ask(0s, msg::CheckChanges{"rex", week});
  ask(0s, msg::StageChanges{numbered(1), "rex", week});
  ask(0s, msg::CommitChanges{numbered(1), "rex"});
  ask(1s, msg::GetChangeSet{numbered(1), "rex"});
  ask(0s, msg::StageChanges{numbered(2), "rex", {{.cancel = msg::CancelShowing{"late"}}}});
  ask(0s, msg::DropChanges{numbered(2), "rex"});
  film.title = "Metropolis, restored";
  ask(1s, film);
  ask(1s, msg::RetireProduction{"metropolis"});
  ask(25h, msg::GetProduction{"metropolis"});
  ask(0s, msg::ListProductions{});
  ask(0s, msg::GetPriceList{"tuesday", "rex"});
  ask(0s, msg::ListPriceLists{});
}

// One order ends with a ticket in each of two plans, and a seat that is to be blocked.
void play_moves(const Ask& ask) {
  lock_and_pay(ask, msg::Lock{numbered(50), "li", {{"early", {0, 1}}}}, "matinee");
  ask(0s, msg::Move{.order = numbered(50),
                    .items = seat_in("early", 2),
                    .give = seat_in("early", 0),
                    .block_old = true,
                    .change = numbered(1)});
  ask(0s, msg::BlockSeats{.items = {{"early", {1, 2}}}, .when_free = true});
  ask(0s, msg::RefundOrder{
              .refund = numbered(50), .order = numbered(50), .items = seat_in("early", 1)});
  ask(0s, plan_of_one_row("studio", {"0", "1", "2", "3a"}));
  ask(0s, msg::UpdateShowing{.showing = "early", .plan = "studio", .moves = {{"3", "3a"}}});
  ask(0s, msg::Lock{numbered(51), "wu", seat_in("early", 0)});

  const auto tickets = std::get<msg::Tickets>(ask(0s, msg::GetTickets{numbered(50)}));
  ask(0s, msg::ScanTicket{tickets.tickets[0].code, numbered(50), "", "north"});
  ask(0s, msg::ScanTicket{tickets.tickets[0].code, numbered(51), "", "south", true});
  ask(0s, msg::GetAttendance{"early"});
}

void play_stays(const Ask& ask) {
  const auto add_slot = [&](const char* name, Duration start) {
    ask(0s, msg::AddShowing{.name = name,
                            .plan = "stage",
                            .starts_at = after_epoch(start),
                            .ends_at = after_epoch(start + 1h),
                            .venue = "library",
                            .settings = {{"check_in_after", "20m"}}});
    return seat_in(name, 0);
  };
  const auto first = add_slot("desks/2027-08-03/08:00", 200 * 24h);
  add_slot("desks/2027-08-03/09:00", 200 * 24h + 1h);
  const auto second = add_slot("desks/2027-08-10/08:00", 207 * 24h);
  ask(0s, msg::BookSeries{{{numbered(52), "zhou", first}, {numbered(53), "zhou", second}}});
  ask(0s, msg::Extend{numbered(52), "zhou", after_epoch(200 * 24h + 2h), numbered(54)});
}

void play_launch(const Ask& ask) {
  ask(0s, msg::AddShowing{.name = "tour",
                          .plan = "stage",
                          .starts_at = after_epoch(400 * 24h),
                          .group = "tour",
                          .settings = {{"admit_per_second", "1"},
                                       {"limit_scope", "group"},
                                       {"abandon_limit", "1"},
                                       {"abandon_pause", "300d"}}});
  for (const char* buyer : {"tout", "li", "wu"}) ask(0s, msg::JoinQueue{"tour", buyer});
  ask(0s,
      msg::Lock{
          .order = numbered(6), .buyer = "tout", .items = seat_in("tour", 0), .duration_ms = 1});
  ask(1s, msg::AddBan{.buyer = "wu"});
  ask(-8h, msg::LiftBan{.buyer = "wu"});
  ask(0s, msg::AddBan{.device = "farm", .reason = "resale"});
}

}  // namespace

void play_script(const Ask& ask) {
  ask(0s, plan_of_one_row("stage", {"1", "2", "3", "4"}));
  play_study_room(ask);
  play_gala(ask);
  play_providers(ask);
  play_programme(ask);
  play_moves(ask);
  play_stays(ask);
  play_box_office(ask);
  play_launch(ask);
  // A set stays open, so that a snapshot has a staged change.
  ask(0s, msg::StageChanges{numbered(3), "rex", {{.block = msg::ShowingSeats{"late", {0}}}}});
}

}  // namespace usher::fuzz
