// Areas, categories and sections are found as people type them.

#include "tests/engine/box_office.hpp"

namespace usher::engine {
namespace {

class TypedNames : public BoxOffice {
 protected:
  void SetUp() override {
    BoxOffice::SetUp();
    ASSERT_EQ(send(msg::ImportPlan{.name = "club",
                                   .seats = {{"1", "Côté", "A", "1", "Café"},
                                             {"2", "Box", "A", "1", "vip"},
                                             {"3", "BOX", "A", "1", "VIP"}},
                                   .areas = {{"Dance floor", "Café", 9}}})
                  .status,
              Status::ok);
    msg::AddShowing night = showing("night");
    night.plan = "club";
    night.prices = {{"", 100}, {"cafe\u0301", 700}};
    ASSERT_EQ(send(night).status, Status::ok);
  }

  Outcome<msg::Order> lock_best(const msg::BestSeats& best) {
    return send(lock_of("li", {{.showing = "night", .best = best}}));
  }
};

TEST_F(TypedNames, AnAreaIsSoldAndResizedUnderItsStoredName) {
  const auto order =
      send(lock_of("li", {{.showing = "night", .area = "ｄａｎｃｅ-FLOOR", .quantity = 2}}));
  EXPECT_EQ(order->items.at(0).area, "Dance floor");
  EXPECT_EQ(order->total, 1400);
  send(msg::UpdateShowing{.showing = "night", .capacities = {{"dance floor", 5}}});
  EXPECT_EQ(counts("night").capacity, 8);
}

TEST_F(TypedNames, BestSeatsTakeACategoryAndASectionInAnySpelling) {
  EXPECT_THAT(lock_best({.count = 1, .category = "CAFÉ", .section = "côté "})->items.at(0).seats,
              ElementsAre(0));
}

TEST_F(TypedNames, TheStoredSpellingWinsAndADoubtIsRefusedWithTheCandidates) {
  EXPECT_THAT(lock_best({.count = 1, .category = "VIP"})->items.at(0).seats, ElementsAre(2));
  EXPECT_THAT(lock_best({.count = 1, .category = "Vip"}).refusal.message,
              HasSubstr("could be 'vip' or 'VIP'"));
  EXPECT_THAT(lock_best({.count = 1, .section = "box"}).refusal.message,
              HasSubstr("could be 'BOX' or 'Box'"));
}

TEST_F(TypedNames, TwoSpellingsOfOneCategoryCannotHaveTwoPrices) {
  EXPECT_THAT(send(msg::UpdateShowing{.showing = "night", .prices = {{"Café", 1}, {"café", 2}}})
                  .refusal.message,
              HasSubstr("has two prices"));
}

}  // namespace
}  // namespace usher::engine
