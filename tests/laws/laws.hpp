// The laws of docs/internals/testing.md, checked from the public events. They share no code with
// the engine or the reference model, so that a mistake in both of those still shows.
//
// Events leave out a plan's seats, tickets' codes, change sets and seats to block once free, so the
// laws read those from requests and replies. Where that is not enough, they check less:
// - Law 5 lapses once Usher may have forgotten: after 30 days, a minute after an order was released
//   or expired, or when the buyer has joined that waiting list anew.
// - Law 8 takes an allocation's area places to be set aside for good.
// - Where a swap has rounded what a move paid back, sums may be off by two minor units a ticket.
// - Law 13 lapses for a showing in which a reissue or a move hides which ticket is which.
// - An opening may be earlier than in the last event, since a clock that is set back moves it.
#pragma once

#include "base/result.hpp"
#include "tests/laws/change_sets.hpp"
#include "tests/laws/checks.hpp"
#include "tests/laws/codes.hpp"
#include "tests/laws/doors.hpp"
#include "tests/laws/kept_tickets.hpp"
#include "tests/laws/promised_blocks.hpp"
#include "tests/laws/repeats.hpp"
#include "tests/laws/waiting_lists.hpp"

namespace usher::laws {

// It must see a store's events from the first. Copy it to keep a point to return to.
class Laws {
 public:
  // An error names the law that the step broke. The object is then of no further use.
  Result<void> follow(const Step& step, Tally& tally);

 private:
  Result<void> follow_event(const msg::Event& event, const Step& step, Tally& tally);
  Result<void> follow_reply(const Step& step, Tally& tally);
  Result<void> follow_seats(const msg::Event& event, const Step& step, Tally& tally);
  // A handover must come as its two sides.
  Result<void> follow_money(const msg::Event& event, Time now, Tally& tally);
  void enter_refunds(const msg::Event& event);
  void enter_resales(const msg::Event& event, const Account& before, const Account& after);

  Books books_;
  Houses houses_;
  Repeats repeats_;
  Codes codes_;
  WaitingLists waiting_lists_;
  KeptCodes kept_codes_;
  AllOrNone all_or_none_;
  PromisedBlocks promised_blocks_;
  Doors doors_;
};

}  // namespace usher::laws
