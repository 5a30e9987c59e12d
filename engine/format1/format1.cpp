#include "engine/format1/format1.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "engine/format1/fields.hpp"

namespace usher::engine::format1 {
namespace {

template <class T>
constexpr bool kExisted = !kFields<T>.empty();

template <class T>
using StoredFields = boost::mp11::mp_take_c<FieldsOf<T>, std::ranges::count(kFields<T>, ' ') + 1>;

template <template <class...> class List, class... Field>
constexpr bool have_names(List<Field...> /*fields*/, Names names) {
  const auto is_next = [&](std::string_view name) {
    const std::string_view next = names.substr(0, names.find(' '));
    names.remove_prefix(std::min(next.size() + 1, names.size()));
    return name == next;
  };
  return (is_next(Field::name) && ...);
}

class PlainReader : public ValueReader<PlainReader> {
 public:
  explicit PlainReader(ByteView bytes) : ValueReader(bytes) {}

  template <class T>
  void read_struct(T& value) {
    static_assert(kExisted<T> && have_names(StoredFields<T>(), kFields<T>),
                  "a stored field must keep its name, its type and its place in the list");
    // The value may hold what was read before it.
    if constexpr (!std::is_same_v<StoredFields<T>, FieldsOf<T>>) value = T{};
    boost::mp11::mp_for_each<StoredFields<T>>(
        [&](auto field) { this->read(value.*field.pointer); });
  }
};

template <class Entry>
Result<void> convert_all(PlainReader& reader, Bytes& entries) {
  for (Entry entry; !reader.at_end();) {
    reader.read(entry);
    if (reader.failed()) return reader.error("an entry");
    if constexpr (std::is_same_v<Entry, SavedPayment>) {
      USHER_TRY(repack_order<PlainReader>(entry.archived_order));
    }
    Writer(entries).write(entry);
  }
  return {};
}

}  // namespace

Result<Instant> read_one_record(Reader& records, Decision& decision) {
  PlainReader reader(records.unread());
  const auto type = reader.read<std::uint32_t>();
  const auto at = reader.read<Instant>();
  USHER_TRY(make_decision(type, decision));
  const auto read = [&]<class Kind>(Kind& kind) {
    if constexpr (kExisted<Kind>) reader.read(kind);
    return kExisted<Kind>;
  };
  if (!std::visit(read, decision)) return Error{fmt::format("format 1 has no type {}", type)};
  if (reader.failed()) return reader.error("it");
  records = Reader(reader.unread());
  return at;
}

Result<void> convert_chunk(ByteView chunk, Bytes& converted) {
  constexpr std::size_t kSections = 10;  // the others came later
  PlainReader reader(chunk);
  const auto number = reader.read<std::uint8_t>();
  if (number == 0 || number > kSections) {
    return from_later_release(fmt::format("section {}", number));
  }
  Bytes entries;
  USHER_TRY(boost::mp11::mp_with_index<kSections>(number - 1U, [&](auto index) {
    return convert_all<boost::mp11::mp_at<SectionEntries, decltype(index)>>(reader, entries);
  }));
  converted = make_chunk(static_cast<Section>(number), entries);
  return {};
}

}  // namespace usher::engine::format1
