// What the commands say of settings that would otherwise go wrong in silence.

#include <boost/json/serialize.hpp>

#include "tests/cli/sale.hpp"

namespace usher::cli {
namespace {

std::string warnings_in(const json::object& result) {
  return json::serialize(result.at("warnings"));
}

TEST_F(Sale, AnAmbiguousAmountIsRefusedUnlessAProviderReportsIt) {
  EXPECT_THAT(id_of(usher("showing create santiago --plan hall --starts 2999-01-15T19:30Z "
                          "--price 10.000 --currency CLP",
                          1),
                    "message"),
              HasSubstr("as 10000 or as 10."));
  EXPECT_EQ(refusal("showing update gala --seat-price A-1=1.000"), "invalid_amount");
  EXPECT_EQ(refusal(lock_ + " --adjust fee=1.000"), "invalid_amount");
  EXPECT_EQ(create("kuwait --price 10.000 --currency KWD").at("prices").at(0).at("amount"),
            "10.000");
  usher(lock_);
  EXPECT_EQ(usher("sell " + order_ + " --payment wx-1 --amount 90.000").at("state"), "sold");
}

TEST_F(Sale, AnUnknownCurrencyIsWarnedOfOrRefusedInShowingsAndSlots) {
  EXPECT_THAT(warnings_in(create("opera --price 45 --currency rmb")), HasSubstr("CNY"));
  EXPECT_EQ(refusal("showing update opera --price 50 --strict"), "invalid_request");
  const std::string slots =
      "slots create library --plan hall --from 2999-01-15 --days 1 --hours "
      "08:00-12:00 --every 1h --zone UTC --price 5 --currency RMB";
  EXPECT_EQ(refusal(slots + " --strict"), "invalid_request");
  const json::object made = usher(slots);
  EXPECT_EQ(made.at("added"), 4);
  EXPECT_EQ(made.at("warnings").as_array().size(), 1);
}

TEST_F(Sale, BlockingAllocatedSeatsSaysThatTheyLeft) {
  usher("block gala --seats A-1,A-2,A-3 --as fans --closes 2999-01-14T10:00 --then-public");
  EXPECT_EQ(usher("showing show gala").at("allocations").at(0).at("then_public"), true);
  EXPECT_THAT(warnings_in(usher("block gala --seats A-1,A-2,A-4")),
              HasSubstr("A-1, A-2 left the allocation fans"));
  EXPECT_THAT(warnings_in(usher("unblock gala --seats A-3")),
              HasSubstr("A-3 left the allocation fans"));
}

}  // namespace
}  // namespace usher::cli
