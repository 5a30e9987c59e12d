// Which showings a report on sales or occupancy covers.
#pragma once

#include <functional>

#include "api/reports/report.hpp"

namespace usher::api {

// No argument narrows the report.
bool selects_all_showings(const Input& input);

// Gives `use` each that `showing`, `room`, `venue`, `production`, `from` and `to` select.
Walked for_each_selected_showing(client::Client& client, const Input& input,
                                 const std::function<Walked(const msg::Showing&)>& use);

}  // namespace usher::api
