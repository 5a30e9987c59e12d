// The field numbers are those of etcdserverpb/rpc.proto and mvccpb/kv.proto in etcd's v3 API.
#include "cluster/etcd/grpc_etcd.hpp"

#include <fmt/format.h>
#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>

#include "base/split.hpp"
#include "base/text_file.hpp"

namespace usher::cluster {
namespace {

// These read fields of a Protocol Buffers message by number. What is absent or malformed reads as
// empty. The first returns false if the message is malformed.
bool visit_fields(std::string_view message, std::uint32_t number, protozero::pbf_wire_type type,
                  auto&& use) {
  try {
    protozero::pbf_reader reader(message.data(), message.size());
    while (reader.next(number, type)) use(reader);
    return true;
  } catch (const protozero::exception&) {
    return false;
  }
}

std::vector<std::string_view> bytes_fields(std::string_view message, std::uint32_t number) {
  std::vector<std::string_view> all;
  const auto keep = [&](protozero::pbf_reader& reader) {
    const protozero::data_view view = reader.get_view();
    all.emplace_back(view.data(), view.size());
  };
  if (!visit_fields(message, number, protozero::pbf_wire_type::length_delimited, keep)) all.clear();
  return all;
}

std::string_view bytes_field(std::string_view message, std::uint32_t number) {
  const std::vector<std::string_view> all = bytes_fields(message, number);
  return all.empty() ? std::string_view() : all.back();
}

std::int64_t number_field(std::string_view message, std::uint32_t number) {
  std::int64_t value = 0;
  const auto keep = [&](protozero::pbf_reader& reader) { value = reader.get_int64(); };
  return visit_fields(message, number, protozero::pbf_wire_type::varint, keep) ? value : 0;
}

void write_expectation(protozero::pbf_writer& request, const Expectation& expectation) {
  constexpr int kCreateRevision = 1;
  constexpr int kValue = 3;
  protozero::pbf_writer compare(request, 1);  // its result is "equal" unless set
  compare.add_enum(2, expectation.value ? kValue : kCreateRevision);
  compare.add_bytes(3, expectation.key);
  if (expectation.value) {
    compare.add_bytes(7, *expectation.value);
  } else {
    compare.add_int64(5, 0);
  }
}

// Range, Put and DeleteRange are fields 1 to 3 of a step, and their own first three fields agree.
void write_step(protozero::pbf_writer& request, std::uint32_t branch, const KeyStep& step) {
  protozero::pbf_writer choice(request, branch);
  protozero::pbf_writer body(choice, 1 + static_cast<std::uint32_t>(step.kind));
  body.add_bytes(1, step.key);
  if (!step.value_or_end.empty()) body.add_bytes(2, step.value_or_end);
  if (step.lease_or_limit != 0) body.add_int64(3, step.lease_or_limit);
}

std::string encode_transaction(const Transaction& transaction) {
  std::string bytes;
  protozero::pbf_writer request(bytes);
  for (const Expectation& expectation : transaction.expect) write_expectation(request, expectation);
  for (const KeyStep& step : transaction.then) write_step(request, 2, step);
  for (const KeyStep& step : transaction.otherwise) write_step(request, 3, step);
  return bytes;
}

Result<Transacted> decode_transacted(const Transaction& transaction, std::string_view answer) {
  Transacted done{.held = number_field(answer, 2) != 0,
                  .revision = number_field(bytes_field(answer, 1), 3)};
  for (const std::string_view step : bytes_fields(answer, 3)) {
    std::vector<StoredKey>& found = done.found.emplace_back();
    for (const std::string_view pair : bytes_fields(bytes_field(step, 1), 2)) {
      found.push_back({std::string(bytes_field(pair, 1)), std::string(bytes_field(pair, 5)),
                       number_field(pair, 2)});
    }
  }
  if (done.revision == 0 ||
      done.found.size() != (done.held ? transaction.then : transaction.otherwise).size()) {
    return Error{"etcd's answer does not fit the transaction"};
  }
  return done;
}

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

// The last comes when authentication has been enabled since the login.
bool needs_login(const CallFailure& failure) {
  return mentions(failure, "invalid auth token") ||
         mentions(failure, "revision of auth store is old") ||
         mentions(failure, "user name is empty");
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

Result<std::string, CallFailure> GrpcEtcd::log_in() {
  std::string login;
  protozero::pbf_writer message(login);
  message.add_string(1, access_.user);
  message.add_string(2, access_.password);
  // Checking a password is slow by design.
  auto answer = channel_->call("/etcdserverpb.Auth/Authenticate", login, "", 4 * timeout_);
  if (!answer && !mentions(answer.error(), "authentication is not enabled")) return answer;
  std::string token(answer ? bytes_field(*answer, 2) : "");
  access_.learnt->token.set(token);
  return token;
}

// A token is kept until it has been replaced. So after the first login, the long wait for another
// is risked only on a member that has just answered.
Result<std::string, CallFailure> GrpcEtcd::call_member(const char* method,
                                                       const std::string& request) {
  if (!channel_) channel_ = std::make_unique<Channel>(access_.endpoints[member_], access_.tls);
  if (access_.user.empty()) return channel_->call(method, request, "", timeout_);
  if (const std::optional<std::string> known = access_.learnt->token.get()) {
    auto answer = channel_->call(method, request, *known, timeout_);
    if (answer || !needs_login(answer.error())) return answer;
  }
  USHER_TRY_LET(token, log_in());
  return channel_->call(method, request, token, timeout_);
}

Result<std::string> GrpcEtcd::call(const char* method, const std::string& request,
                                   std::string_view harmless) {
  std::vector<std::string> reasons;
  was_denied_ = false;
  std::atomic<std::size_t>& good_member = access_.learnt->member;
  if (const std::size_t first = good_member; std::exchange(member_, first) != first) {
    channel_.reset();
  }
  while (reasons.size() < access_.endpoints.size()) {
    auto answer = call_member(method, request);
    // gRPC's code for a lack of space is also that of a member that is merely overloaded.
    const bool has_answered =
        answer || answer.error().was_refused || is_out_of_space({answer.error().message});
    if (has_answered && !reasons.empty()) good_member = member_;
    if (answer) return *std::move(answer);
    const CallFailure& failure = answer.error();
    if (mentions(failure, harmless)) return std::string();
    reasons.push_back(fmt::format("{}: {}", access_.endpoints[member_], failure.message));
    was_denied_ = mentions(failure, "authentication failed") ||
                  mentions(failure, "permission denied") || mentions(failure, "user name is empty");
    if (has_answered) break;
    // A fresh channel does not back off, and does not wait on a connection that has gone dead.
    channel_.reset();
    member_ = (member_ + 1) % access_.endpoints.size();
  }
  return Error{fmt::format("etcd: {}", fmt::join(reasons, "; "))};
}

Result<Transacted> GrpcEtcd::transact(const Transaction& transaction) {
  USHER_TRY_LET(answer, call("/etcdserverpb.KV/Txn", encode_transaction(transaction)));
  return decode_transacted(transaction, answer);
}

Result<void> GrpcEtcd::grant_lease(std::int64_t id, Duration time) {
  const std::int64_t seconds = std::chrono::ceil<std::chrono::seconds>(time).count();
  USHER_TRY(call("/etcdserverpb.Lease/LeaseGrant", numbers_message({seconds, id}),
                 "lease already exists"));
  return {};
}

Result<bool> GrpcEtcd::renew_lease(std::int64_t id) {
  USHER_TRY_LET(answer, call("/etcdserverpb.Lease/LeaseKeepAlive", numbers_message({id})));
  return number_field(answer, 3) > 0;
}

Result<void> GrpcEtcd::revoke_lease(std::int64_t id) {
  USHER_TRY(call("/etcdserverpb.Lease/LeaseRevoke", numbers_message({id}), "lease not found"));
  return {};
}

Result<void> GrpcEtcd::compact(std::int64_t revision) {
  const auto done =
      call("/etcdserverpb.KV/Compact", numbers_message({revision}), "has been compacted");
  if (done) return {};
  if (done.error().message.find("permission denied") == std::string::npos) return done.error();
  // Without a user of ours, etcd takes the name from the client's certificate.
  return Error{fmt::format(
      "{}: this user may not compact etcd's history, so etcd would run out of space. Run `etcdctl "
      "user grant-role {} root`",
      done.error().message, access_.user.empty() ? "USER" : access_.user)};
}

Result<std::uint64_t> GrpcEtcd::bytes_in_use() {
  USHER_TRY_LET(answer, call("/etcdserverpb.Maintenance/Status", ""));
  return static_cast<std::uint64_t>(number_field(answer, 9));
}

}  // namespace usher::cluster
