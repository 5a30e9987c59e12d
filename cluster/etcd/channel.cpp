#include "cluster/etcd/channel.hpp"

#include <array>
#include <mutex>

#include <grpc/byte_buffer.h>
#include <grpc/byte_buffer_reader.h>
#include <grpc/grpc.h>
#include <grpc/grpc_security.h>
#include <grpc/support/log.h>

#include "base/check.hpp"

namespace usher::cluster {
namespace {

// gRPC is never shut down: that would wait for its threads.
void start_grpc() {
  static std::once_flag once;
  std::call_once(once, [] {
    // It would log every failed attempt. Callers report the cause once.
    gpr_set_log_function([](gpr_log_func_args*) {});
    grpc_init();
  });
}

grpc_arg number_argument(const char* name, int value) {
  grpc_arg argument{.type = GRPC_ARG_INTEGER, .key = const_cast<char*>(name)};
  argument.value.integer = value;
  return argument;
}

grpc_channel_credentials* credentials_for(const std::optional<ChannelTls>& tls) {
  if (!tls) return grpc_insecure_credentials_create();
  grpc_ssl_pem_key_cert_pair own{tls->key.c_str(), tls->certificate.c_str()};
  return grpc_ssl_credentials_create(tls->authorities.c_str(), tls->key.empty() ? nullptr : &own,
                                     nullptr, nullptr);
}

// Both release their argument.
std::string take_text(grpc_slice slice) {
  std::string text(reinterpret_cast<const char*>(GRPC_SLICE_START_PTR(slice)),
                   GRPC_SLICE_LENGTH(slice));
  grpc_slice_unref(slice);
  return text;
}

std::string take_text(grpc_byte_buffer* buffer) {
  std::string text;
  if (grpc_byte_buffer_reader reader; grpc_byte_buffer_reader_init(&reader, buffer) != 0) {
    text = take_text(grpc_byte_buffer_reader_readall(&reader));
    grpc_byte_buffer_reader_destroy(&reader);
  }
  grpc_byte_buffer_destroy(buffer);
  return text;
}

bool is_refusal(grpc_status_code status) {
  return status == GRPC_STATUS_INVALID_ARGUMENT || status == GRPC_STATUS_NOT_FOUND ||
         status == GRPC_STATUS_PERMISSION_DENIED || status == GRPC_STATUS_UNAUTHENTICATED ||
         status == GRPC_STATUS_FAILED_PRECONDITION || status == GRPC_STATUS_OUT_OF_RANGE;
}

}  // namespace

Channel::Channel(const std::string& address, const std::optional<ChannelTls>& tls) {
  start_grpc();
  std::array arguments{number_argument(GRPC_ARG_MAX_RECEIVE_MESSAGE_LENGTH, 64 << 20),
                       number_argument(GRPC_ARG_ENABLE_HTTP_PROXY, 0),
                       number_argument(GRPC_ARG_ENABLE_RETRIES, 0),
                       number_argument(GRPC_ARG_SERVICE_CONFIG_DISABLE_RESOLUTION, 1),
                       // So that a new channel really makes a new connection.
                       number_argument(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1)};
  const grpc_channel_args all{arguments.size(), arguments.data()};
  grpc_channel_credentials* credentials = credentials_for(tls);
  channel_ = grpc_channel_create(("dns:///" + address).c_str(), credentials, &all);
  grpc_channel_credentials_release(credentials);
  queue_ = grpc_completion_queue_create_for_next(nullptr);
}

Channel::~Channel() {
  grpc_channel_destroy(channel_);
  grpc_completion_queue_shutdown(queue_);
  grpc_completion_queue_destroy(queue_);
}

Result<std::string, CallFailure> Channel::call(const char* method, std::string_view request,
                                               std::string_view token, Duration timeout) {
  const gpr_timespec deadline = gpr_time_add(gpr_now(GPR_CLOCK_MONOTONIC),
                                             gpr_time_from_millis(timeout.count(), GPR_TIMESPAN));
  grpc_call* call =
      grpc_channel_create_call(channel_, nullptr, GRPC_PROPAGATE_DEFAULTS, queue_,
                               grpc_slice_from_static_string(method), nullptr, deadline, nullptr);
  // A member that has no leader then fails at once, where it would otherwise wait for one.
  std::array headers{grpc_metadata{grpc_slice_from_static_string("hasleader"),
                                   grpc_slice_from_static_string("true")},
                     grpc_metadata{grpc_slice_from_static_string("token"),
                                   grpc_slice_from_copied_buffer(token.data(), token.size())}};
  grpc_slice body = grpc_slice_from_copied_buffer(request.data(), request.size());
  grpc_byte_buffer* sent = grpc_raw_byte_buffer_create(&body, 1);
  grpc_byte_buffer* received = nullptr;
  grpc_metadata_array leading;
  grpc_metadata_array trailing;
  grpc_metadata_array_init(&leading);
  grpc_metadata_array_init(&trailing);
  grpc_status_code status = GRPC_STATUS_UNKNOWN;
  grpc_slice details = grpc_empty_slice();

  std::array<grpc_op, 6> steps{{{.op = GRPC_OP_SEND_INITIAL_METADATA},
                                {.op = GRPC_OP_SEND_MESSAGE},
                                {.op = GRPC_OP_SEND_CLOSE_FROM_CLIENT},
                                {.op = GRPC_OP_RECV_INITIAL_METADATA},
                                {.op = GRPC_OP_RECV_MESSAGE},
                                {.op = GRPC_OP_RECV_STATUS_ON_CLIENT}}};
  steps[0].data.send_initial_metadata = {token.empty() ? 1U : 2U, headers.data()};
  steps[1].data.send_message.send_message = sent;
  steps[3].data.recv_initial_metadata.recv_initial_metadata = &leading;
  steps[4].data.recv_message.recv_message = &received;
  steps[5].data.recv_status_on_client = {&trailing, &status, &details};
  USHER_CHECK(grpc_call_start_batch(call, steps.data(), steps.size(), this, nullptr) ==
              GRPC_CALL_OK);
  USHER_CHECK(
      grpc_completion_queue_next(queue_, gpr_inf_future(GPR_CLOCK_MONOTONIC), nullptr).type ==
      GRPC_OP_COMPLETE);

  const bool is_answered = status == GRPC_STATUS_OK && received != nullptr;
  std::string answer = received != nullptr ? take_text(received) : "";
  std::string why = take_text(details);
  grpc_metadata_array_destroy(&leading);
  grpc_metadata_array_destroy(&trailing);
  grpc_byte_buffer_destroy(sent);
  grpc_slice_unref(body);
  grpc_call_unref(call);
  grpc_slice_unref(headers[1].value);
  if (is_answered) return answer;
  return CallFailure{std::move(why), is_refusal(status)};
}

}  // namespace usher::cluster
