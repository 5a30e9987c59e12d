// What a plan of any format must satisfy. An error starts with the place in the file.
#pragma once

#include "api/plans/draft.hpp"
#include "base/result.hpp"

namespace usher::api {

// Commas separate seats in a list, so in ids they become hyphens, with a warning.
void replace_commas_in_ids(Draft& draft);

// Fills in default ids and categories, and checks names, ids and that lay_out can be called.
Result<void> complete_and_check(Draft& draft);

// Checks what lay_out decided: that couple seats pair up, and that positions are in range.
Result<void> check_laid_out(const Draft& draft);

}  // namespace usher::api
