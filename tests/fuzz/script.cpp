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
  msg::ImportPlan plan{.name = "stage", .areas = {{.name = "floor", .capacity = 4}}};
  for (const char* number : {"1", "2", "3", "4"}) {
    const auto x = static_cast<float>(plan.seats.size());
    plan.seats.push_back({.id = number, .row = "A", .number = number, .x = x});
  }
  ask(0s, plan);
  play_study_room(ask);
  play_gala(ask);
  play_launch(ask);
}

}  // namespace usher::fuzz
