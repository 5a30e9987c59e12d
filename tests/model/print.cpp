#include <fmt/format.h>

#include "schemas/cpp/attributes.hpp"
#include "schemas/cpp/enums.hpp"
#include "tests/model/model.hpp"

namespace usher::model {
namespace {

template <class T>
std::string print_value(const T& value) {
  if constexpr (std::is_enum_v<T>) {
    return std::string(msg::name_of(value));
  } else if constexpr (std::is_same_v<T, Uuid>) {
    return to_string(value).substr(0, 8);
  } else if constexpr (std::is_same_v<T, std::monostate>) {
    return "nothing";
  } else if constexpr (msg::OptionalField<T>) {
    return print_value(*value);
  } else if constexpr (msg::UnionField<T>) {
    return std::visit([](const auto& member) { return print_value(member); }, value);
  } else if constexpr (msg::VectorField<T> || msg::TableField<T>) {
    std::vector<std::string> parts;
    if constexpr (msg::VectorField<T>) {
      for (const auto& element : value) parts.push_back(print_value(element));
      return fmt::format("[{}]", fmt::join(parts, ", "));
    } else {
      T::fields(value, [&]<class Field>(const msg::FieldInfo& info, const Field& field) {
        if (field != Field{}) parts.push_back(std::string(info.name) + "=" + print_value(field));
      });
      return fmt::format("{}{{{}}}", T::kName, fmt::join(parts, " "));
    }
  } else {
    return fmt::to_string(value);
  }
}

}  // namespace

std::string print(const msg::Operation& operation) { return print_value(operation); }
std::string print(const msg::Answer& answer) { return print_value(answer); }

}  // namespace usher::model
