// When a showing sells, and to whom.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "engine/requests/refusals.hpp"

namespace usher::engine {

// The pool for a request that names this allocation, or none.
Checked<Pool> find_pool(const StoredShowing& showing, std::string_view allocation);

// When a category goes on sale. An allocation's window covers all its categories.
inline Instant opening_of(const StoredShowing& showing, Pool pool, std::uint16_t category) {
  if (pool != Pool::everyone) {
    return showing.stock.allocation(pool).window.opens_at.value_or(Instant());
  }
  const ShowingDetails& details = showing.details;
  if (details.stages.empty()) return details.opens_at;
  return details.stages[category].value_or(details.opens_at);
}

// When the first of the categories goes on sale.
Instant first_opening_of(const StoredShowing& showing, Pool pool);

// Never after the showing's end, although 0.1.0 stored later times.
inline Instant closing_of(const StoredShowing& showing, Pool pool) {
  const ShowingDetails& details = showing.details;
  const std::optional<Instant> own =
      pool == Pool::everyone ? std::nullopt : showing.stock.allocation(pool).window.closes_at;
  return std::min(own.value_or(details.closes_at), details.ends_at);
}

// Refuses with not_on_sale if the pool's sale is closed or paused, or `opens_at` is still to come.
Checked<void> check_on_sale(const StoredShowing& showing, Pool pool, Instant opens_at, Instant now);

// The state of the public sale.
msg::ShowingState sale_state(const StoredShowing& showing, Instant now);

// The free seats and places that the public may take now.
std::uint32_t count_on_sale(const StoredShowing& showing, Instant now);

}  // namespace usher::engine
