#pragma once
#include <optional>

#include "haarrier/extras.h"
#include "io/storage/document.h"
#include "io/storage/emitter.h"

namespace haarrier {

/// From the "haarrier" entry of a cascade's map, if it has one.
std::optional<Extras> read_extras(Value map);
void write_extras(Emitter& out, const std::optional<Extras>& extras);

}  // namespace haarrier
