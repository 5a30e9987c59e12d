#include "api/catalogue.hpp"
#include "api/commands/showing_briefs.hpp"
#include "api/requests.hpp"

namespace usher::api {

Response run_get_waitlist(client::Client& client, const Input& input) {
  USHER_TRY_LET(request, read_request<msg::GetWaitlist>(client, input));
  const std::size_t limit = input.has("limit") ? request.limit : kDefaultListed;
  if (limit == 0) return Error{"limit: give at least 1"};
  std::vector<msg::WaitlistPlace> entries;
  for (;;) {
    request.limit = std::min<std::size_t>(limit - entries.size(), kPageLimit);
    USHER_TRY_LET(page, client.call(request));
    std::ranges::move(page.entries, std::back_inserter(entries));
    if (page.next.empty() || page.next == request.after || entries.size() >= limit) {
      page.entries = std::move(entries);
      return respond(client, input, page);
    }
    request.after = page.next;
  }
}

Response run_list_waitlists(client::Client& client, const Input& input) {
  USHER_TRY_LET(request, read_request<msg::ListWaitlists>(client, input));
  USHER_TRY_LET(page, read_listing(client, input, request, kDefaultListed));
  ShowingNames names;
  for (const msg::WaitlistCounts& list : page.waitlists) names.insert(list.showing);
  USHER_TRY_LET(briefs, showing_briefs(client, names));
  return respond(client, input, page, briefs);
}

}  // namespace usher::api
