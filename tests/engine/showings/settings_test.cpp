// Settings and changes that must not go wrong in silence.

#include "tests/engine/box_office.hpp"

namespace usher::engine {
namespace {

using ::testing::AllOf;

class Settings : public BoxOffice {
 protected:
  std::vector<std::string> warnings_with(std::vector<msg::Setting> settings) {
    return send(showing(std::to_string(sequence()), std::move(settings)))->warnings;
  }
  msg::AddShowing priced_in(const std::string& currency) {
    msg::AddShowing request = showing("in-" + currency);
    request.currency = currency;
    return request;
  }
  auto one_naming(const char* key, const char* other) {
    return ElementsAre(AllOf(HasSubstr(key), HasSubstr(other)));
  }
};

TEST_F(Settings, AnUnknownCurrencyGetsAWarningThatSuggestsAKnownOne) {
  EXPECT_THAT(send(priced_in("RMB"))->warnings, one_naming("RMB", "did you mean CNY?"));
  EXPECT_THAT(send(priced_in("UDS"))->warnings, one_naming("UDS", "did you mean USD?"));
  EXPECT_THAT(send(priced_in("GBR"))->warnings, one_naming("GBR", "did you mean GBP?"));
  EXPECT_THAT(send(priced_in("QQQ"))->warnings, one_naming("QQQ", "ISO 4217"));
  EXPECT_THAT(send(priced_in("KWD"))->warnings, IsEmpty());
  EXPECT_THAT(send(priced_in(""))->warnings, one_naming("no currency", "due back"));
  EXPECT_THAT(send(msg::UpdateShowing{.showing = "in-RMB", .prices = {{"", 1}}})->warnings,
              SizeIs(1));
  EXPECT_THAT(send(msg::UpdateShowing{.showing = "in-RMB", .paused = true})->warnings, IsEmpty());
}

TEST_F(Settings, AStrictRequestIsRefusedInPlaceOfAWarning) {
  const Sequence before = sequence();
  msg::AddShowing request = priced_in("RMB");
  request.strict = true;
  EXPECT_THAT(send(request).refusal.message, HasSubstr("CNY"));
  const msg::UpdateShowing slow{
      .showing = "gala", .settings = {{"pay_time", "7d"}}, .strict = true};
  EXPECT_EQ(send(slow).status, Status::invalid_request);
  msg::AddShowing again = showing("gala");
  again.strict = true;
  EXPECT_EQ(send(again).status, Status::ok);
  EXPECT_EQ(sequence(), before);
}

TEST_F(Settings, AKeyThatAnotherOverridesGetsAWarningThatNamesBoth) {
  EXPECT_THAT(warnings_with({{"pay_time", "7d"}}), one_naming("pay_time=7d", "max_lock_time=30m"));
  EXPECT_THAT(warnings_with({{"lock_time", "1h"}}), one_naming("lock_time=1h", "max_lock_time"));
  EXPECT_THAT(warnings_with({{"max_lock_time", "10m"}}), one_naming("pay_time", "max_lock_time"));
  EXPECT_THAT(warnings_with({{"seats_per_order", "8"}, {"seats_per_buyer", "4"}}),
              one_naming("seats_per_order=8", "seats_per_buyer=4"));
  EXPECT_THAT(warnings_with({{"seats_per_device", "5%"}}),
              one_naming("seats_per_device", "seats_per_order=10"));
  EXPECT_THAT(warnings_with({{"admit_time", "2m"}}), one_naming("admit_time", "admit_per_second"));
  EXPECT_THAT(warnings_with({{"limit_scope", "group"}}), one_naming("limit_scope", "a group"));
  EXPECT_THAT(warnings_with({{"away_time", "2m"}}), one_naming("away_time", "check_in_after"));
  EXPECT_THAT(
      warnings_with({{"pay_time", "7d"}, {"max_lock_time", "8d"}, {"seats_per_buyer", "4"}}),
      IsEmpty());
}

TEST_F(Settings, AFamilyCanBuyInACinemaOfSixteenSeats) {
  send(hall(15, 1));
  msg::AddShowing film = showing("film");
  film.preset = "cinema";
  film.hall = "screen";
  EXPECT_THAT(send(film)->warnings, IsEmpty());
  lock("li", {seats({0, 1, 2, 3, 4, 5}, "film")});
  EXPECT_EQ(send(lock_of("li", {seats({6}, "film")})).refusal.allowed, 6);
}

TEST_F(Settings, ATitleIsFoundInAnyCaseAndScriptAndByItsTranslations) {
  send(msg::UpdateShowing{.showing = "gala",
                          .title = "König Ödipus",
                          .details = {{"title_ru", "Царь Эдип"},
                                      {"title_el", "Οιδίπους Τύραννος"},
                                      {"title_zh", "俄狄浦斯王"},
                                      {"synopsis", "A riddle"}}});
  for (const char* typed : {"ödipus", "O\u0308DIPUS", "царь эдип", "ΤΎΡΑΝΝΟΣ", "俄狄"}) {
    EXPECT_THAT(send(msg::ListShowings{.title = typed})->showings, SizeIs(1)) << typed;
  }
  EXPECT_THAT(send(msg::ListShowings{.title = "riddle"})->showings, IsEmpty());
}

TEST_F(Settings, SeatsThatLeaveAnAllocationAreListedInTheReply) {
  const auto from = [](Seats moved, const char* allocation) {
    return ElementsAre(msg::MovedSeats{"gala", 1, std::move(moved), allocation});
  };
  EXPECT_THAT(send(msg::BlockSeats{{{"gala", {0, 1, 2, 3}}}, "fans"})->moved, IsEmpty());
  EXPECT_THAT(send(msg::BlockSeats{{{"gala", {0, 9}}}})->moved, from({0}, "fans"));
  EXPECT_THAT(send(msg::BlockSeats{{{"gala", {0, 9}}}})->moved, IsEmpty());
  EXPECT_THAT(send(msg::BlockSeats{{{"gala", {1}}}, "press"})->moved, from({1}, "fans"));
  EXPECT_THAT(send(msg::BlockSeats{{{"gala", {9}}}, "press"})->moved, from({9}, ""));
  EXPECT_THAT(send(msg::UnblockSeats{{{"gala", {0, 2}}}})->moved, from({2}, "fans"));
  EXPECT_THAT(send(msg::UnblockSeats{{{"gala", {3}}}, "fans"})->moved, IsEmpty());
}

}  // namespace
}  // namespace usher::engine
