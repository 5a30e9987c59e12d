// A venue with one of everything, and a request of each operation. A test fails while one is
// missing.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "tests/server/fakes.hpp"

namespace usher::testing {

// What its things are called. Only the last two must wait until they have been made.
struct VenueThings {
  Uuid id(std::uint8_t number) const { return {{static_cast<std::uint8_t>(venue[0]), number}}; }
  std::vector<msg::Item> seat(std::uint32_t index) const {
    return {{.showing = showing, .seats = {index}}};
  }
  msg::AddShowing add(const std::string& name) const {
    const Instant start = std::chrono::sys_days(std::chrono::year(2999) / 1 / 15);
    return {.name = name,
            .plan = "hall",
            .starts_at = to_ms(start),
            .venue = venue,
            .prices = {{"", 4500}},
            .currency = "EUR",
            .settings = {{"locks_per_second", "none"}, {"offer_time", "10m"}}};
  }
  msg::Book paid_booking(const Uuid& id, std::vector<msg::Item> items,
                         const std::string& paid_by) const {
    return {.order = id,
            .buyer = "li",
            .items = std::move(items),
            .payment = paid_by,
            .amount = 4500,
            .reference = "web-1"};
  }

  std::string venue;
  std::string showing = venue + "-gala";
  std::string past = venue + "-past";
  std::string room = venue + "-room";
  std::string slot = room + "/2999-01-15/08:00";
  std::string payment = venue + "-paid";
  std::string voucher = venue + "-code";
  std::string season = venue + "-season";
  Uuid order = id(1);
  Uuid refund = id(2);
  Uuid set = id(3);
  Uuid batch = id(4);
  Uuid unpaid = id(30);
  Uuid attempt = id(31);
  Uuid alert = id(32);
  std::string code = "NOTYETISSUED";
  std::uint64_t archive = 1;
};

inline std::vector<msg::Operation> requests_to_open(const VenueThings& its) {
  return {
      its.add(its.showing),
      its.add(its.past),
      its.add(its.slot),
      msg::PutPriceList{
          .name = "tuesday", .venue = its.venue, .prices = {{"", 500}}, .currency = "EUR"},
      msg::AddVoucher{.code = its.voucher, .venue = its.venue, .off_share = 1000},
      msg::GenerateVouchers{
          .batch = its.batch, .count = 2, .showings = {its.showing}, .off_share = 1000},
      msg::AddSeason{its.season, {its.showing}, {{"", 4000}}},
      its.paid_booking(its.order, its.seat(0), its.payment),
      its.paid_booking(its.id(5), its.seat(1), its.venue + "-refunded"),
      msg::RefundOrder{.refund = its.refund, .order = its.id(5), .all = true},
      its.paid_booking(its.id(6), {{.showing = its.past, .seats = {0}}}, its.venue + "-archived"),
      msg::Book{its.unpaid, "fa", {{.showing = its.slot, .seats = {1}}}},
      msg::BeginAttempt{its.unpaid, "fa", its.attempt, "stripe", "checkout"},
      msg::RaiseAlert{.alert = its.alert, .refund = its.refund, .message = "the card is closed"},
      msg::BlockSeats{.items = {{its.showing, {9}}}},
      msg::StageChanges{its.set, its.venue},
      msg::CommitChanges{its.set, its.venue},
      msg::CancelShowing{its.past}};
}

// Each names a thing of the venue. What they would make has a name that is free.
inline std::vector<msg::Operation> requests_about(const VenueThings& its) {
  const std::string& showing = its.showing;
  const Uuid& order = its.order;
  const msg::Item best{.showing = showing,
                       .best = msg::BestSeats{.count = 1, .also_in = {its.slot}}};
  return {
      its.add(its.venue + "-new"),
      msg::GetShowing{showing},
      msg::ListShowings{.venue = its.venue},
      msg::GetSeatMap{showing},
      msg::WatchSeatMap{showing},
      msg::GetSeatPrices{showing},
      msg::UpdateShowing{showing, "Renamed"},
      msg::BlockSeats{.items = {{showing, {8}}}},
      msg::UnblockSeats{.items = {{showing, {9}}}},
      msg::ListAllocations{showing},
      msg::GetAttendance{showing},
      msg::ReadArchive{its.archive},
      msg::Lock{its.id(10), "an", its.seat(2)},
      msg::Lock{its.id(11), "bo", {best}},
      msg::Lock{.order = its.id(12), .buyer = "cy", .items = its.seat(3), .season = its.season},
      msg::Book{its.id(13), "di", its.seat(4)},
      msg::BookSeries{{{its.id(14), "ed", {{.showing = its.slot, .seats = {0}}}}}},
      msg::GetOrder{order},
      msg::GetHistory{order},
      msg::GetHistory{its.id(6)},
      msg::DeclinePayment{its.unpaid, "card-1"},
      msg::ListRefunds{.venue = its.venue},
      msg::ListOrders{.showing = showing},
      msg::GetTickets{order},
      msg::Renew{order, "li"},
      msg::Checkout{order, "li"},
      msg::Release{order, "li"},
      msg::Sell{order, its.payment + "-again", 4500, "EUR"},
      msg::GetPayment{its.payment},
      msg::GetPayment{its.venue + "-archived"},
      msg::ListRefunds{.showing = its.past},
      msg::SettleRefund{its.refund},
      msg::BeginAttempt{its.unpaid, "", its.id(33), "wechat", "native"},
      msg::NoteAttempt{its.attempt, "cs_1"},
      msg::GetAttempt{its.attempt},
      msg::EndAttempt{its.attempt},
      msg::RaiseAlert{.alert = its.id(34), .venue = its.venue, .message = "a wrong key"},
      msg::ClearAlert{its.alert},
      msg::ScanTicket{its.code, its.id(15)},
      msg::UnscanTicket{its.code, its.id(16)},
      msg::ReissueTicket{order, "li", its.code},
      msg::CheckIn{order, "li"},
      msg::StepOut{order, "li"},
      msg::Leave{order, "li"},
      msg::Extend{order, "li", 1, its.id(17)},
      msg::GetRoomDay{its.room, "2999-01-15"},
      msg::ListRoomDates{.venue = its.venue},
      msg::Swap{order, "li", 1, its.seat(7)},
      msg::Move{.order = order, .items = its.seat(0), .change = its.id(18)},
      msg::GiveBack{.order = order, .buyer = "li", .showing = showing, .change = its.id(19)},
      msg::Reclaim{.order = order, .buyer = "li", .showing = showing, .change = its.id(20)},
      msg::Transfer{order, "li", "an", its.id(21)},
      msg::Exchange{order, "li", its.id(22), its.seat(1)},
      msg::Cancel{order, "li"},
      msg::RefundOrder{.refund = its.id(23), .order = order, .all = true},
      msg::JoinQueue{showing, "li"},
      msg::GetQueuePlace{showing, "li"},
      msg::GetQueue{showing},
      msg::JoinWaitlist{.showing = showing, .buyer = "li", .quantity = 6, .change = its.id(24)},
      msg::GetWaitlistPlace{showing, "li"},
      msg::LeaveWaitlist{showing, "li"},
      msg::GetWaitlist{showing},
      msg::AddVoucher{.code = its.voucher + "-new", .showings = {showing}, .off_share = 1000},
      msg::GenerateVouchers{.batch = its.id(25), .count = 1, .venue = its.venue, .off_share = 1000},
      msg::GetVoucher{its.voucher},
      msg::RevokeVoucher{its.voucher},
      msg::AddSeason{its.season + "-new", {showing}, {{"", 4000}}},
      msg::GetSeason{its.season},
      msg::PutPriceList{
          .name = "monday", .venue = its.venue, .prices = {{"", 1}}, .currency = "EUR"},
      msg::GetPriceList{"tuesday", its.venue},
      msg::ListPriceLists{its.venue},
      msg::CheckChanges{its.venue, {{.cancel = msg::CancelShowing{showing}}}},
      msg::StageChanges{its.id(26), its.venue, {{.add = its.add(its.venue + "-staged")}}},
      msg::DropChanges{its.id(26), its.venue},
      msg::CommitChanges{its.set, its.venue},
      msg::GetChangeSet{its.set, its.venue},
      msg::ReopenShowing{showing},
      msg::ArchiveShowing{its.past},
      msg::CancelShowing{showing}};
}

// They name nothing of a venue, and any token may send them.
inline std::vector<msg::Operation> requests_to_browse() {
  return {msg::GetStatus{},
          msg::GetShardMap{},
          msg::GetPlan{"hall"},
          msg::GetProduction{"film"},
          msg::ListProductions{},
          msg::ReadEvents{},
          msg::ListShowings{.limit = 1},
          msg::ListShowings{.title = "south"},
          msg::ListShowings{.room = "south-room"},
          msg::ListOrders{.limit = 1},
          msg::ListOrders{.buyer = "li", .limit = 1},
          msg::ListOrders{.limit = 1, .reference = "web-1"},
          msg::ListOrders{.payment = "south-paid"},
          msg::ListRefunds{.limit = 1},
          msg::ListRefunds{.include_settled = true, .limit = 1},
          msg::ListRefunds{.buyer = "li", .in_full = true},
          msg::ListRefunds{.order = VenueThings{"south"}.id(5)},
          msg::ListRefunds{.payment = "south-refunded"},
          msg::ListRefunds{.for_showing = "south-gala"},
          msg::ListOrders{.buyer = "li", .limit = 1, .in_full = true},
          msg::ListOrders{.payment = "south-archived", .in_full = true},
          msg::ListPlans{.limit = 1},
          msg::ListHalls{.limit = 1},
          msg::ListWaitlists{.limit = 1},
          msg::ListPayments{.limit = 1},
          msg::ListAttempts{.limit = 1},
          msg::ListAttempts{.order = VenueThings{"south"}.unpaid},
          msg::ListAlerts{.limit = 1},
          msg::ListFilings{},
          msg::ListRoomDates{.limit = 1},
          msg::ListVouchers{.limit = 1},
          msg::ListSeasons{.limit = 1},
          msg::ListPriceLists{.limit = 1}};
}

// The plan "field" and the production "film" are the head office's.
inline std::vector<msg::Operation> requests_for_head_office() {
  return {msg::TakeSnapshot{},
          msg::BeginBackup{},
          msg::ReadSnapshot{1},
          msg::ReadJournal{1, 1},
          msg::GetMetrics{},
          msg::PlaceVenue{"north", "east"},
          msg::AddBan{"li"},
          msg::LiftBan{"li"},
          msg::ListBans{},
          msg::ImportPlan{"field", {}, {{"grass", "", 1}}},
          msg::PutProduction{"film", "Another", 1000},
          msg::RetireProduction{"film"},
          msg::PutPriceList{.name = "all", .prices = {{"", 1}}, .currency = "EUR"},
          msg::AddVoucher{.code = "all", .off_share = 1000},
          msg::GenerateVouchers{.batch = {{1}}, .count = 1, .off_share = 1000},
          server::gala_after({})};
}

}  // namespace usher::testing
