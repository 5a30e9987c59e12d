// The field numbers are those of etcdserverpb/rpc.proto and mvccpb/kv.proto in etcd's v3 API.

#include "cluster/etcd/transaction.hpp"

#include "cluster/etcd/proto_fields.hpp"

namespace usher::cluster {
namespace {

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

}  // namespace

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

}  // namespace usher::cluster
