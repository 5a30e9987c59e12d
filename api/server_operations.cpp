#include "api/message_json.hpp"

namespace usher::api {

std::vector<Operation> server_operations() {
  return {
      {"status",
       "Show the server's role, sequence and size",
       "GET /v1/status",
       msg::GetStatus::kRole,
       {},
       [](client::Client& client, const Input&) { return answer(client, msg::GetStatus{}); }},
      {"snapshot",
       "Take a snapshot now, and wait for it",
       "POST /v1/snapshots",
       msg::TakeSnapshot::kRole,
       {},
       [](client::Client& client, const Input&) { return answer(client, msg::TakeSnapshot{}); },
       std::chrono::minutes(30)},
  };
}

}  // namespace usher::api
