// A large plan is decoded, checked and indexed on the LongFrameStage's thread, so that the engine's
// has only to take it over. The request's slot owns the result.
#pragma once

#include <cstdint>
#include <memory>

#include "engine/limits.hpp"
#include "gateway/request_slot.hpp"

namespace usher::engine {
struct PreparedPlan;
}

namespace usher::server {

// The only kind of Preparation that a server makes.
struct PreparedImport final : gateway::Preparation {
  std::shared_ptr<const engine::PreparedPlan> plan;
  // What room_needed() said of the whole request.
  std::uint64_t room_bytes = 0;
};

// If the verified frame imports a plan, it is left with only the plan's name. Otherwise this does
// nothing, and gives null.
std::unique_ptr<gateway::Preparation> prepare_import(gateway::HeapBytes& frame,
                                                     const engine::EngineLimits& limits);

// Null for any other request.
inline const PreparedImport* prepared_import(const gateway::RequestSlot& slot) {
  return static_cast<const PreparedImport*>(slot.preparation());
}

}  // namespace usher::server
