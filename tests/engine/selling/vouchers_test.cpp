// Vouchers: discounts, allocations, presales, and their limits.

#include "engine/vouchers/vouchers.hpp"

#include "tests/engine/box_office.hpp"
#include "tests/engine/recorded_events.hpp"

namespace usher::engine {
namespace {

class Redeeming : public BoxOffice {
 protected:
  msg::Lock with(const std::string& code, const std::string& buyer, std::vector<msg::Item> items) {
    msg::Lock request = lock_of(buyer, std::move(items));
    request.voucher = code;
    return request;
  }

  std::uint32_t used(const std::string& code) { return send(msg::GetVoucher{code})->used; }
};

TEST_F(Redeeming, ACodeWorksInAnyCaseAndWithSpaces) {
  send(msg::AddVoucher{.code = "SUMMER-10", .off_share = 1000});
  const auto order = send(with(" summer 10\n", "li", {seats({0, 1})}));
  EXPECT_EQ(order->total, 8100);
  EXPECT_EQ(order->voucher, "SUMMER-10");
  EXPECT_EQ(send(msg::AddVoucher{.code = "summer10", .off_share = 1000}).status,
            Status::name_in_use);
  EXPECT_EQ(send(msg::AddVoucher{.code = "SUMMER-10", .off_share = 1000})->used, 2);
}

TEST_F(Redeeming, AnAmountComesOffEachTicketAndNeverMakesMoney) {
  send(msg::AddVoucher{.code = "FIVE", .off_amount = 500, .currency = "CNY"});
  send(msg::AddVoucher{.code = "GIFT", .off_amount = 9900, .currency = "CNY"});
  send(msg::AddVoucher{.code = "EURO", .off_amount = 500, .currency = "EUR"});
  EXPECT_EQ(send(with("five", "li", {seats({0, 1})}))->total, 8000);
  EXPECT_EQ(send(msg::Book{.order = random.uuid(),
                           .buyer = "wu",
                           .items = {seats({2})},
                           .free_only = true,
                           .voucher = "gift"})
                ->total,
            0);
  EXPECT_EQ(send(with("euro", "li", {seats({3})})).refusal.message, "the voucher is not for gala");
}

TEST_F(Redeeming, CheapTicketsEarnNoAmountForADearOne) {
  msg::AddShowing mixed = showing("mixed");
  mixed.types = {{"child", "", 500}};
  ASSERT_EQ(send(mixed).status, Status::ok);
  send(msg::AddVoucher{.code = "FIVE", .off_amount = 500, .currency = "CNY"});
  const auto with_children = [&](const std::string& buyer, std::uint32_t first) {
    msg::Lock request = with("FIVE", buyer, {seats({first, first + 1, first + 2}, "mixed")});
    request.types = {{"child", 2}};
    return send(request)->order;
  };
  const Uuid swapped = with_children("li", 0);
  EXPECT_EQ(send(msg::Swap{swapped, "li", 1, {seats({2}, "mixed")}})->total, 4000);

  const Uuid returned = with_children("wu", 10);
  send(msg::Checkout{returned, "wu"});
  send(msg::Sell{returned, "wx-1", 4000});
  restart();
  msg::RefundOrder dear{random.uuid(), returned};
  dear.items = {seats({12}, "mixed")};
  EXPECT_EQ(send(dear)->amount, 4000);
}

TEST_F(Redeeming, OfAThousandBuyersExactlyTenGetTheLastTenUses) {
  send(msg::UpdateShowing{.showing = "gala", .capacities = {{"floor", 1000}}});
  send(msg::AddVoucher{.code = "TEN", .off_share = 5000, .uses = 10});
  std::map<Status, int> outcomes;
  for (int buyer = 0; buyer < 1000; ++buyer) {
    ++outcomes[send(with("TEN", std::to_string(buyer), {floor(1)})).status];
  }
  EXPECT_EQ(outcomes, (std::map<Status, int>{{Status::ok, 10}, {Status::voucher_used_up, 990}}));
}

TEST_F(Redeeming, AUseComesBackWhenItsTicketGoes) {
  send(msg::AddVoucher{.code = "TWO", .off_share = 5000, .uses = 2});
  const Uuid late = send(with("TWO", "li", {seats({0, 1})}))->order;
  EXPECT_EQ(send(with("TWO", "wu", {seats({2})})).status, Status::voucher_used_up);
  jump(5min);
  const Uuid order = send(with("TWO", "wu", {seats({2, 3})}))->order;
  EXPECT_EQ(send(msg::Sell{late, "wx-1", 4500}).refusal.refund->reason,
            RefundReason::voucher_refused);
  send(msg::Sell{order, "wx-2", 4500});
  EXPECT_EQ(send(msg::RefundOrder{random.uuid(), order, {seats({2})}})->amount, 2250);
  EXPECT_EQ(used("TWO"), 1);
  EXPECT_EQ(send(with("TWO", "li", {seats({0, 1})})).refusal.available, 1);
}

TEST_F(Redeeming, APaymentWithAWrongCodeIsDueBackInTheShowingsCurrency) {
  const auto booked = send(msg::Book{.order = random.uuid(),
                                     .buyer = "li",
                                     .items = {seats({0})},
                                     .payment = "wx-1",
                                     .amount = 4000,
                                     .voucher = "NO-SUCH"});
  EXPECT_EQ(booked.refusal.refund->reason, RefundReason::voucher_refused);
  EXPECT_EQ(booked.refusal.refund->currency, "CNY");
}

TEST(SavedVoucherCounts, NonePastALimitIsLoaded) {
  const VouchersAdded added{
      {.terms = {.presale = true, .uses = 3, .uses_per_buyer = 2}, .prefix = "VIP", .first = 1},
      {""}};
  EXPECT_FALSE(Vouchers(1).restore(SavedVouchers{added, {4}}));
  const auto loads = [&](std::initializer_list<std::uint32_t> counts) {
    Vouchers vouchers(1);
    return vouchers.restore(SavedVouchers{added, {3}}) &&
           std::ranges::all_of(counts, [&](std::uint32_t used) {
             return vouchers.restore(SavedVoucherUses{1, Name("li"), used}).ok();
           });
  };
  EXPECT_TRUE(loads({2}));
  EXPECT_FALSE(loads({0}));
  EXPECT_FALSE(loads({3}));
  EXPECT_FALSE(loads({1, 1}));
}

TEST_F(Redeeming, AUseStaysWithItsBuyerThroughATransferAndAnArchive) {
  add_showing("film");
  send(msg::UpdateShowing{.showing = "film", .starts_at = in_ms(999h)});
  send(msg::AddVoucher{.code = "ONCE", .off_share = 10'000, .uses_per_buyer = 1});
  const Uuid order =
      send(msg::Book{
               .order = random.uuid(), .buyer = "li", .items = {seats({0})}, .voucher = "ONCE"})
          ->order;
  EXPECT_EQ(send(msg::Transfer{order, "li", "wu", random.uuid(), {}, true})->voucher, "");
  wait(243h);
  send(msg::ArchiveShowing{"gala"});
  context.filed_through = sequence();
  wait(1ms);
  EXPECT_EQ(send(msg::GetOrder{order}).status, Status::unknown_order);
  EXPECT_EQ(send(with("ONCE", "li", {seats({0}, "film")})).refusal.limit, "uses_per_buyer");
}

TEST_F(Redeeming, ItWorksOnlyInItsTimeAndShowingsAndUntilRevoked) {
  add_showing("film");
  send(msg::AddVoucher{.code = "A",
                       .showings = {"gala"},
                       .off_share = 1,
                       .from_at = in_ms(1h),
                       .until_at = in_ms(2h)});
  EXPECT_EQ(send(with("A", "li", {seats({0})})).refusal.retry_after_ms, 3'600'000);
  wait(1h);
  EXPECT_EQ(send(with("A", "li", {seats({0}, "film")})).status, Status::unknown_voucher);
  EXPECT_EQ(send(with("A", "li", {seats({0})})).status, Status::ok);
  EXPECT_TRUE(send(msg::RevokeVoucher{"a"})->revoked);
  EXPECT_EQ(send(with("A", "li", {seats({1})})).refusal.message, "the voucher has been withdrawn");
}

TEST_F(Redeeming, APresaleBuysBeforeTheSaleOpens) {
  send(msg::UpdateShowing{.showing = "gala", .opens_at = in_ms(24h)});
  send(msg::AddVoucher{.code = "FANS", .presale = true});
  EXPECT_EQ(send(lock_of("li", {seats({0})})).status, Status::not_on_sale);
  const auto best = send(with("FANS", "li", {{.showing = "gala", .best = msg::BestSeats{2}}}));
  EXPECT_EQ(send(msg::Swap{best->order, "li", 1, {seats({30, 31})}})->total, 9000);
  EXPECT_THAT(send(msg::Swap{best->order, "li", 2, {seats({30, 31, 32})}}).refusal.message,
              HasSubstr("its voucher covers no more tickets"));
}

TEST_F(Redeeming, AnAllocationHoldsStandingPlacesForItsVoucher) {
  const msg::BlockSeats three{.items = {{.showing = "gala", .area = "floor", .quantity = 3}},
                              .allocation = "press"};
  send(three);
  send(msg::AddVoucher{.code = "PRESS", .allocation = "press"});
  EXPECT_EQ(send(lock_of("li", {floor(2)})).refusal.available, 1);
  const Uuid order = send(with("PRESS", "wu", {floor(2)}))->order;
  EXPECT_EQ(send(three)->showings[0].counts->blocked, 1);
  EXPECT_EQ(send(with("PRESS", "li", {floor(2)})).refusal.available, 1);
  send(msg::Release{order, "wu"});
  EXPECT_EQ(counts().blocked, 3);

  send(with("PRESS", "wu", {floor(1)}));
  EXPECT_EQ(send(msg::ListAllocations{"gala"})->allocations[0].counts->locked, 1);
  send(msg::UnblockSeats{{{.showing = "gala", .area = "floor"}}, "press"});
  EXPECT_EQ(send(lock_of("li", {floor(3)})).status, Status::ok);
}

TEST_F(Redeeming, GeneratedCodesDifferAndWorkOnce) {
  const msg::GenerateVouchers request{
      .batch = random.uuid(), .count = 300, .prefix = "Fan-", .off_share = 100};
  const std::vector<std::string> codes = send(request)->codes;
  EXPECT_THAT(std::set(codes.begin(), codes.end()), SizeIs(300));
  EXPECT_THAT(codes[0], ::testing::MatchesRegex("Fan-[0-9A-Z]{12}"));
  restart();
  EXPECT_EQ(send(request)->codes, codes);
  EXPECT_EQ(send(with(codes[7], "li", {seats({0})})).status, Status::ok);
  EXPECT_EQ(send(with(codes[7], "wu", {seats({1})})).status, Status::voucher_used_up);
  const auto page = send(msg::ListVouchers{.limit = 200});
  EXPECT_THAT(send(msg::ListVouchers{.after = page->next, .limit = 200})->vouchers, SizeIs(100));
  for (const msg::Event& event : events_in(journal)) {
    if (event.vouchers) EXPECT_EQ(event.vouchers->first->code, "");
  }
}

TEST_F(Redeeming, TenWrongGuessesStopEvenTheRightOneForAWhile) {
  send(msg::AddVoucher{.code = "RIGHT", .off_share = 100});
  for (int guess = 0; guess < 10; ++guess) {
    EXPECT_EQ(send(with("wrong", "bot", {seats({0})})).status, Status::unknown_voucher);
  }
  EXPECT_EQ(send(with("RIGHT", "bot", {seats({0})})).refusal.limit, "voucher_guesses");
  EXPECT_EQ(send(with("RIGHT", "li", {seats({0})})).status, Status::ok);
  wait(1min);
  EXPECT_EQ(send(with("RIGHT", "bot", {seats({1})})).status, Status::ok);
}

TEST_F(Redeeming, AVoucherThatMakesNoSenseIsRefused) {
  const auto problem = [&](const msg::AddVoucher& request) {
    return send(request).refusal.message;
  };
  EXPECT_THAT(problem({.code = "A"}), HasSubstr("would do nothing"));
  EXPECT_THAT(problem({.code = " - ", .presale = true}), HasSubstr("more than spaces"));
  EXPECT_THAT(problem({.code = "A", .off_share = 10'001}), HasSubstr("at most 100%"));
  EXPECT_THAT(problem({.code = "A", .off_amount = 5}), HasSubstr("needs its currency"));
  EXPECT_THAT(problem({.code = "A", .presale = true, .until_at = in_ms(-1s)}),
              HasSubstr("in the future"));
  EXPECT_EQ(send(msg::GenerateVouchers{.batch = random.uuid(), .count = 2001}).refusal.limit,
            "vouchers_per_batch");
}

}  // namespace
}  // namespace usher::engine
