#include <algorithm>
#include <cstdint>
#include <string_view>
#include <tuple>

#include <fmt/format.h>

#include "base/split.hpp"
#include "client/cpp/routing/router.hpp"
#include "schemas/operations.hpp"

namespace usher::client {
namespace {

constexpr std::string_view kListingOver = "-";
constexpr std::uint32_t kDefaultEntries = 100;
constexpr std::uint32_t kMostEntries = 1000;

auto& entries_of(auto& page) {
  auto& [entries, next] = page;
  return entries;
}

auto rank_of(const msg::Showing& showing) { return std::tie(showing.starts_at, showing.name); }
auto rank_of(const msg::Order& order) { return order.created_at; }
auto rank_of(const msg::Refund& refund) { return refund.created_at; }
auto rank_of(const msg::Payment& payment) { return std::tie(payment.received_at, payment.payment); }
auto rank_of(const msg::RoomDates& room) { return std::tie(room.venue, room.room); }
auto rank_of(const msg::Filing& filing) { return filing.filed_at; }
auto rank_of(const msg::Attempt& attempt) { return attempt.created_at; }
auto rank_of(const msg::Voucher& voucher) { return voucher.created_at; }
auto rank_of(const msg::Hall& hall) { return std::tie(hall.venue, hall.hall); }
auto rank_of(const msg::WaitlistCounts& list) { return std::tie(list.showing); }
auto rank_of(const msg::Season& season) { return std::tie(season.name); }

// The page of each entry of the merged page, in its order. It ends where a shard's next page might
// hold something earlier.
template <class Page>
std::vector<std::size_t> interleave(std::vector<Page>& pages, std::size_t limit) {
  std::vector<std::size_t> order;
  std::vector<std::size_t> taken(pages.size());
  const auto head = [&](std::size_t at) { return rank_of(entries_of(pages[at])[taken[at]]); };
  while (order.size() < limit) {
    std::optional<std::size_t> earliest;
    for (std::size_t at = 0; at < pages.size(); ++at) {
      if (taken[at] == entries_of(pages[at]).size()) {
        if (!pages[at].next.empty()) return order;
      } else if (!earliest || head(at) < head(*earliest)) {
        earliest = at;
      }
    }
    if (!earliest) break;
    order.push_back(*earliest);
    ++taken[*earliest];
  }
  return order;
}

Result<std::vector<std::string>, Failure> cursors_by_position(Shards& shards,
                                                              std::string_view after) {
  const std::vector<std::string_view> parts = split(after, '.');
  if (parts.size() > shards.count()) shards.finds_more();
  if (parts.size() > shards.count()) {
    return Failure::refused(msg::Status::invalid_request,
                            {"`after` is not a cursor: pass the `next` of the page before"});
  }
  std::vector<std::string> cursors(parts.begin(), parts.end());
  cursors.resize(shards.count());
  return cursors;
}

template <class Op>
Outcome merge_pages(Shards& shards, Op request) {
  std::optional<std::size_t> only;
  if constexpr (requires { request.venue; }) only = shards.position_of_venue(request.venue);
  using Page = typename Op::Answer;
  USHER_TRY_LET(cursors, cursors_by_position(shards, request.after));
  std::vector<Page> pages(cursors.size());
  const auto read = [&](std::size_t position, std::size_t limit) -> Result<void, Failure> {
    request.after = cursors[position];
    request.limit = static_cast<std::uint32_t>(limit);
    USHER_TRY_LET(page, expect<Page>(shards.call(position, request)));
    pages[position] = std::move(page);
    return {};
  };
  const std::size_t limit =
      request.limit == 0 ? kDefaultEntries : std::min(request.limit, kMostEntries);
  for (std::size_t position = 0; position < pages.size(); ++position) {
    if (cursors[position] != kListingOver && only.value_or(position) == position)
      USHER_TRY(read(position, limit));
  }

  const std::vector<std::size_t> wanted = interleave(pages, limit);
  for (std::size_t position = 0; position < pages.size(); ++position) {
    const auto used = static_cast<std::size_t>(std::ranges::count(wanted, position));
    if (used < entries_of(pages[position]).size()) {
      // Only its shard can make the cursor for the middle of a page.
      pages[position] = {};
      if (used == 0) continue;
      USHER_TRY(read(position, used));
    }
    const std::string next = std::exchange(pages[position].next, {});
    cursors[position] = next.empty() ? kListingOver : next;
  }

  Page merged;
  std::vector<std::size_t> taken(pages.size());
  // A shard may pass the limit to keep entries together, and its cursor is then past them all.
  for (const std::size_t position : interleave(pages, SIZE_MAX)) {
    entries_of(merged).push_back(std::move(entries_of(pages[position])[taken[position]++]));
  }
  if (std::ranges::any_of(cursors,
                          [](const std::string& cursor) { return cursor != kListingOver; })) {
    merged.next = fmt::to_string(fmt::join(cursors, "."));
  }
  return msg::Answer(std::move(merged));
}

}  // namespace

Outcome merge_listing(Shards& shards, const msg::Operation& operation) {
  const auto merge = [&]<class Op>(const Op& request) -> Outcome {
    if constexpr (requires { request.after; }) {
      if constexpr (msg::kOperations[msg::operation_type<Op>() - 1].route == msg::ShardRoute::merge)
        return merge_pages(shards, request);
    }
    return Failure::not_done("it is not a listing");
  };
  return std::visit(merge, operation);
}

}  // namespace usher::client
