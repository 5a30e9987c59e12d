#pragma once

#include "web/route.hpp"

namespace usher::web {

// An HTTP caller or its proxy may send a request again without having seen any reply. This refuses
// a refund that would then be made twice, unless it has an id or a version.
Result<void, HttpReply> make_refund_safe_to_resend(Call& call);

}  // namespace usher::web
