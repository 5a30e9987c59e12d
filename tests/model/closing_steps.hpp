// The decisions that Engine::advance makes for cancelled and archived showings, for allocations
// that close, and for tickets that have resold. When it makes each is its own choice; the model
// checks that it was called for, and works out what it does.
#pragma once

#include "engine/records/decision.hpp"
#include "tests/model/model.hpp"

namespace usher::model {

Result<void> follow_closing(World&, const engine::OrderReleased&, const Step&);
Result<void> follow_closing(World&, const engine::OrderCompleted&, const Step&);
Result<void> follow_closing(World&, const engine::OrderRefunded&, const Step&);
Result<void> follow_closing(World&, const engine::TicketsRefunded&, const Step&);
Result<void> follow_closing(World&, const engine::RemainderRefunded&, const Step&);
Result<void> follow_closing(World&, const engine::ShowingWoundUp&, const Step&);
Result<void> follow_closing(World&, const engine::ShowingFiled&, const Step&);
Result<void> follow_closing(World&, const engine::OrderArchived&, const Step&);
Result<void> follow_closing(World&, const engine::ShowingArchived&, const Step&);
// change_rules.cpp
Result<void> follow_closing(World&, const engine::AllocationEnded&, const Step&);

// The engine's choice: the refund's own id, and then those of the further ones.
std::vector<Uuid> ids_in(const engine::RefundFacts&);

bool is_in_filed_showing(const World&, const Order&);

}  // namespace usher::model
