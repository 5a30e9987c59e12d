#include <array>
#include <cstdint>

#include "base/text.hpp"
#include "schemas/codec.hpp"
#include "schemas/table_reader.hpp"
#include "schemas/usher_generated.h"

namespace usher::msg {
namespace {

// Checks what the FlatBuffers verifier lets pass, in a buffer that it has passed.
class ContentCheck {
 public:
  // Many fields may point at one string or vector, and each would be decoded to a copy.
  explicit ContentCheck(std::size_t frame_size) : bytes_left_(kMaxGrowth * frame_size) {}

  const char* problem() const { return problem_; }

  template <TableField T>
  void check_table(const detail::Table& table) {
    static const T kShape;
    spend(sizeof(T) / 8);
    T::fields(kShape, [&]<class Field>(const char*, detail::Slot slot, const Field&) {
      if (problem_ == nullptr) check_field<Field>(table, slot);
    });
  }

 private:
  static constexpr std::size_t kMaxGrowth = 4;

  void spend(std::size_t bytes) {
    if (bytes > bytes_left_) problem_ = "the frame unfolds to many times its size";
    bytes_left_ -= std::min(bytes, bytes_left_);
  }

  void check_text(const flatbuffers::String* text) {
    if (text == nullptr) return;
    spend(text->size());
    if (!is_utf8(detail::view_of(text))) problem_ = "a string is not UTF-8";
  }

  template <class Element>
  void check_vector(const flatbuffers::Vector<detail::StoredElement<Element>>& vector) {
    spend(vector.size() * sizeof(detail::StoredElement<Element>));
    if constexpr (std::is_arithmetic_v<Element>) {
      if (vector.size() > 0 &&
          reinterpret_cast<std::uintptr_t>(vector.Data()) % sizeof(Element) != 0) {
        problem_ = "a vector is not aligned";
      }
    } else {
      for (flatbuffers::uoffset_t at = 0; at < vector.size() && problem_ == nullptr; ++at) {
        if constexpr (TableField<Element>) {
          check_table<Element>(*vector.Get(at));
        } else {
          check_text(vector.Get(at));
        }
      }
    }
  }

  template <class T>
  void check_field(const detail::Table& table, detail::Slot slot) {
    if constexpr (std::is_same_v<T, std::string>) {
      check_text(table.GetPointer<const flatbuffers::String*>(slot));
    } else if constexpr (VectorField<T>) {
      using Element = typename T::value_type;
      if (const auto* vector = detail::vector_at<Element>(table, slot)) {
        check_vector<Element>(*vector);
      }
    } else if constexpr (UnionField<T>) {
      const auto* body = table.GetPointer<const detail::Table*>(slot);
      const std::size_t type = detail::union_type(table, slot);
      if (body == nullptr || type == 0) {
        problem_ = "the frame has no body";
        return;
      }
      detail::visit_member_type<T>(type, [&]<std::size_t Type>(std::in_place_index_t<Type>) {
        check_table<std::variant_alternative_t<Type, T>>(*body);
      });
    } else if constexpr (OptionalField<T>) {
      if constexpr (TableField<typename T::value_type>) {
        if (const auto* child = table.GetPointer<const detail::Table*>(slot)) {
          check_table<typename T::value_type>(*child);
        }
      }
    }
  }

  std::size_t bytes_left_;
  const char* problem_ = nullptr;
};

template <class Wire, class Message>
Result<void> verify_frame(ByteView frame) {
  USHER_CHECK(reinterpret_cast<std::uintptr_t>(frame.data()) % kFrameAlignment == 0);
  constexpr flatbuffers::uoffset_t kMaxDepth = 16;
  if (frame.size() < 2 * kSizePrefixBytes || frame.size() >= FLATBUFFERS_MAX_BUFFER_SIZE ||
      !flatbuffers::Verifier(frame.data(), frame.size(), kMaxDepth, frame.size() / 4)
           .VerifySizePrefixedBuffer<Wire>(nullptr)) {
    return Error{"the frame is not a valid FlatBuffer of Usher's schema"};
  }
  ContentCheck check(frame.size());
  check.check_table<Message>(detail::root_table(frame));
  if (check.problem() != nullptr) return Error{check.problem()};
  return {};
}

template <std::size_t... Before>
constexpr auto list_operations(std::index_sequence<Before...>) {
  return std::array{
      OperationInfo{std::variant_alternative_t<Before + 1, Operation>::kName,
                    std::variant_alternative_t<Before + 1, Operation>::kRole,
                    std::variant_alternative_t<Before + 1, Operation>::kOnlyReads}...};
}

}  // namespace

const OperationInfo& operation_info(OperationType type) {
  static constexpr auto kInfo = list_operations(std::make_index_sequence<kOperationTypes - 1>());
  return kInfo.at(type - 1);
}

Result<RequestHeader> verify_request(ByteView frame) {
  USHER_TRY(verify_frame<wire::Request, Request>(frame));
  const auto* request = flatbuffers::GetSizePrefixedRoot<wire::Request>(frame.data());
  return RequestHeader{request->id(), static_cast<OperationType>(request->body_type())};
}

Result<void> detail::verify_reply(ByteView frame) {
  return verify_frame<wire::Reply, Reply>(frame);
}

}  // namespace usher::msg
