#include "cluster/etcd/etcd.hpp"

#include <fmt/format.h>

#include "base/split.hpp"
#include "base/text_file.hpp"
#include "cluster/etcd/proto_fields.hpp"

namespace usher::cluster {
namespace {

Result<void> read_setting_file(std::string_view setting, const std::string& path,
                               std::string& text) {
  if (path.empty()) return {};
  // A system's whole bundle of authorities must fit.
  const Result<std::string> content = read_text_file(path, /*max_kib=*/1024);
  if (!content) return Error{fmt::format("{}: {}", setting, content.error().message)};
  text = trim(*content);
  if (text.empty()) return Error{fmt::format("{}: {} is empty", setting, path)};
  return {};
}

Result<void> read_pem_file(std::string_view setting, const std::string& path, std::string& text) {
  USHER_TRY(read_setting_file(setting, path, text));
  if (path.empty() || text.find("-----BEGIN ") != std::string::npos) return {};
  return Error{fmt::format("{}: {} is not a PEM file", setting, path)};
}

std::string numbers_message(std::initializer_list<std::int64_t> numbers) {
  std::string bytes;
  protozero::pbf_writer message(bytes);
  std::uint32_t field = 0;
  for (const std::int64_t number : numbers) message.add_int64(++field, number);
  return bytes;
}

bool mentions(const CallFailure& failure, std::string_view text) {
  return !text.empty() && failure.message.find(text) != std::string::npos;
}

}  // namespace

Result<EtcdAccess> EtcdAccess::load(const EtcdSettings& settings) {
  if (settings.certificate_file.empty() != settings.key_file.empty() ||
      (!settings.key_file.empty() && settings.ca_file.empty())) {
    return Error{"a client certificate needs etcd.certificate, etcd.key and etcd.ca together"};
  }
  if (settings.user.empty() != settings.password_file.empty()) {
    return Error{"give both etcd.user and etcd.password_file, or neither"};
  }
  EtcdAccess access{.endpoints = settings.endpoints, .user = settings.user};
  if (!settings.ca_file.empty()) {
    ChannelTls tls;
    USHER_TRY(read_pem_file("etcd.ca", settings.ca_file, tls.authorities));
    USHER_TRY(read_pem_file("etcd.certificate", settings.certificate_file, tls.certificate));
    USHER_TRY(read_pem_file("etcd.key", settings.key_file, tls.key));
    access.tls = std::move(tls);
  }
  USHER_TRY(read_setting_file("etcd.password_file", settings.password_file, access.password));
  return access;
}

Result<std::string, CallFailure> Etcd::call_member(const char* method, const std::string& request) {
  if (!channel_) channel_ = std::make_unique<Channel>(access_.endpoints[member_], access_.tls);
  for (bool is_new_token = false;;) {
    if (!access_.user.empty() && token_.empty()) {
      std::string login;
      protozero::pbf_writer message(login);
      message.add_string(1, access_.user);
      message.add_string(2, access_.password);
      // Checking a password is slow by design.
      const auto answer =
          channel_->call("/etcdserverpb.Auth/Authenticate", login, "", 4 * timeout_);
      if (!answer && !mentions(answer.error(), "authentication is not enabled")) return answer;
      token_ = answer ? bytes_field(*answer, 2) : "";
      is_new_token = true;
    }
    auto answer = channel_->call(method, request, token_, timeout_);
    const bool has_lapsed = !answer && (mentions(answer.error(), "invalid auth token") ||
                                        mentions(answer.error(), "revision of auth store is old"));
    if (!has_lapsed || is_new_token || token_.empty()) return answer;
    token_.clear();
  }
}

Result<std::string> Etcd::call(const char* method, const std::string& request,
                               std::string_view harmless) {
  std::vector<std::string> reasons;
  was_denied_ = false;
  while (reasons.size() < access_.endpoints.size()) {
    auto answer = call_member(method, request);
    if (answer) return *std::move(answer);
    const CallFailure& failure = answer.error();
    if (mentions(failure, harmless)) return std::string();
    reasons.push_back(fmt::format("{}: {}", access_.endpoints[member_], failure.message));
    was_denied_ = mentions(failure, "authentication failed") ||
                  mentions(failure, "permission denied") || mentions(failure, "user name is empty");
    if (failure.was_refused) break;
    // A fresh channel does not back off, and does not wait on a connection that has gone dead.
    channel_.reset();
    member_ = (member_ + 1) % access_.endpoints.size();
  }
  return Error{fmt::format("etcd: {}", fmt::join(reasons, "; "))};
}

Result<Transacted> Etcd::transact(const Transaction& transaction) {
  const auto answer = call("/etcdserverpb.KV/Txn", encode_transaction(transaction));
  USHER_TRY(answer);
  return decode_transacted(transaction, *answer);
}

Result<void> Etcd::grant_lease(std::int64_t id, Duration time) {
  const std::int64_t seconds = std::chrono::ceil<std::chrono::seconds>(time).count();
  USHER_TRY(call("/etcdserverpb.Lease/LeaseGrant", numbers_message({seconds, id}),
                 "lease already exists"));
  return {};
}

Result<bool> Etcd::renew_lease(std::int64_t id) {
  const auto answer = call("/etcdserverpb.Lease/LeaseKeepAlive", numbers_message({id}));
  USHER_TRY(answer);
  return number_field(*answer, 3) > 0;
}

Result<void> Etcd::revoke_lease(std::int64_t id) {
  USHER_TRY(call("/etcdserverpb.Lease/LeaseRevoke", numbers_message({id}), "lease not found"));
  return {};
}

Result<void> Etcd::compact(std::int64_t revision) {
  USHER_TRY(call("/etcdserverpb.KV/Compact", numbers_message({revision}), "has been compacted"));
  return {};
}

Result<std::uint64_t> Etcd::bytes_in_use() {
  const auto answer = call("/etcdserverpb.Maintenance/Status", "");
  USHER_TRY(answer);
  return static_cast<std::uint64_t>(number_field(*answer, 9));
}

}  // namespace usher::cluster
