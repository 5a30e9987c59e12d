#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/money.hpp"
#include "base/random.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "base/uuid.hpp"

namespace usher {
namespace {

using namespace std::chrono_literals;
using ::testing::HasSubstr;

TEST(Money, FollowsTheDecimalsOfTheCurrency) {
  EXPECT_EQ(parse_amount("45", "EUR")->minor, 4500);
  EXPECT_EQ(parse_amount("45.5", "EUR")->minor, 4550);
  EXPECT_EQ(parse_amount("-0.05", "EUR")->minor, -5);
  EXPECT_EQ(parse_amount("1800.00", "JPY")->minor, 1800);
  EXPECT_EQ(parse_amount("1.5", "KWD")->minor, 1500);
  EXPECT_EQ(format_amount({-5}, "EUR"), "-0.05");
  EXPECT_EQ(format_amount({1800}, "JPY"), "1800");
  EXPECT_EQ(format_amount({1500}, "KWD"), "1.500");
}

TEST(Money, NeverRoundsGuessesOrOverflows) {
  EXPECT_THAT(parse_amount("45.001", "EUR").error().message, HasSubstr("decimals"));
  EXPECT_THAT(parse_amount("99999999999999999999999", "EUR").error().message, HasSubstr("limit"));
  for (const char* text : {"", "-", ".5", "5.", "4,50", "1e3", "1.2.3", " 4"}) {
    EXPECT_THAT(parse_amount(text, "EUR").error().message, HasSubstr("not an amount")) << text;
  }
}

TEST(Money, ATypedAmountThatCouldBeThousandsIsRefusedWithBothReadings) {
  const auto refusal = [](const char* text, const char* currency) {
    const Result<Amount> amount = parse_typed_amount(text, currency);
    return amount ? "taken" : amount.error().message;
  };
  EXPECT_THAT(refusal("10.000", "CLP"), HasSubstr("as 10000 or as 10."));
  EXPECT_THAT(refusal("1.500", "EUR"), HasSubstr("as 1500 or as 1.50."));
  EXPECT_THAT(refusal("-12.990", "CLP"), HasSubstr("as -12990 or as -12.990."));
  EXPECT_THAT(refusal("1,000", "USD"), HasSubstr("as 1000 or as 1.00."));
  EXPECT_THAT(refusal("1,000", "KWD"), HasSubstr("as 1000 or as 1.000."));
  for (const char* text : {"", "-", "1.000.000", "1,000.50", "1x000"}) {
    EXPECT_THAT(refusal(text, "EUR"), HasSubstr("not an amount")) << text;
  }
}

TEST(Money, ATypedAmountWithOneReadingIsTaken) {
  EXPECT_EQ(parse_typed_amount("10.000", "KWD")->minor, 10'000);
  EXPECT_EQ(parse_typed_amount("10000", "CLP")->minor, 10'000);
  EXPECT_EQ(parse_typed_amount("0.500", "EUR")->minor, 50);
  EXPECT_EQ(parse_typed_amount("1800.000", "JPY")->minor, 1800);
  EXPECT_EQ(parse_typed_amount("10.0000", "CLF")->minor, 100'000);
}

TEST(Durations, ReadAndPrintWithUnits) {
  EXPECT_EQ(*parse_duration("500ms"), 500ms);
  EXPECT_EQ(*parse_duration("1h30m"), 90min);
  EXPECT_EQ(format_duration(90s), "90s");
  EXPECT_EQ(format_duration(120min), "2h");
  for (const char* text : {"", "5", "m", "-5s", "1.5h", "5 m", "5w"}) {
    EXPECT_THAT(parse_duration(text).error().message, HasSubstr("not a duration")) << text;
  }
  EXPECT_THAT(parse_duration("99999999999999999999d").error().message, HasSubstr("longer"));
}

TEST(Instants, PrintInUtcToTheMillisecond) {
  EXPECT_EQ(format_instant(instant_from_ms(1'800'000'000'007)), "2027-01-15T08:00:00.007Z");
}

TEST(Uuids, ReadWithOrWithoutHyphens) {
  const Uuid id = SeededRandom(1).uuid();
  std::string text = to_string(id);
  EXPECT_EQ(*parse_uuid(text), id);
  std::erase(text, '-');
  EXPECT_EQ(*parse_uuid(text), id);
  EXPECT_FALSE(parse_uuid(text.substr(1)));
  EXPECT_FALSE(parse_uuid("g" + text.substr(1)));
  EXPECT_FALSE(parse_uuid(text + "----"));
}

TEST(Text, EveryByteIsJudgedAtEveryPosition) {
  for (int byte = 0; byte < 256; ++byte) {
    for (std::size_t at = 0; at < 19; ++at) {
      std::string text(19, '~');
      text[at] = static_cast<char>(byte);
      ASSERT_EQ(is_utf8(text), byte < 0x80);
      ASSERT_EQ(has_control_characters(text), byte < 0x20 || byte == 0x7f);
    }
  }
}

TEST(Text, CopiesOfEveryShortLengthAreWhole) {
  const std::string_view source = "abcdefghijklmnopqrstuvwxyz0123456789ABCD";
  for (std::size_t size = 0; size <= source.size(); ++size) {
    std::string copy = "old";
    copy_text(copy, source.substr(0, size));
    EXPECT_EQ(copy, source.substr(0, size));
  }
}

TEST(Text, OnlyStrictUtf8Passes) {
  EXPECT_TRUE(is_utf8("区域 é 🎟"));
  for (const char* text :
       {"\xc0\x80", "\xe0\x80\x80", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xe5\x8c", "\x80"}) {
    EXPECT_FALSE(is_utf8(text));
  }
  EXPECT_TRUE(has_control_characters("a\x1b[2J"));
  EXPECT_TRUE(has_control_characters("\xc2\x9b"));
  EXPECT_FALSE(has_control_characters("£5 座"));
}

}  // namespace
}  // namespace usher
