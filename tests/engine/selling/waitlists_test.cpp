// Waiting lists: who gets seats that come free.

#include <numeric>

#include "tests/engine/box_office.hpp"
#include "tests/engine/recorded_events.hpp"

namespace usher::engine {
namespace {

using msg::WaitlistState;

// Row A is sold seat by seat, and the rest is blocked.
class WaitingLists : public BoxOffice {
 protected:
  void SetUp() override {
    BoxOffice::SetUp();
    send(msg::UpdateShowing{.showing = "gala", .settings = {{"offer_time", "1h"}}});
    for (std::uint32_t seat = 0; seat < 10; ++seat) {
      sold_.push_back(buy("fan", {seats({seat})}, "wx-" + std::to_string(seat)));
    }
    Seats rest(30);
    std::iota(rest.begin(), rest.end(), 10);
    send(msg::BlockSeats{{{"gala", rest}}});
  }

  Outcome<msg::WaitlistPlace> join(const std::string& buyer, std::uint32_t quantity) {
    return send(msg::JoinWaitlist{
        .showing = "gala", .buyer = buyer, .quantity = quantity, .change = random.uuid()});
  }
  msg::WaitlistPlace place_of(const std::string& buyer) {
    return send(msg::GetWaitlistPlace{"gala", buyer}).answer;
  }
  void give_up(std::uint32_t seat) { send(msg::RefundOrder{random.uuid(), sold_[seat]}); }

  std::vector<Uuid> sold_;
};

TEST_F(WaitingLists, AFreedSeatIsOfferedBeforeThePublicCanLockIt) {
  EXPECT_EQ(join("li", 1)->ahead, 0);
  EXPECT_EQ(join("wu", 1)->ahead, 1);
  give_up(3);
  restart();
  EXPECT_EQ(send(lock_of("quick", {seats({3})})).status, Status::seat_taken);
  const msg::WaitlistPlace place = place_of("li");
  EXPECT_EQ(std::pair(place.state, place.expires_at), std::pair(WaitlistState::offered, in_ms(1h)));
  EXPECT_EQ(events_in(journal).back().type, msg::EventType::waitlist_offered);
  EXPECT_EQ(place_of("wu").ahead, 0);
  send(msg::Sell{place.order, "wx-li", 4500});
  EXPECT_EQ(place_of("li").state, WaitlistState::bought);
}

TEST_F(WaitingLists, ALargerPartyKeepsItsPlace) {
  join("pair", 2);
  join("li", 1);
  join("wu", 1);
  give_up(0);
  wait(1ms);
  EXPECT_EQ(place_of("li").state, WaitlistState::offered);
  send(msg::UnblockSeats{{{"gala", {10, 11}}}});
  wait(1ms);
  EXPECT_EQ(place_of("pair").state, WaitlistState::offered);
  EXPECT_EQ(place_of("wu").state, WaitlistState::waiting);
}

TEST_F(WaitingLists, AnOfferThatRunsOutOrIsLeftGoesToTheNext) {
  const msg::JoinWaitlist first{
      .showing = "gala", .buyer = "li", .quantity = 1, .change = random.uuid()};
  send(first);
  join("wu", 1);
  join("ma", 1);
  give_up(0);
  wait(1ms);
  EXPECT_EQ(send(msg::Renew{place_of("li").order, "li"})->version, 1);
  wait(1h);
  EXPECT_EQ(send(first)->state, WaitlistState::lapsed);
  EXPECT_EQ(send(msg::LeaveWaitlist{"gala", "wu"})->state, WaitlistState::lapsed);
  EXPECT_EQ(place_of("ma").state, WaitlistState::offered);
  const auto list = send(msg::GetWaitlist{"gala"});
  EXPECT_EQ(std::tuple(list->waiting, list->offered, list->lapsed), std::tuple(0, 1, 2));
}

TEST_F(WaitingLists, NoOfferIsMadeInAPauseAndNoneOutlastsTheSale) {
  join("li", 1);
  send(msg::UpdateShowing{.showing = "gala", .paused = true});
  give_up(0);
  wait(1s);
  EXPECT_EQ(place_of("li").state, WaitlistState::waiting);
  send(msg::UpdateShowing{.showing = "gala", .closes_at = in_ms(10min), .paused = false});
  EXPECT_EQ(place_of("li").expires_at, in_ms(10min));
}

TEST_F(WaitingLists, ABuyerWhoMayNotHaveTheSeatsHoldsNobodyUp) {
  join("tout", 1);
  join("li", 1);
  send(msg::AddBan{.buyer = "tout"});
  give_up(0);
  EXPECT_EQ(place_of("li").state, WaitlistState::offered);
  EXPECT_EQ(place_of("tout").state, WaitlistState::lapsed);
}

TEST_F(WaitingLists, PlacesInAnAreaAreOfferedToo) {
  const msg::JoinWaitlist request{.showing = "gala", .buyer = "li", .quantity = 2, .area = "floor"};
  EXPECT_THAT(send(request).refusal.message, HasSubstr("can be had now"));
  lock("wu", {floor(3)});
  EXPECT_EQ(send(request)->state, WaitlistState::waiting);
  jump(5min);
  EXPECT_EQ(send(lock_of("quick", {floor(3)})).refusal.available, 2);
}

TEST_F(WaitingLists, BadJoinsAreRefusedByName) {
  EXPECT_EQ(join("li", 0).status, Status::invalid_quantity);
  EXPECT_EQ(join("li", 11).refusal.limit, "seats_per_order");
  join("li", 1);
  EXPECT_THAT(join("li", 2).refusal.message, HasSubstr("leave the list first"));
  EXPECT_EQ(send(msg::GetWaitlistPlace{"gala", "wu"}).status, Status::not_in_queue);
  send(msg::UpdateShowing{.showing = "gala", .settings = {{"offer_time", "none"}}});
  EXPECT_THAT(join("wu", 1).refusal.message, HasSubstr("needs an offer_time"));
}

TEST_F(WaitingLists, AnArchivedShowingsListLeavesMemoryInSteps) {
  for (int buyer = 0; buyer < 600; ++buyer) join(std::to_string(buyer), 1);
  wait(243h);
  const std::uint64_t before = memory_use(engine->state()).promised_bytes;
  send(msg::ArchiveShowing{"gala"});
  const Sequence frozen = sequence();
  wait(1ms);
  EXPECT_EQ(sequence(), frozen + 3);
  EXPECT_LT(memory_use(engine->state()).promised_bytes, before - 600 * std::uint64_t{200});
}

}  // namespace
}  // namespace usher::engine
