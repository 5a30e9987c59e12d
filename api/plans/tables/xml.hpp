// Walks through XML without building it in memory.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/result.hpp"

namespace usher::api {

// Names are without their namespace prefixes.
struct XmlElement {
  // Empty if it lacks the attribute.
  std::string_view operator[](std::string_view attribute) const;

  std::string_view name;
  std::vector<std::pair<std::string_view, std::string>> attributes;
};

// The first error ends the walk. Only `open` is required.
struct XmlVisitor {
  std::function<Result<void>(const XmlElement&)> open;
  std::function<void(std::string_view)> text;
  std::function<Result<void>(std::string_view name)> close;
};

Result<void> walk_xml(const std::string& xml, const XmlVisitor& visitor);

}  // namespace usher::api
