#include "engine/events/events.hpp"

#include <fstream>
#include <set>
#include <sstream>

#include <boost/mp11/algorithm.hpp>
#include <fmt/format.h>

#include "engine/records/decision.hpp"
#include "schemas/cpp/attributes.hpp"
#include "tests/engine/box_office.hpp"
#include "tests/engine/recorded_events.hpp"

namespace usher::engine {
namespace {

using msg::EventType;

class Events : public BoxOffice {
 protected:
  msg::Event last_event() const { return events_in(journal).back(); }
};

TEST_F(Events, TellOfAPlanAndAShowingAndWhoAddedThem) {
  const std::vector<msg::Event> events = events_in(journal);
  ASSERT_THAT(events, SizeIs(2));
  EXPECT_EQ(events[0].plan, (msg::EventPlan{"hall", 1, 40}));
  EXPECT_EQ(events[1].type, EventType::showing_added);
  EXPECT_EQ(events[1].by, "box-office");
  EXPECT_EQ(events[1].decided_at, to_ms(context.now));
  EXPECT_EQ(events[1].showing->starts_at, send(msg::GetShowing{"gala"})->starts_at);
  EXPECT_EQ(events[1].showing->policy, send(msg::GetShowing{"gala"})->policy);
}

TEST_F(Events, FollowAnOrderFromLockToRefund) {
  const Uuid order = lock("li", {seats({3, 4}), floor(2)});
  msg::EventItem floor_item{.showing = "gala",
                            .plan_id = 1,
                            .area = 0,
                            .quantity = 2,
                            .prices = {4500, 4500},
                            .shares = {4500, 4500}};
  const msg::EventOrder locked = *last_event().order;
  EXPECT_EQ(locked.buyer, "li");
  EXPECT_EQ(locked.expires_at, in_ms(5min));
  ASSERT_THAT(locked.items, SizeIs(2));
  EXPECT_EQ(locked.items[0].seats, (Seats{3, 4}));
  EXPECT_EQ(locked.items[1], floor_item);

  send(msg::Checkout{.order = order, .buyer = "li", .adjustments = {{"fee", 200}}});
  EXPECT_EQ(last_event().order->state, OrderState::awaiting_payment);
  EXPECT_THAT(last_event().order->added_adjustments, ElementsAre(msg::Adjustment{"fee", 200}));

  send(msg::Sell{order, "wx-1", 18200});
  EXPECT_EQ(last_event().payment, (msg::EventPayment{"wx-1", order, 18200, "CNY", true}));
  EXPECT_EQ(last_event().order->expires_at, 0);

  const Uuid refund = random.uuid();
  send(msg::RefundOrder{.refund = refund, .order = order, .items = {floor(2)}});
  const msg::Event refunded = last_event();
  EXPECT_EQ(refunded.type, EventType::tickets_refunded);
  EXPECT_EQ(refunded.order->version, 4);
  msg::EventItem seat_item = locked.items[0];
  seat_item.shares = floor_item.shares = {4550, 4550};
  EXPECT_THAT(refunded.order->items, ElementsAre(seat_item));
  EXPECT_THAT(refunded.order->removed_items, ElementsAre(floor_item));
  const msg::RefundedTicket place{"gala", 1, {}, 0, 4500, 4550, 4550, true};
  msg::EventRefund due{refund, "wx-1", order, 9100, "CNY", RefundReason::requested, {place, place}};
  EXPECT_EQ(refunded.refund, due);

  send(msg::SettleRefund{refund});
  EXPECT_EQ(last_event().type, EventType::refund_settled);
  due.tickets.clear();
  EXPECT_EQ(last_event().refund, due);
}

TEST_F(Events, ASwapNamesTheOldSeatsAndTheNew) {
  send(msg::Swap{lock("li", {seats({3, 4})}), "li", 1, {seats({4, 5})}});
  const msg::Event swapped = last_event();
  EXPECT_EQ(swapped.type, EventType::order_swapped);
  EXPECT_EQ(swapped.order->expires_at, in_ms(5min));
  EXPECT_EQ(swapped.order->removed_items.at(0).seats, Seats{3});
  EXPECT_EQ(swapped.order->added_items.at(0).seats, Seats{5});
  EXPECT_EQ(swapped.order->items.at(0).seats, (Seats{4, 5}));
}

TEST_F(Events, APaymentThatBuysNothingComesWithItsRefund) {
  const msg::Refund due = *send(msg::Sell{random.uuid(), "wx-1", 100, "CNY"}).refusal.refund;
  EXPECT_FALSE(last_event().payment->accepted);
  EXPECT_EQ(last_event().refund, (msg::EventRefund{due.refund, "wx-1", due.order, 100, "CNY",
                                                   RefundReason::unknown_order}));
}

TEST_F(Events, AnUpdateGivesTheWholeShowingAndWhatChanged) {
  send(msg::UpdateShowing{
      .showing = "gala", .seat_prices = {{{1, 2}, 9000}}, .capacities = {{"floor", 7}}});
  const msg::EventShowing updated = *last_event().showing;
  EXPECT_EQ(updated.title, "gala");
  EXPECT_THAT(updated.changed, ElementsAre("seat_prices", "capacities"));
  EXPECT_THAT(updated.seat_prices, ElementsAre(msg::SeatPrice{{1, 2}, 9000}));
  EXPECT_THAT(updated.capacities, ElementsAre(msg::EventCapacity{0, 7}));
}

TEST_F(Events, ASwapLeavesOutThePlacesAndShowingsThatItKeeps) {
  add_showing("matinee");
  const Uuid order = lock("li", {seats({1, 2}), floor(2), seats({9}, "matinee")});
  const auto swap = send(msg::Swap{
      .order = order, .buyer = "li", .version = 1, .items = {seats({2, 3, 4}), floor(1)}});
  const msg::EventOrder swapped = *last_event().order;
  EXPECT_EQ(swapped.version, swap->version);
  ASSERT_THAT(swapped.removed_items, SizeIs(2));
  EXPECT_EQ(swapped.removed_items[0].seats, Seats{1});
  EXPECT_EQ(swapped.removed_items[1].quantity, 1);
  ASSERT_THAT(swapped.added_items, SizeIs(1));
  EXPECT_EQ(swapped.added_items[0].seats, (Seats{3, 4}));
}

TEST_F(Events, ForgettingAnOrderIsNoEvent) {
  lock("li", {seats({0})});
  wait(6min);
  const Sequence expired = sequence();
  wait(2h);
  EXPECT_GT(sequence(), expired);
  EXPECT_EQ(last_event().type, EventType::order_expired);
}

// Holds docs/reference/events.md and fields.md against the code.
class EventsPage : public ::testing::Test {
 protected:
  // From the mark to the next `end`.
  std::string part(const std::string& mark, std::string_view end) const {
    const std::size_t at = page_.find(mark);
    return at == std::string::npos ? "" : page_.substr(at, page_.find(end, at + 1) - at);
  }

