#pragma once
#include <string_view>

#include "haarrier/cascade.h"

// Each throws Error if the cascade has something that `format` would lose.
namespace haarrier {

void require_chain(const Cascade& cascade, std::string_view format);
void require_no_scoring(const Cascade& cascade, std::string_view format);
/// Haar features, without a third rectangle so faint that readers of the old formats drop it.
void require_old_features(const Cascade& cascade, std::string_view format);

/// Applies that rule of the old formats to a feature that was read.
void drop_faint_third_part(Feature& feature);

}  // namespace haarrier
