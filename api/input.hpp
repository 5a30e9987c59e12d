// What a handler reads its arguments through.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "api/argument_list.hpp"
#include "base/time.hpp"

namespace usher::api {

class JsonText;

// Who calls. The command line is for staff.
enum class Asker : std::uint8_t { staff, outsider };

// A view of arguments that passed their check, which must outlive it and not be added to. An absent
// or null one reads as empty or zero.
class Input {
 public:
  explicit Input(std::span<const Argument> arguments, JsonText* output = nullptr,
                 Asker asker = Asker::staff)
      : arguments_(arguments), output_(output), asker_(asker) {}

  Asker asker() const { return asker_; }
  bool is_by_staff() const { return asker_ == Asker::staff; }

  // Set by a front end that wants the answer as text. A handler may write it there, which spares
  // the tree, and then returns an empty object. After a problem the text is of no use.
  JsonText* output() const { return output_; }
  // For an answer that the handler has yet to add to.
  Input without_output() const { return Input(arguments_, nullptr, asker_); }

  bool has(std::string_view name) const { return given(name).parameter != nullptr; }
  std::string text(std::string_view name) const;
  // The same without a copy, for anything but an id.
  std::string_view view(std::string_view name) const { return given(name).text; }
  Uuid id(std::string_view name) const { return given(name).id; }
  // Whether the caller wrote it, which is not so of an id that was made up for the call.
  bool has_own_id(std::string_view name) const { return !view(name).empty(); }
  Duration duration(std::string_view name) const;
  std::uint32_t count(std::string_view name) const { return given(name).count; }
  bool boolean(std::string_view name) const { return given(name).flag; }
  std::vector<std::string> texts(std::string_view name) const;
  // Each key once, with its last value.
  std::vector<std::pair<std::string, std::string>> map(std::string_view name) const;
  // Of Type::items or Type::pairs.
  std::vector<Input> items(std::string_view name) const;

 private:
  const Argument& given(std::string_view name) const;

  std::span<const Argument> arguments_;
  JsonText* output_;
  Asker asker_;
};

}  // namespace usher::api
