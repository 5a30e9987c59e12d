#include "server/pipeline/prepared_import.hpp"

#include "engine/plans/plan.hpp"
#include "schemas/views.hpp"
#include "server/pipeline/pressure.hpp"

namespace usher::server {

std::unique_ptr<gateway::Preparation> prepare_import(gateway::HeapBytes& frame,
                                                     const engine::EngineLimits& limits) {
  const msg::OperationType type = msg::root_of<msg::RequestView>(frame.view()).body_type();
  if (type != msg::operation_type<msg::ImportPlan>()) return nullptr;
  msg::RequestDecoder decoder;
  const msg::Request& request = decoder.decode(frame.view());
  const auto& whole = std::get<msg::ImportPlan>(request.body);

  auto prepared = std::make_unique<PreparedImport>();
  prepared->room_bytes = room_needed(request, frame.size());
  frame = gateway::HeapBytes(
      msg::Encoder().encode(msg::Request{request.id, msg::ImportPlan{.name = whole.name}}));
  prepared->plan = engine::prepare_plan(whole, limits);
  return prepared;
}

}  // namespace usher::server
