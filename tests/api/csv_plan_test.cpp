#include "tests/api/plan_reading.hpp"

namespace usher::api {
namespace {

using namespace std::string_literals;

TEST(CsvPlan, ASectionWithACapacityIsAnArea) {
  EXPECT_THAT(plan_of("section,capacity,category\nfloor,\"1 200\",cheap\n").areas,
              ::testing::ElementsAre(msg::Area{"floor", "cheap", 1200}));
}

TEST(CsvPlan, HoweverItWasSavedAFileGivesTheSamePlan) {
  const msg::ImportPlan clean =
      plan_of("section,row,seat,kind,x,y\nCafé,A,1,accessible,0.5,1000\nCafé,A,2,,1.5,1000\n");
  for (const char* text : {
           "\xEF\xBB\xBF Seat ,ROW,Section,note,Kind,X,Y\r\n\r\n\"1\", A ,Café,\"a,\r\nb\","
           "Accessible,0.5,1000\r\n,,,,\r\n2,A,Café,,,1.5,1000,,\r\n",
           "section,row,seat,kind,x,y\nCafé,A,1E+00,accessible,0.5,1000\nCafé,A,2E+00,,1.5,1000\n",
           "sep=;\nsection;row;seat;kind;x;y\nCafé;A;1;accessible;0,5;1.000\nCafé;A;2;;1,5;1 000",
           "Hall \"2\"\rseats, by row\r\rZone\tRow No.\tcol_num\tkind\tx (m)\ty (m)\r"
           "Café\tA\t1.0\twheelchair\t.5\t1,000.0\rCafé\tA\t2.0E+00\t\t+1.5\t1e3\r",
           "区域,排,座,类型,ｘ,ｙ\nCafe\u0301,Ａ,１,无障碍,０．５,1000\n"
           "区域,排,座,类型,ｘ,ｙ\n\u200BCafé\u00A0,A,2,,\"1,5\",1000\n",
       }) {
    EXPECT_EQ(plan_of(text), clean) << text;
  }
}

TEST(CsvPlan, Utf16IsReadByItsMarkOrItsName) {
  std::string little;
  std::string big;
  for (const char letter : "row\tseat\r\nA\t1\r\n"s) {
    little += {letter, '\0'};
    big += {'\0', letter};
  }
  for (const std::string& text : {"\xFF\xFE" + little, "\xFE\xFF" + big}) {
    EXPECT_EQ(seating_of(text, {.encoding = "gbk"}), "A-1 ");
  }
  EXPECT_EQ(seating_of(big, {.encoding = "utf-16be"}), "A-1 ");
  EXPECT_THAT(refusal_of(little), ::testing::HasSubstr("--encoding utf-16le"));
}

TEST(CsvPlan, ALegacyEncodingIsReadOnceItIsNamed) {
  const std::string gbk = "\xC7\xF8\xD3\xF2,\xC5\xC5,\xD7\xF9\n\xC2\xA5\xD7\xF9,1,2\n";
  EXPECT_EQ(plan_of(gbk, {.encoding = "gbk"}), plan_of("section,row,seat\n楼座,1,2\n"));
  EXPECT_EQ(plan_of("row,seat\n\xC9,1\n", {.encoding = "Windows-1252"}), plan_of("row,seat\nÉ,1"));
  EXPECT_THAT(read_plan_file(gbk).error().message, ::testing::HasSubstr("--encoding gbk"));
  EXPECT_THAT(read_plan_file(gbk, {.encoding = "runes"}).error().message,
              ::testing::HasSubstr("cannot be read as 'runes'"));
}

TEST(CsvPlan, TheManualsNameForAColumnWinsAndTheOthersAreReported) {
  const auto file = read_plan_file("zone,section,row,col,seat,catagory\nz,\"Box, left\",A,9,1,c\n");
  EXPECT_EQ(file->plan.seats.at(0).id, "Box left-A-1");
  EXPECT_THAT(file->ignored_columns, ::testing::ElementsAre("zone", "col", "catagory"));
}

TEST(CsvPlan, AnErrorNamesTheLineAndTheCause) {
  expect_refusals({
      {"row,seat\r\nA,7\r\n\r\nＡ,7\r\n", "line 4: seat A-7 is already on line 2"},
      {"row,seat,note\nA,1,\"two\nlines\"\n,2,\n", "line 4: seat 2 has no row"},
      {"section,row,seat\nCafé,A,1\nCAFÉ.,A,2\n", "line 3: the section 'CAFÉ.' is written 'Café'"},
      {"section,row,seat\nBox,A,1\n,A,2\n", "line 3: the section is empty"},
      {"A,1\nA,2\n", "has no header"},
      {"A,1\nrow,seat\nS,1\n", "line 1: this looks like a seat"},
      {"row,seat\nA,1\nTotal,1\n", "line 3: 'Total' looks like a sum"},
      {"row,seat\nA,#REF!\n", "line 2: the seat '#REF!' looks like a spreadsheet's error"},
      {"row,seat,id\n1,2,2-Jan\n", "line 2: the id '2-Jan' looks like"},
      {"row,seat,ROW\nA,1,B\n", "line 1: there are two columns named row"},
      {"row,seat\nA,1,5\n", "line 2: there are more cells"},
      {"row,seat\nA,\n", "line 2: give a row and a seat"},
      {"row,seat\nA,\"1\nA,2\n", "line 2: a quote is never closed"},
      {"row,seat\nA,1\n\xC5\xC5,1\n", "line 3: this is not UTF-8"},
      {"row,seat,kind\nA,1,sofa\n", "line 2: the kind 'sofa'"},
      {"row,seat,x,y\nA,1,nan,0\n", "line 2: x 'nan'"},
      {"row;seat;x;y\nA;1;1.250;0\n", "line 2: x '1.250' could have decimals or thousands"},
      {"row,seat,x,y\nA,1,0,0\nA,2,,\n", "line 3: give x and y for every seat"},
      {"section,capacity\nfloor,1.000\n", "line 2: the capacity '1.000'"},
      {"row,seat,kind\nA,1,couple\nA,2,couple\nA,3,couple\nA,4\n", "line 4: the couple seat A-3"},
      {"row,seat,kind,aisle_after\nA,1,couple,yes\nA,2,couple\n", "line 2: the couple seat A-1"},
      {"row,seat\n", "has no seats and no areas"},
      {"PK\x03\x04", "is a workbook that cannot be read"},
      {"\xD0\xCF\x11\xE0", "is an .xls workbook"},
      {"row,seat\nA,1\nA,\0002\n"s, "line 3: there is a NUL character"},
      {"```csv\nrow,seat\nA,1\n```\n", "line 1: ``` is a code fence"},
      {"Here it is:\n```\n{\"zones\": []}\n```", "line 2: ``` is a code fence"},
      {"row,seat\nNaN,1\n", "line 2: the row 'NaN' looks like"},
      {"row,seat,x\n-,-,cm\nA,1\n", "line 2: '-' is no seat"},
      {"row,seat\n\x1B[1mA,1\n", "line 2: there is a terminal's colour code"},
      {"row,seat\nA,12.01.2030\n", "line 2: the seat '12.01.2030' looks like"},
      {"id,row,seat\n1,A,1\n2,A,2\n3,A,02\n", "line 4: seat A-02 is already on line 3"},
  });
}

}  // namespace
}  // namespace usher::api
