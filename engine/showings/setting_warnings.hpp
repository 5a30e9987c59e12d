// Settings that are lawful, but will not do what was most likely meant.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/requests/refusals.hpp"

namespace usher::engine {

// A showing as a request leaves it.
struct ShowingSettings {
  const ShowingDetails& details;
  const Policy& policy;
  std::uint32_t capacity = 0;
};

inline ShowingSettings settings_in(const StoredShowing& showing) {
  return {showing.details, showing.policy, showing.stock.counts().capacity};
}

// Each is about something that the request names, so an update does not repeat old warnings.
std::vector<std::string> warnings_for(const msg::AddShowing& request,
                                      const ShowingSettings& showing);
std::vector<std::string> warnings_for(const msg::UpdateShowing& request,
                                      const ShowingSettings& showing);

// For a strict request.
Checked<void> refuse_warnings(const std::vector<std::string>& warnings);

}  // namespace usher::engine
