#include "engine/records/decision.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "engine/format1/format1.hpp"
#include "engine/memory/memory_count.hpp"
#include "engine/records/encoding.hpp"
#include "engine/records/state_io.hpp"
#include "engine/requests/prefetcher.hpp"
#include "engine/state.hpp"

template class usher::LargeVariant<usher::engine::DecisionKinds>;

namespace usher::engine {
namespace {

constexpr std::size_t kDecisionKinds = std::variant_size_v<Decision>;

constexpr auto kTypeNumbers = []<std::size_t... Kind>(std::index_sequence<Kind...>) {
  return std::array{std::variant_alternative_t<Kind, Decision>::kType.number...};
}(std::make_index_sequence<kDecisionKinds>());

static_assert(std::ranges::all_of(kTypeNumbers, [](std::uint32_t number) {
  return std::ranges::count(kTypeNumbers, number) == 1;
}));

struct DecodedRecord {
  Stamp stamp;
  Decision decision;
  bool is_of_format1 = false;
};

msg::RequestKeys keys_of(const DecodedRecord& record) {
  const auto keys = []<class Kind>(const Kind& kind) -> msg::RequestKeys {
    if constexpr (requires { kind.fingerprint, kind.order.buyer; }) {
      return {kind.order.id.uuid, kind.order.buyer};
    } else if constexpr (requires { kind.order.id; }) {
      return {kind.order.id.uuid};
    } else {
      return {};
    }
  };
  return std::visit(keys, record.decision);
}

}  // namespace

Result<OrderHandle> apply_next(State& state, Instant at, const Decision& decision,
                               bool is_of_format1) {
  const auto* moved = std::get_if<ClockMoved>(&decision);
  if ((moved != nullptr ? moved->from : at) < state.last.at) {
    return Error{"its time is before that of the decision before it"};
  }
  state.last = {state.last.sequence + 1, at};
  const auto apply_kind = [&](const auto& kind) {
    if constexpr (requires { remember(state, state.last, kind); }) {
      if (!is_of_format1) remember(state, state.last, kind);
    }
    return apply_and_count(state, state.last, kind);
  };
  return std::visit(apply_kind, decision);
}

void write_record(Instant at, const Decision& decision, Bytes& records) {
  Writer(records).write_block(kTypeNumbers[decision.index()], [&](Writer& writer) {
    writer.write(at);
    const auto write_fields = [&]<class Kind>(const Kind& kind) {
      if constexpr (std::is_same_v<Kind, PlanImported>) {
        write_import(writer, kind);
      } else {
        writer.write(kind);
      }
    };
    std::visit(write_fields, decision);
  });
}

Result<void> make_decision(std::uint32_t type, Decision& decision) {
  const std::size_t kind = std::ranges::find(kTypeNumbers, type) - kTypeNumbers.begin();
  if (kind == kDecisionKinds) return from_later_release(fmt::format("its type {}", type));
  if (decision.index() == kind) return {};
  boost::mp11::mp_with_index<kDecisionKinds>(kind, [&](auto index) { decision.emplace<index>(); });
  return {};
}

Result<Instant> read_record(Reader& reader, Decision& decision) {
  if (format1::begins(reader.unread())) return format1::read_one_record(reader, decision);
  const auto [type, bytes] = reader.read_block<std::uint32_t>();
  if (reader.failed()) return reader.error("it");
  USHER_TRY(make_decision(type, decision));
  Reader fields(bytes);
  const auto at = fields.read<Instant>();
  std::visit([&](auto& kind) { fields.read(kind); }, decision);
  if (fields.failed()) return fields.error("it");
  if (!fields.at_end()) return from_later_release("what follows its fields");
  return at;
}

Result<void> replay(State& state, Sequence first, ByteView records, Sequence last,
                    const BeforeFiling& before_filing) {
  if (first > state.last.sequence + 1) {
    return Error{fmt::format("decisions {} to {} are missing", state.last.sequence + 1, first - 1)};
  }
  const auto failed = [](Sequence sequence, const Error& error) {
    return Error{fmt::format("decision {}: {}", sequence, error.message)};
  };
  Reader reader(records);
  Sequence next = first;
  const auto read = [&](DecodedRecord& record) -> Result<bool> {
    if (reader.at_end() || next > last) return false;
    record.is_of_format1 = format1::begins(reader.unread());
    const auto at = read_record(reader, record.decision);
    if (!at) return failed(next, at.error());
    record.stamp = {next++, *at};
    return true;
  };
  return use_prefetched<DecodedRecord>(
      state, read, keys_of, [&](const DecodedRecord& record) -> Result<void> {
        const auto& [stamp, decision, is_of_format1] = record;
        if (stamp.sequence <= state.last.sequence) return {};
        if (const auto* filed = std::get_if<ShowingFiled>(&decision); filed && before_filing) {
          const ShowingHandle showing = state.showings.find(filed->showing);
          if (showing) USHER_TRY(before_filing(state, state.showings[showing].closure.frozen_by));
        }
        const auto applied = apply_next(state, stamp.at, decision, is_of_format1);
        return applied ? Result<void>() : failed(stamp.sequence, applied.error());
      });
}

}  // namespace usher::engine
