#include "schemas/cpp/codec.hpp"

#include <utility>

#include "base/check.hpp"
#include "schemas/copies.hpp"
#include "schemas/operations.hpp"

template class usher::LargeVariant<usher::msg::OperationKinds>;
template class usher::LargeVariant<usher::msg::AnswerKinds>;

namespace usher::msg {
namespace {

template <class Op>
RequestKeys keys_of(RequestView request) {
  RequestKeys keys;
  if constexpr (requires(Op op) { op.order; }) keys.order = request.body_as<Op>().order();
  // Only a new order can say whose device it is.
  if constexpr (requires(Op op) { op.order, op.device; }) {
    keys.new_order_buyer = request.body_as<Op>().buyer();
    keys.device = request.body_as<Op>().device();
  }
  if constexpr (requires(Op op) { op.payment; }) keys.payment = request.body_as<Op>().payment();
  return keys;
}

template <class... Ops>
constexpr auto key_readers(std::type_identity<std::variant<Ops...>> /*operations*/) {
  return std::array{keys_of<Ops>...};
}

}  // namespace

const OperationInfo& operation_info(OperationType type) { return kOperations.at(type - 1); }

const Request& RequestDecoder::decode(ByteView frame) {
  constexpr std::size_t kKeptFrameBytes = 1 << 16;
  if (oversized_ != nullptr) *std::exchange(oversized_, nullptr) = {};
  const auto view = root_of<RequestView>(frame);
  Request& request = requests_.at(view.body_type());
  read(view, request);
  if (frame.size() > kKeptFrameBytes) oversized_ = &request;
  return request;
}

RequestKeys peek_keys(ByteView frame) {
  static constexpr auto kReaders = key_readers(std::type_identity<Operation::Variant>());
  const auto request = root_of<RequestView>(frame);
  return kReaders.at(request.body_type())(request);
}

void set_reply_id(std::span<std::uint8_t> frame, std::uint64_t id) {
  constexpr VtableSlot kIdSlot = 4;
  const std::uint8_t* const field = root_of<ReplyView>(frame).find(kIdSlot);
  USHER_CHECK(field != nullptr);
  std::memcpy(&frame[field - frame.data()], &id, sizeof id);
}

Result<void> decode_reply(ByteView frame, Reply& reply) {
  USHER_TRY(verify_reply(frame));
  read(root_of<ReplyView>(frame), reply);
  return {};
}

ByteView Encoder::encode(const Request& request) {
  buffer_.clear();
  write(request, buffer_.begin_frame<RequestWriter>());
  return buffer_.end_frame();
}

ByteView Encoder::encode(const Reply& reply) {
  buffer_.clear();
  write(reply, buffer_.begin_frame<ReplyWriter>());
  return buffer_.end_frame();
}

}  // namespace usher::msg
