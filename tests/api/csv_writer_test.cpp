#include "api/csv_writer.hpp"

#include <gtest/gtest.h>

namespace usher::api {
namespace {

std::string written_cell(std::string_view text) {
  CsvWriter csv;
  csv.text(text);
  return std::move(csv).finish();
}

TEST(CsvWriter, QuotesOnlyWhatNeedsIt) {
  CsvWriter csv({"buyer", "note", "amount"});
  csv.text("li").text("a \"b\",\nc").value("-5.00").end_row();
  EXPECT_EQ(std::move(csv).finish(), "buyer,note,amount\r\nli,\"a \"\"b\"\",\nc\",-5.00\r\n");
}

TEST(CsvWriter, TextThatASpreadsheetWouldRunOrRewriteIsGuarded) {
  for (const std::string text : {"=A1", "+1", "-x", "@SUM(A1)", " =1", "'=1", "007", "1-2", "1E5",
                                 "Mar-1", "4200001234202701150000000001"}) {
    EXPECT_EQ(written_cell(text), "'" + text);
    EXPECT_TRUE(is_guarded_cell("'" + text));
  }
}

TEST(CsvWriter, OtherTextIsLeftAlone) {
  for (const std::string text : {"", "0", "12", "A-1", "E-1", "'t Zand", "Market 1"}) {
    EXPECT_EQ(written_cell(text), text);
    EXPECT_FALSE(is_guarded_cell(text));
  }
}

TEST(CsvWriter, TextBeyondAsciiBringsAByteOrderMark) {
  EXPECT_EQ(written_cell("楼座"), "\xEF\xBB\xBF楼座");
}

}  // namespace
}  // namespace usher::api
