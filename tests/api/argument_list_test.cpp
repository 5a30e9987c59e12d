#include "api/argument_list.hpp"

#include <boost/json/parse.hpp>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "api/input.hpp"

namespace usher::api {
namespace {

using ::testing::ElementsAre;

constexpr Parameter kGuestMembers[]{{.name = "name", .use = Use::required},
                                    {.name = "seats", .type = Type::seats}};
constexpr Parameter kPartyParameters[]{
    {.name = "host"},
    {.name = "order", .type = Type::id},
    {.name = "size", .type = Type::count},
    {.name = "late", .type = Type::boolean},
    {.name = "notes", .type = Type::map},
    {.name = "guests", .type = Type::items, .members = kGuestMembers}};

// "ok", or what is wrong with it.
std::string verdict_on(std::string_view body, std::size_t most_bytes = 1 << 20) {
  ArgumentList list(kPartyParameters);
  Result<void> done = list.read_body(body, most_bytes);
  if (done) done = list.check();
  return done ? "ok" : done.error().message;
}

TEST(ArgumentList, ABodyAndItsTreeSayTheSame) {
  const std::string body = R"({"h\u006fst": "Li \"\u5929\"", "size": 2.0, "late": true,
      "notes": {"a": "1", "b": null, "a": "2\n"}, "order": null, "colour": null,
      "guests": [{"name": "Bo", "seats": ["A-1", "A\t2", ""]}, {"seats": null, "name": "Al"}]})";
  ArgumentList list(kPartyParameters);
  ASSERT_TRUE(list.read_body(body, 1 << 20));
  ASSERT_TRUE(list.check());
  const json::object tree = json::parse(body).as_object();
  ArgumentList from_tree(kPartyParameters);
  from_tree.read_object(tree);
  ASSERT_TRUE(from_tree.check());

  for (const Input& input : {Input(list.all()), Input(from_tree.all())}) {
    EXPECT_EQ(input.text("host"), "Li \"天\"");
    EXPECT_EQ(input.count("size"), 2);
    EXPECT_TRUE(input.boolean("late"));
    EXPECT_FALSE(input.has("order"));
    EXPECT_THAT(input.map("notes"), ElementsAre(::testing::Pair("a", "2\n")));
    const std::vector<Input> guests = input.items("guests");
    ASSERT_EQ(guests.size(), 2);
    EXPECT_THAT(guests[0].texts("seats"), ElementsAre("A-1", "A\t2", ""));
    EXPECT_EQ(guests[1].text("name"), "Al");
    EXPECT_FALSE(guests[1].has("seats"));
  }
}

TEST(ArgumentList, EachFaultIsNamedWithItsPlace) {
  const std::string not_json = "the body is not JSON that we take: ";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"null", "ok"},
      {R"({"host": 7, "host": "Li"})", "ok"},
      {R"({"host": [], "host": null})", "ok"},
      {R"([{"host": "Li"}])", "the body must be a JSON object"},
      {"7", "the body must be a JSON object"},
      {R"({"host": 7} x)", not_json + "extra data"},
      {R"({"host": 7)", not_json + "incomplete JSON"},
      {R"({"x": [[[[[[[[]]]]]]]]})", not_json + "too deep"},
      {R"({"x": {"host": "Li"}, "y": 1})", "there is no argument 'x'"},
      {R"({"host": {"size": 1}})", "host: give a string"},
      {R"({"host": ""})", "host: it is empty"},
      {R"({"size": 1.5})", "size: give a whole number from 0 to 4294967295"},
      {R"({"size": 4294967296})", "size: give a whole number from 0 to 4294967295"},
      {R"({"late": 1})", "late: give true or false"},
      {R"({"notes": []})", "notes: give an object"},
      {R"({"notes": {"a": {"b": "c"}}})", "notes: a: give a string of UTF-8 text"},
      {R"({"notes": {"": "c"}})", "notes: give keys of UTF-8 text, and not empty"},
      {R"({"guests": {}})", "guests: give an array"},
      {R"({"guests": [null]})", "guests: give an array of objects"},
      {R"({"guests": [{}]})", "guests: name is required"},
      {R"({"guests": [{"name": "Bo", "seats": [["A-1"]]}]})", "guests: seats: give a string"}};
  for (const auto& [body, verdict] : cases) EXPECT_EQ(verdict_on(body), verdict) << body;
}

TEST(ArgumentList, ALongListStopsAtTheLimitOfMemory) {
  std::string body = R"({"guests": [{"name": "Bo", "seats": ["")";
  for (int seat = 0; seat < 100'000; ++seat) body += R"(,"")";
  body += "]}]}";
  EXPECT_THAT(verdict_on(body), ::testing::EndsWith("more than the limit of 1 MiB to read"));
  EXPECT_EQ(verdict_on(body, 16 << 20), "ok");
}

TEST(ArgumentList, TextsOfAnAddressTakeTheirParametersTypes) {
  ArgumentList list(kPartyParameters);
  const std::string empty_key = list.key();
  ASSERT_TRUE(list.read_text("size", "3"));
  ASSERT_TRUE(list.read_text("notes", "a=b=c"));
  ASSERT_TRUE(list.read_text("notes", "d="));
  EXPECT_EQ(list.read_text("size", "4").error().message, "size is given twice");
  ASSERT_TRUE(list.check());
  EXPECT_EQ(Input(list.all()).count("size"), 3);
  EXPECT_THAT(Input(list.all()).map("notes"),
              ElementsAre(::testing::Pair("a", "b=c"), ::testing::Pair("d", "")));
  EXPECT_NE(list.key(), empty_key);

  ASSERT_TRUE(list.read_text("late", "yes"));
  EXPECT_EQ(list.check().error().message, "late: give true or false");
}

}  // namespace
}  // namespace usher::api
