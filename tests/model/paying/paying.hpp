// The rules of paying at providers: attempts to pay, alerts, and what an order tells of them.
#pragma once

#include "tests/model/rules/rules.hpp"

namespace usher::model {

// attempt_rules.cpp
Expected expect(World&, const msg::BeginAttempt&, const Call&);
Expected expect(World&, const msg::NoteAttempt&, const Call&);
Expected expect(World&, const msg::EndAttempt&, const Call&);
Expected expect(World&, const msg::GetAttempt&, const Call&);
Expected expect(World&, const msg::ListAttempts&, const Call&);

// alert_rules.cpp
Expected expect(World&, const msg::RaiseAlert&, const Call&);
Expected expect(World&, const msg::ListAlerts&, const Call&);
Expected expect(World&, const msg::ClearAlert&, const Call&);

// history_rules.cpp
Expected expect(World&, const msg::GetHistory&, const Call&);
Expected expect(World&, const msg::DeclinePayment&, const Call&);

}  // namespace usher::model
