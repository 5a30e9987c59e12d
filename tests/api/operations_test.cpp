#include <set>

#include <gmock/gmock.h>

#include "api/catalogue.hpp"
#include "api/json_text.hpp"
#include "api/zoned_time.hpp"
#include "tests/support/scripted_server.hpp"

namespace usher::api {
namespace {

using ::testing::HasSubstr;

Response run_lock_at(const testing::ScriptedServer& server, const json::object& arguments) {
  client::Options options = server.options();
  options.timeout = std::chrono::seconds(1);
  client::Client client(options);
  return invoke(endpoints::kLock, client, arguments);
}

TEST(Operations, EachHasItsOwnWordsAndARouteMadeOfItsFields) {
  std::set<std::string_view> seen;
  for (const Endpoint* endpoint : all_endpoints()) {
    EXPECT_TRUE(seen.insert(endpoint->route).second) << endpoint->route;
    if (endpoint->words.empty()) continue;
    EXPECT_TRUE(seen.insert(endpoint->words).second) << endpoint->words;
    EXPECT_THAT(std::string(endpoint->route), HasSubstr(" /v1/"));
    const std::size_t open = endpoint->route.find('{');
    if (open == std::string_view::npos) continue;
    const auto name = endpoint->route.substr(open + 1, endpoint->route.find('}') - open - 1);
    EXPECT_NE(find_parameter(endpoint->parameters, name), nullptr) << endpoint->route;
  }
}

TEST(Operations, BadArgumentsAreNamedBeforeAnythingIsSent) {
  const testing::ScriptedServer closed({});
  const std::vector<std::pair<json::object, std::string>> cases{
      {{}, "buyer is required"},
      {{{"buyer", 7}}, "buyer: give a string"},
      {{{"buyer", "li"}, {"colour", "red"}}, "no argument 'colour'"},
      {{{"buyer", "li"}, {"order", "12"}}, "not a UUID"},
      {{{"buyer", "li"}, {"quantity", -1}}, "quantity: give a whole number"},
      {{{"buyer", "li"}, {"items", json::array{json::object{{"seats", "A-1"}}}}}, "give an array"}};
  for (const auto& [arguments, message] : cases) {
    const Response response = run_lock_at(closed, arguments);
    EXPECT_FALSE(response.error().failure);
    EXPECT_THAT(response.error().message, HasSubstr(message));
  }
}

TEST(Operations, AnUnknownOutcomeGivesTheIdThatWasMadeUp) {
  Uuid sent;
  const Response response = [&] {
    const testing::ScriptedServer server({[&](testing::Peer& peer) {
      peer.welcome();
      peer.reply({.id = peer.read().id, .body = msg::Showing{}});
      sent = std::get<msg::Lock>(peer.read().body).order;
    }});
    return run_lock_at(
        server,
        {{"showings", json::array{"gala"}}, {"buyer", "li"}, {"area", "floor"}, {"quantity", 1}});
  }();
  EXPECT_EQ(response.error().failure->name(), "outcome_unknown");
  EXPECT_EQ(response.error().facts.at("order").as_string(), to_string(sent));
  EXPECT_THAT(response.error().message, HasSubstr(to_string(sent)));
}

TEST(JsonText, NumbersArePlainAtEveryDepth) {
  const json::object value{{"seats", json::array{json::object{{"x", 550.0}, {"y", 0.63}}, "5\"E"}},
                           {"none", json::object{}}};
  EXPECT_EQ(json_text(value), R"({"seats":[{"x":550,"y":0.63},"5\"E"],"none":{}})");
}

TEST(Times, AnOffsetOrAZoneFixesTheInstant) {
  for (const char* text : {"2027-01-15T19:30+08:00", "2027-01-15T11:30:00Z", "2027-01-15 19:30",
                           "2027-01-15T19:30:00.000", "2027-01-15T06:30:00-0500"}) {
    EXPECT_EQ(format_instant(*parse_time(text, "Asia/Shanghai")), "2027-01-15T11:30:00.000Z");
  }
}

TEST(Times, TwentyFourOClockIsTheEndOfTheDay) {
  for (const char* text : {"2027-01-15T24:00", "2027-01-15 24:00:00", "2027-01-15T24:00+08:00"}) {
    EXPECT_EQ(format_instant(*parse_time(text, "Asia/Shanghai")), "2027-01-15T16:00:00.000Z");
  }
  // The clocks skip the first midnight, and show the second twice.
  EXPECT_EQ(*parse_time("2024-09-07T24:00", "America/Santiago"),
            parse_day("2024-09-07", "America/Santiago")->ends_at);
  EXPECT_EQ(*parse_time("2024-11-02T24:00", "America/Havana"),
            parse_day("2024-11-02", "America/Havana")->ends_at);
  for (const char* text : {"2027-01-15T24:01Z", "2027-01-15T24:00:01Z", "2027-02-30T24:00Z"}) {
    EXPECT_THAT(parse_time(text, "").error().message, HasSubstr(text));
  }
}

TEST(Times, WhatIsAmbiguousOrImpossibleSaysWhy) {
  const auto why = [](const char* text, const char* zone) {
    return parse_time(text, zone).error().message;
  };
  EXPECT_THAT(why("2027-03-28T02:30", "Europe/Berlin"), HasSubstr("skip"));
  EXPECT_THAT(why("2027-10-31T02:30", "Europe/Berlin"), HasSubstr("twice"));
  EXPECT_THAT(why("2027-01-15T19:30", ""), HasSubstr("needs an offset"));
  EXPECT_THAT(why("2027-02-30T19:30Z", ""), HasSubstr("not a time"));
  EXPECT_THAT(why("1969-01-01T00:00Z", ""), HasSubstr("outside"));
  for (const char* zone : {"Mars/Olympus", "localtime", "Asia", "Asia/../UTC", "+08:00"}) {
    EXPECT_FALSE(check_zone(zone)) << zone;
  }
}

}  // namespace
}  // namespace usher::api
