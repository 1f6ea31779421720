#include "io/cascade/format_limits.h"

#include <fmt/format.h>

#include <cmath>

#include "haarrier/error.h"
#include "io/cascade/nodes.h"

namespace haarrier {
namespace {

constexpr const char* kUseCurrent = "save it as a file in the current format";

bool has_faint_third_part(const Feature& feature) { return std::abs(feature.parts[2].weight) < 0x1p-23F; }

}  // namespace

void require_chain(const Cascade& cascade, std::string_view format) {
  if (!cascade.branches()) return;
  throw Error("", fmt::format("{} cannot hold stages that branch", format),
              "save it in the old format, which holds branches of Haar stages");
}

void require_no_scoring(const Cascade& cascade, std::string_view format) {
  if (!cascade.extras) return;
  throw Error("", fmt::format("{} has no place for this cascade's scoring", format),
              "save it as a file, or first remove its \"haarrier\" entry to give up the trained threshold");
}

void require_old_features(const Cascade& cascade, std::string_view format) {
  if (cascade.kind != FeatureKind::haar) {
    throw Error("", fmt::format("{} cannot hold {} features", format, kind_name(cascade.kind)), kUseCurrent);
  }
  for (const Feature& feature : cascade.features) {
    if (feature.parts[2].weight == 0 || !has_faint_third_part(feature)) continue;
    throw Error("", fmt::format("{} drops a third rectangle that weighs {}", format, feature.parts[2].weight),
                kUseCurrent);
  }
}

void drop_faint_third_part(Feature& feature) {
  if (has_faint_third_part(feature)) feature.parts[2] = {};
}

}  // namespace haarrier
