#pragma once
#include <optional>
#include <string_view>
#include <vector>

#include "haarrier/cascade.h"
#include "io/storage/document.h"
#include "io/storage/emitter.h"

// The parts of a storage file that several cascade formats share. `numbers` is scratch space.
namespace haarrier {

/// "HAAR", "LBP" or "HOG".
std::string_view kind_name(FeatureKind kind);

/// A cascade with only its kind and its window.
Cascade read_kind_and_window(Value map);
void write_kind_and_window(Emitter& out, FeatureKind kind, Size window);

/// The entries of "featureParams" that every kind has.
void write_feature_params(Emitter& out, FeatureKind kind);

Feature read_feature(Value map, FeatureKind kind, std::vector<double>& numbers);
void write_feature(Emitter& out, std::string_view key, const Feature& feature, FeatureKind kind);
/// How many of a Haar feature's rectangles a file gets.
int stored_parts(const Feature& feature);

/// A stage of the current format, without its parent. The writer fills the open map.
/// The first `repeated` trees are passed over, and if there are any the stage is chained.
Stage read_stage(Value map, FeatureKind kind, std::vector<double>& numbers, size_t repeated = 0);
void write_stage(Emitter& out, const Stage& stage, FeatureKind kind);

/// The "haarrier" entry of `map`, which may be absent. Throws Error if a later release wrote it.
Value read_extension(Value map);
void open_extension(Emitter& out);

}  // namespace haarrier
