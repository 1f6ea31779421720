#include "io/cascade/checkpoint.h"

#include <fmt/format.h>

#include <algorithm>
#include <climits>

#include "haarrier/cascade_file.h"
#include "io/cascade/format_limits.h"
#include "io/cascade/formats.h"
#include "io/cascade/model_folder.h"
#include "io/cascade/nodes.h"
#include "io/file.h"
#include "io/folders.h"
#include "model/fault.h"
#include "model/rewrite.h"

namespace haarrier {
namespace {

namespace fs = std::filesystem;

constexpr const char* kParamsFile = "params.xml";
constexpr const char* kFinishedFile = "cascade.xml";
constexpr std::string_view kModeNames[] = {"BASIC", "CORE", "ALL"};

fs::path stage_file(int index) { return fmt::format("stage{}.xml", index); }

HaarMode read_mode(Value mode) {
  for (const HaarMode known : {HaarMode::basic, HaarMode::core, HaarMode::all}) {
    if (mode.word() == kModeNames[static_cast<int>(known)]) return known;
  }
  mode.fail_as_damaged("mode is not BASIC, CORE or ALL");
}

std::string spell_params(const CheckpointParams& params) {
  Emitter out(Syntax::xml, "params");
  write_kind_and_window(out, params.kind, params.window);
  out.open_map("stageParams");
  out.put_word("boostType", params.boost_type);
  out.put("minHitRate", params.min_hit_rate);
  out.put("maxFalseAlarm", params.max_false_alarm);
  out.put("weightTrimRate", params.weight_trim_rate);
  out.put("maxDepth", params.max_depth);
  out.put("maxWeakCount", params.max_weak_count);
  out.close();
  out.open_map("featureParams");
  write_feature_params(out, params.kind);
  if (params.kind == FeatureKind::haar) out.put_word("mode", kModeNames[static_cast<int>(params.mode)]);
  out.close();
  if (params.three_bar_weight) {
    open_extension(out);
    out.put("threeBarWeight", *params.three_bar_weight);
  }
  return out.finish();
}

std::string spell_stage(int index, FeatureKind kind, const Stage& stage) {
  Emitter out(Syntax::xml, fmt::format("stage{}", index));
  write_stage(out, stage, kind);
  return out.finish();
}

/// Keeps the features in use, in the pool's order, and points the nodes at them.
void adopt_features(Cascade& cascade, const FeaturePool& pool) {
  std::vector<int> used;
  for_each_node(cascade.stages, [&](const Node& node) { used.push_back(node.feature); });
  std::sort(used.begin(), used.end());
  used.erase(std::unique(used.begin(), used.end()), used.end());
  for (const int index : used) cascade.features.push_back(pool.feature(index));
  for_each_node(cascade.stages, [&](Node& node) {
    node.feature = std::lower_bound(used.begin(), used.end(), node.feature) - used.begin();
  });
}

std::optional<int> three_bar_weight_in(const Cascade& cascade) {
  const auto found = std::find_if(cascade.features.begin(), cascade.features.end(), is_upright_three_bar);
  if (found == cascade.features.end()) return std::nullopt;
  return static_cast<int>(found->parts[1].weight);
}

// With a weight of 2 the bars do not cancel, so their values, and the thresholds fitted to them, are
// nearly all negative. With 3, from a fifth to four fifths are positive in real cascades.
int three_bar_weight_by_thresholds(const Cascade& cascade) {
  int total = 0;
  int positive = 0;
  for_each_node(cascade.stages, [&](const Node& node) {
    if (!is_upright_three_bar(cascade.features[node.feature])) return;
    ++total;
    if (node.threshold > 0) ++positive;
  });
  return 10 * positive > total ? 3 : 2;
}

void settle_three_bar_weight(Cascade& cascade, std::optional<int> weight, const fs::path& finished) {
  if (!three_bar_weight_in(cascade)) return;
  if (!weight && is_file(finished)) weight = three_bar_weight_in(load_cascade(finished));
  if (!weight) weight = three_bar_weight_by_thresholds(cascade);
  for (Feature& feature : cascade.features) {
    if (is_upright_three_bar(feature)) feature.parts[1].weight = static_cast<float>(*weight);
  }
}

/// The stages by pool index; empty if the pool lacks a feature that they use.
std::vector<Stage> stages_in_pool(const Cascade& cascade, const FeaturePool& pool) {
  std::vector<Stage> stages = cascade.stages;
  bool all_found = true;
  for_each_node(stages, [&](Node& node) {
    const std::optional<int64_t> index = pool.index_of(cascade.features[node.feature]);
    all_found &= index && *index <= INT_MAX;
    node.feature = static_cast<int>(index.value_or(0));
  });
  if (!all_found) stages.clear();
  return stages;
}

int depth(const Tree& tree) {
  int levels = 0;
  for (std::vector<int> level = {0}; !level.empty(); ++levels) {
    std::vector<int> below;
    for (const int node : level) {
      for (const int link : {tree.nodes[node].left, tree.nodes[node].right}) {
        if (link > 0) below.push_back(link);
      }
    }
    level = std::move(below);
  }
  return levels;
}

}  // namespace

CheckpointParams read_checkpoint_params(const fs::path& folder) {
  const fs::path path = folder / kParamsFile;
  const Document document(Document::read(path), path.native());
  const Value root = document.first_entry();
  const Cascade outline = read_kind_and_window(root);
  CheckpointParams params{outline.kind, outline.window};
  if (params.kind == FeatureKind::haar)
    params.mode = read_mode(root.required("featureParams").required("mode"));
  if (const Value weight = read_extension(root)["threeBarWeight"]) {
    if (weight.number() != 2 && weight.number() != 3) weight.fail_as_damaged("threeBarWeight is not 2 or 3");
    params.three_bar_weight = weight.integer();
  }
  const Value boosting = root["stageParams"];
  if (const Value type = boosting["boostType"]) params.boost_type = type.word();
  params.min_hit_rate = boosting["minHitRate"].number(params.min_hit_rate);
  params.max_false_alarm = boosting["maxFalseAlarm"].number(params.max_false_alarm);
  params.weight_trim_rate = boosting["weightTrimRate"].number(params.weight_trim_rate);
  params.max_depth = boosting["maxDepth"].integer(params.max_depth);
  params.max_weak_count = boosting["maxWeakCount"].integer(params.max_weak_count);
  return params;
}

void write_checkpoint_params(const fs::path& folder, const CheckpointParams& params) {
  write_file(folder / kParamsFile, spell_params(params));
}

std::optional<Stage> read_checkpoint_stage(const fs::path& folder, int index, FeatureKind kind,
                                           int64_t pool_size) {
  const fs::path path = folder / stage_file(index);
  if (!is_file(path)) return std::nullopt;
  const Document document(Document::read(path), path.native());
  const Value root = document.first_entry();
  std::vector<double> numbers;
  Stage stage = read_stage(root, kind, numbers);
  stage.parent = index - 1;
  if (const auto fault = find_fault(stage, index, pool_size)) {
    const Value place = fault->tree < 0 ? root : root["weakClassifiers"].nth(fault->tree);
    place.fail(fault->describe(), "check that this stage and params.xml come from the same training");
  }
  return stage;
}

void write_checkpoint_stage(const fs::path& folder, int index, FeatureKind kind, const Stage& stage) {
  write_file(folder / stage_file(index), spell_stage(index, kind, stage));
}

void write_new_checkpoint_stage(const fs::path& folder, const Cascade& cascade, const FeaturePool& pool) {
  const auto index = static_cast<int>(cascade.stages.size()) - 1;
  const Cascade last{cascade.kind, cascade.window, cascade.features, {cascade.stages.back()}};
  set_aside(folder / stage_file(index + 1));
  write_checkpoint_stage(folder, index, cascade.kind, stages_in_pool(last, pool).at(0));
}

bool has_checkpoint_stages(const fs::path& folder) {
  return is_checkpoint(folder) && is_file(folder / stage_file(0));
}

bool is_checkpoint(const fs::path& folder) { return is_file(folder / kParamsFile); }

Cascade read_checkpoint(const fs::path& folder) {
  const CheckpointParams params = read_checkpoint_params(folder);
  const FeaturePool pool = naming_file((folder / kParamsFile).native(),
                                       [&] { return FeaturePool(params.kind, params.window, params.mode); });
  Cascade cascade{params.kind, params.window};
  for (int i = 0; auto stage = read_checkpoint_stage(folder, i, params.kind, pool.size()); ++i) {
    cascade.stages.push_back(std::move(*stage));
  }
  if (cascade.stages.empty()) {
    throw Error(folder, "holds params.xml but no stage0.xml",
                "let training finish a stage, or name the cascade.xml that it wrote");
  }
  adopt_features(cascade, pool);
  settle_three_bar_weight(cascade, params.three_bar_weight, folder / kFinishedFile);
  fold_chains(cascade);
  return cascade;
}

void write_checkpoint(const Cascade& cascade, const fs::path& folder) {
  require_chain(cascade, "a checkpoint");
  require_no_scoring(cascade, "a checkpoint");
  const bool has_finished = is_file(folder / kFinishedFile);
  if (has_finished && !is_checkpoint(folder)) {
    throw Error(folder, "holds a cascade.xml that is no part of a checkpoint", "choose another folder");
  }

  CheckpointParams params{cascade.kind, cascade.window};
  if (cascade.kind == FeatureKind::haar) params.three_bar_weight = three_bar_weight_in(cascade).value_or(3);
  std::vector<Stage> stages;
  for (const HaarMode mode : {HaarMode::basic, HaarMode::core, HaarMode::all}) {
    params.mode = mode;
    const FeaturePool pool(params.kind, params.window, mode, params.three_bar_weight.value_or(3));
    stages = stages_in_pool(cascade, pool);
    if (!stages.empty()) break;
  }
  if (stages.empty()) {
    throw Error(
        "", "a checkpoint can name only features of opencv_traincascade's pool, and this cascade has others",
        "save it as a file");
  }

  std::vector<FolderFile> files(stages.size());
  for (int i = 0; i < std::ssize(stages); ++i) {
    files[i] = {stage_file(i), spell_stage(i, params.kind, stages[i])};
    params.max_weak_count = std::max(params.max_weak_count, static_cast<int>(stages[i].trees.size()));
    for (const Tree& tree : stages[i].trees) params.max_depth = std::max(params.max_depth, depth(tree));
  }
  files.push_back({kParamsFile, spell_params(params)});
  if (has_finished) files.push_back({kFinishedFile, write_current_format(cascade, Syntax::xml)});
  replace_model_files(folder, files, stage_file);
}

}  // namespace haarrier
