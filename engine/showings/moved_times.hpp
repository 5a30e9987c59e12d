// What becomes of a showing's sale, and its allocations', when the showing moves.
//
// A close is set by the showing, so it moves with it. An opening has been announced, so it stays.
#pragma once

#include "engine/requests/refusals.hpp"
#include "engine/showings/showing_changes.hpp"

namespace usher::engine {

// Sets the times, stages and allocations' closes of `updated`, which starts as the showing stands.
Checked<void> change_times(const StoredShowing& showing, const msg::UpdateShowing& request,
                           Instant now, ShowingUpdated& updated);

}  // namespace usher::engine