  template <class HashTable>
  void expect_fields_are_listed() const {
    const std::string section = part(fmt::format("\n### `{}`", HashTable::kName), "\n#");
    const HashTable blank;
    HashTable::fields(blank, [&]<class Field>(const msg::FieldInfo& info, const Field&) {
      const std::string name(info.name);
      EXPECT_THAT(section, HasSubstr(fmt::format("`{}`", name))) << HashTable::kName;
      if constexpr (msg::OptionalField<Field> || msg::VectorField<Field>) {
        using Inner = typename Field::value_type;
        if constexpr (msg::TableField<Inner>) {
          if (Inner::kName.starts_with("Event")) this->expect_fields_are_listed<Inner>();
        }
      }
    });
  }

 private:
  static std::string text_of(const std::string& name) {
    std::ostringstream text;
    text << std::ifstream(USHER_SOURCE_DIR "/docs/reference/" + name).rdbuf();
    return text.str();
  }

  const std::string fields_ = text_of("fields.md");
  // Without the enumerations, whose rows look like those of the types.
  const std::string page_ =
      text_of("events.md") + fields_.substr(0, fields_.find("## Enumerations"));
};

TEST_F(EventsPage, ListsEveryTypeWithItsNumberAndParts) {
  Bytes one_of_each;
  boost::mp11::mp_for_each<Decision::Variant>(
      [&](const auto& kind) { write_record({}, kind, one_of_each); });
  write_record({}, OrderReminded{.state = OrderState::sold}, one_of_each);
  write_record({}, BuyersAdmitted{.buyer = Name("li")}, one_of_each);
  write_record({}, RemainderRefunded{.refund = {.reason = msg::RefundReason::resold}}, one_of_each);
  write_record({}, ShowingUpdated{.changed = {"title"}}, one_of_each);
  const std::vector<SeatSelection> first_seat{{.seats = {Place::seat(0)}}};
  write_record({}, SeatsBlocked{first_seat}, one_of_each);
  write_record({}, SeatsUnblocked{first_seat}, one_of_each);
  write_record({}, SeatsAllocated{first_seat}, one_of_each);
  write_record({}, AllocationEnded{first_seat}, one_of_each);
  const OrderTerms transfer{.origin = OrderOrigin{.is_transfer = true}};
  write_record({}, TicketsHandedOver{{.terms = transfer}}, one_of_each);
  const OrderFacts one_seat{.items = {ShowingTickets{.tickets = {PricedPlace{}}}}};
  write_record({}, OrderLocked{.order = one_seat, .terms = OrderTerms{.is_offer = true}},
               one_of_each);
  std::set<EventType> published;
  for (const msg::Event& event : events_in(one_of_each)) {
    published.insert(event.type);
    const std::string start =
        fmt::format("| {} | `{}` |", static_cast<int>(event.type), msg::name_of(event.type));
    const std::string row = part(start, "\n");
    EXPECT_NE(row, "") << start;
    msg::Event::fields(event, [&]<class Part>(const msg::FieldInfo& info, const Part& value) {
      const std::string name(info.name);
      if constexpr (msg::OptionalField<Part>) {
        if (value) {
          EXPECT_THAT(row, HasSubstr(fmt::format("`{}`", name))) << start;
        }
      }
    });
  }
  EXPECT_THAT(published, SizeIs(msg::kEnumNames<EventType>.size()));
  EXPECT_EQ(part(fmt::format("| {} | `", published.size()), "\n"), "");
}

TEST_F(EventsPage, ListsEveryField) { expect_fields_are_listed<msg::EventPage>(); }

}  // namespace
}  // namespace usher::engine
