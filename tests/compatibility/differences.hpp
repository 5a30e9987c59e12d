// How today's replies differ from an earlier release's, as its clients see them.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <boost/json/value.hpp>

#include "tests/compatibility/recording.hpp"

namespace usher::compatibility {

using Lines = std::vector<std::string>;

class ReplyComparer {
 public:
  // The recording must outlive it.
  explicit ReplyComparer(const Recording& recording);

  // A line for each field that differs, such as "body.amount: 4500 -> 4333". Additions that every
  // release tells its clients to expect are no difference: fields, types of event and policy keys.
  Lines compare(ByteView recorded, ByteView today) const;

 private:
  boost::json::value parse(ByteView reply) const;
  void drop_additions(boost::json::value& reply) const;

  const Listing& schema_;
  SchemaView view_;
  std::set<std::string> policy_keys_;
};

// The lines of fixes/RELEASE.txt that begin with `part`, which is "sale" or "reopened".
Lines fixes_since(const std::string& release, std::string_view part);

}  // namespace usher::compatibility
