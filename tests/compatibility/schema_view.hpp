#pragma once

#include <memory>
#include <set>
#include <string>

#include "base/bytes.hpp"

namespace flatbuffers {
class Parser;
}

namespace usher::compatibility {

// One line for each field and enum value: all that a compiled client relies on.
using Listing = std::set<std::string>;

Listing list_schema();

// Shows replies in JSON as a client of an earlier release sees them: without the fields added
// since, and without those whose values are not promised, such as the wording of a message.
class SchemaView {
 public:
  explicit SchemaView(const Listing& known);
  ~SchemaView();

  std::string show_reply(ByteView frame) const;

 private:
  std::unique_ptr<flatbuffers::Parser> parser_;
};

}  // namespace usher::compatibility
