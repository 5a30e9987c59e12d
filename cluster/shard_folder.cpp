#include "cluster/shard_folder.hpp"

#include <algorithm>
#include <set>
#include <sstream>

#include <fmt/format.h>

#include "client/cpp/routing/shard_numbers.hpp"
#include "cluster/shard_map.hpp"
#include "engine/access/shared_names.hpp"
#include "engine/state.hpp"
#include "persistence/disk/disk.hpp"
#include "persistence/store_draft.hpp"
#include "server/logging.hpp"

namespace usher::cluster {
namespace {

using persistence::kShardFile;

Result<void> check_room_for_shard(const Keys& keys, const std::vector<StoredKey>& identities) {
  const std::size_t others =
      identities.size() - std::ranges::count(identities, keys.identity(), &StoredKey::key);
  if (others < client::kMostShards) return {};
  return Error{
      fmt::format("cannot found shard {}: there are {} shards, which is the most; join one of them",
                  keys.shard(), client::kMostShards)};
}

Result<Transacted, JoinFailure> ask_to_join(Etcd& etcd, const Transaction& transaction) {
  auto done = etcd.transact(transaction);
  if (!done) return JoinFailure(done.error(), true);
  return *std::move(done);
}

struct NameClaim {
  std::string_view venue;
  std::string_view showing;  // empty for the venue alone
};

// What a store must enter in the map to become a shard.
std::vector<NameClaim> claims_of(const engine::State& state) {
  std::vector<NameClaim> claims;
  for (const auto& [name, handle] : state.showings.by_name()) {
    claims.push_back({state.showings[handle].details.venue, name});
  }
  std::set<std::string_view> with_vouchers;
  for (const engine::StoredBatch& batch : state.vouchers.batches()) {
    const std::string_view venue = batch.terms.venue;
    if (!venue.empty() && with_vouchers.insert(venue).second) claims.push_back({venue});
  }
  return claims;
}

engine::Checked<void> claim_store(const engine::State& state, engine::Directory& directory) {
  for (const auto& [venue, showing] : claims_of(state)) {
    const engine::Name name(showing);
    USHER_TRY(directory.claim(venue, {&name, name.empty() ? 0U : 1U}));
  }
  return engine::claim_names_in_use(state, directory);
}

}  // namespace

Result<bool> ShardFolder::read_membership() {
  auto is_member = has_file(disk_, kShardFile);
  if (!is_member || !*is_member) return is_member;
  USHER_TRY_LET(file, disk_.open(kShardFile, persistence::OpenMode::kRead));
  std::array<std::uint8_t, 512> bytes{};
  USHER_TRY_LET(size, file->read(0, bytes));
  std::istringstream line{std::string(text_of(ByteView(bytes).first(size)))};
  std::string shard;
  std::string rest;
  std::getline(line >> shard >> id_, rest);
  const auto identity = parse_identity(rest);
  if (!identity)
    return Error{fmt::format("{}: {}", disk_.path(kShardFile), identity.error().message)};
  if (shard != keys_.shard()) {
    return Error{
        fmt::format("{} belongs to shard {}, not {}: correct --shard, or use an empty folder",
                    disk_.folder(), shard, keys_.shard())};
  }
  joined_ = *identity;
  return true;
}

// A claim is for good, so none is made for a store that cannot have them all.
Result<void, JoinFailure> ShardFolder::check_names_are_free(const engine::State& state,
                                                            Etcd& etcd) const {
  const std::vector<NameClaim> claims = claims_of(state);
  if (claims.empty()) return {};
  USHER_TRY_LET(read,
                ask_to_join(etcd, {.then = {get_all(keys_.venues()), get_all(keys_.showings())}}));
  const auto check = [&](std::size_t step, const std::string& prefix,
                         std::string_view name) -> Result<void> {
    const std::string key = prefix + std::string(name);
    const auto held = std::ranges::lower_bound(read.found[step], key, {}, &StoredKey::key);
    if (held == read.found[step].end() || held->key != key || held->value == keys_.shard())
      return {};
    return Error{fmt::format("{} cannot become shard {}: shard {} has the {} {}", disk_.folder(),
                             keys_.shard(), held->value, step == 0 ? "venue" : "showing", name)};
  };
  for (const auto& [venue, showing] : claims) {
    USHER_TRY(check(0, keys_.venues(), venue));
    if (!showing.empty()) USHER_TRY(check(1, keys_.showings(), showing));
  }
  return {};
}

Result<std::string, JoinFailure> ShardFolder::found(const persistence::Store& store, Etcd& etcd,
                                                    engine::Directory& directory) {
  USHER_TRY_LET(identities, ask_to_join(etcd, {.then = {get_all(keys_.identities())}}));
  USHER_TRY(check_room_for_shard(keys_, identities.found[0]));
  USHER_TRY(check_names_are_free(*store.state, etcd));
  if (const auto claimed = claim_store(*store.state, directory); !claimed) {
    return JoinFailure({fmt::format("{} cannot become shard {}: {}", disk_.folder(), keys_.shard(),
                                    claimed.error().facts->message)},
                       claimed.error().status == msg::Status::no_quorum);
  }
  const Sequence sequence = store.report.sequence;
  const std::string identity =
      format_identity({store.identity, random_.uuid(), sequence,
                       to_string(random_.uuid()) + to_string(random_.uuid())});
  USHER_TRY_LET(
      done, ask_to_join(etcd, {.expect = {{keys_.identity()}},
                               .then = {KeyStep::put(keys_.identity(), identity),
                                        KeyStep::put(keys_.head(), std::to_string(sequence)),
                                        KeyStep::erase(keys_.owner()),
                                        KeyStep::erase(keys_.log(), end_of(keys_.log())),
                                        KeyStep::erase(keys_.engines(), end_of(keys_.engines())),
                                        get_all(keys_.identities())},
                               .otherwise = {KeyStep::get(keys_.identity())}}));
  if (!done.held) return std::string(done.value(0));
  // Another shard may have taken the last position meanwhile.
  if (const Result<void> room = check_room_for_shard(keys_, done.found.back()); !room) {
    USHER_TRY(ask_to_join(etcd, {.then = {KeyStep::erase(keys_.identity())}}));
    return room.error();
  }
  server::log_info(fmt::format("founded shard {} at sequence {}", keys_.shard(), sequence));
  return identity;
}

Result<void, JoinFailure> ShardFolder::join(std::string text, Etcd& etcd,
                                            engine::Directory& directory) {
  persistence::StoreIdentity held;
  Sequence sequence = 0;
  {
    USHER_TRY_LET(store, persistence::open_store(disk_, clock_, random_, options_));
    for (const std::string& warning : store.report.warnings) server::log_warning(warning);
    held = store.identity;
    sequence = store.report.sequence;
    if (text.empty()) {
      USHER_TRY_LET(founded, found(store, etcd, directory));
      text = std::move(founded);
    }
  }
  const auto identity = parse_identity(text);
  if (!identity)
    return Error{fmt::format("{} in etcd: {}", keys_.identity(), identity.error().message)};
  if (sequence != 0 && (held != identity->store || sequence != identity->founded_at)) {
    return Error{
        fmt::format("{} holds another store than shard {}: give this engine an empty folder, or "
                    "this data a new "
                    "shard name",
                    disk_.folder(), keys_.shard())};
  }
  // open() replaces a marked store. To empty the folder now, before it is known as a member's,
  // could leave what looks like somebody's unfinished backup.
  USHER_TRY(held == identity->store ? mark_finished(disk_) : mark_unfinished(disk_));
  joined_ = *identity;
  joined_.secret.clear();
  id_ = to_string(random_.uuid());
  const std::string line = fmt::format("{} {} {}\n", keys_.shard(), id_, format_identity(joined_));
  USHER_TRY(persistence::publish_file(disk_, kShardFile, bytes_of(line)));
  return {};
}

Result<persistence::Store> ShardFolder::open() {
  USHER_TRY_LET(has_store, has_file(disk_, file_name(persistence::FileKind::kStore)));
  USHER_TRY_LET(was_cut_short, has_file(disk_, persistence::kUnfinishedBackup));
  USHER_TRY_LET(segments, list_numbers(disk_, persistence::FileKind::kSegment));
  // A journal without its store file, and without that excuse, is damage for the operator to see.
  if (was_cut_short || (!has_store && segments.empty())) {
    USHER_TRY(begin_empty_store(disk_, clock_, random_, joined_.store));
  }
  auto store = persistence::open_store(disk_, clock_, random_, options_);
  if (!store || store->identity == joined_.store) return store;
  return Error{fmt::format("{} holds another store than shard {}: give this engine an empty folder",
                           disk_.folder(), keys_.shard())};
}

Result<ShardIdentity> ShardFolder::check_identity(std::string_view text) const {
  auto identity = parse_identity(text);
  if (identity && identity->founding == joined_.founding) return identity;
  if (!identity && !text.empty()) {
    return Error{fmt::format("{} in etcd: {}", keys_.identity(), identity.error().message)};
  }
  return Error{fmt::format(
      "etcd has lost the shard {} to which {} belongs{}: check --etcd and --etcd-prefix, or see "
      "docs/reference/cluster.md",
      keys_.shard(), disk_.folder(), identity ? ", and has another of that name" : "")};
}

Result<void> ShardFolder::copy_from(Peer& peer, const std::function<bool()>& is_stopping) {
  USHER_TRY(empty_folder(disk_));
  const AskServer ask = [&](msg::Operation operation) -> client::Client::Outcome {
    if (is_stopping()) return client::Failure::not_done("this engine is stopping");
    return peer.ask(std::move(operation));
  };
  const auto copy = take_backup(ask, disk_, clock_, random_, persistence::StoreId::kSame);
  if (!copy) return Error{copy.error().message};
  return {};
}

}  // namespace usher::cluster
