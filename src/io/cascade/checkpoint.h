#pragma once
#include <filesystem>
#include <optional>
#include <string>

#include "haarrier/cascade.h"
#include "model/feature_pool.h"

// opencv_traincascade's working folder, file by file. In its stages, Node::feature is an index into the
// FeaturePool, and a chained stage repeats the trees that it builds on.
namespace haarrier {

/// The contents of params.xml.
struct CheckpointParams {
  FeatureKind kind = FeatureKind::haar;
  Size window;
  HaarMode mode = HaarMode::basic;
  std::optional<int> three_bar_weight;  ///< See FeaturePool. OpenCV does not record it.
  std::string boost_type = "GAB";
  double min_hit_rate = 0.995;
  double max_false_alarm = 0.5;
  double weight_trim_rate = 0.95;
  int max_depth = 1;
  int max_weak_count = 100;

  bool operator==(const CheckpointParams&) const = default;
};

CheckpointParams read_checkpoint_params(const std::filesystem::path& folder);
void write_checkpoint_params(const std::filesystem::path& folder, const CheckpointParams& params);

/// Empty if the folder has no such stage. Checks the trees against a pool of `pool_size` features.
std::optional<Stage> read_checkpoint_stage(const std::filesystem::path& folder, int index, FeatureKind kind,
                                           int64_t pool_size);
void write_checkpoint_stage(const std::filesystem::path& folder, int index, FeatureKind kind,
                            const Stage& stage);

/// Writes the last stage of a cascade whose features are from `pool`. A leftover file of the stage after it
/// is set aside, so that two runs never load as one.
void write_new_checkpoint_stage(const std::filesystem::path& folder, const Cascade& cascade,
                                const FeaturePool& pool);

/// Whether the folder has params.xml and a first stage.
bool has_checkpoint_stages(const std::filesystem::path& folder);

}  // namespace haarrier
