#include <algorithm>

#include "io/cascade/extras.h"
#include "io/cascade/format_limits.h"
#include "io/cascade/formats.h"
#include "io/cascade/nodes.h"
#include "io/storage/repeats.h"
#include "model/fault.h"
#include "model/rewrite.h"

namespace haarrier {
namespace {

Value locate(const Fault& fault, Value root) {
  if (fault.feature >= 0) return root["features"].nth(fault.feature);
  if (fault.stage < 0) return root;
  const Value stage = root["stages"].nth(fault.stage);
  return fault.tree < 0 ? stage : stage["weakClassifiers"].nth(fault.tree);
}

/// How many of a stage's first entries stand for the trees of the stage before. They are quicker to compare
/// than to read.
int count_repeats(Value trees, Value before) {
  if (trees[kRepeatedTrees]) return 1;
  return trees.starts_with(before) ? static_cast<int>(before.size()) : 0;
}

}  // namespace

Cascade read_current_format(Value root) {
  Cascade cascade = read_kind_and_window(root);
  cascade.extras = read_extras(root);
  std::vector<double> numbers;
  std::vector<int> repeats;
  std::optional<Value> before;
  for (const Value stage : root.required("stages")) {
    const Value trees = stage["weakClassifiers"];
    repeats.push_back(before ? count_repeats(trees, *before) : 0);
    before = trees;
    cascade.stages.push_back(read_stage(stage, cascade.kind, numbers, repeats.back()));
    cascade.stages.back().parent = static_cast<int>(cascade.stages.size()) - 2;
  }
  const Value features = root.required("features");
  cascade.features.reserve(features.size());
  for (const Value feature : features)
    cascade.features.push_back(read_feature(feature, cascade.kind, numbers));

  // OpenCV does not read the links of a cascade of stumps.
  if (has_only_stumps(cascade)) {
    for_each_node(cascade.stages, [](Node& node) {
      node.left = 0;
      node.right = -1;
    });
  }
  if (auto fault = find_fault(cascade)) {
    if (fault->tree >= 0) fault->tree += repeats[fault->stage];
    locate(*fault, root).fail_as_damaged(fault->describe());
  }
  fold_chains(cascade);
  return cascade;
}

std::string write_current_format(Cascade cascade, Syntax syntax) {
  require_chain(cascade, "the current format");
  const bool links_are_ignored = has_only_stumps(cascade);
  size_t most_trees = 0;
  for (Stage& stage : cascade.stages) {
    most_trees = std::max(most_trees, stage.trees.size());
    if (links_are_ignored) std::for_each(stage.trees.begin(), stage.trees.end(), order_leaves);
  }

  Emitter out(syntax, "cascade", "opencv-cascade-classifier");
  write_kind_and_window(out, cascade.kind, cascade.window);
  out.open_map("stageParams");
  out.put("maxWeakCount", static_cast<int>(most_trees));
  out.close();
  out.open_map("featureParams");
  write_feature_params(out, cascade.kind);
  out.close();
  write_extras(out, cascade.extras);
  out.put("stageNum", static_cast<int>(cascade.stages.size()));
  out.open_list("stages");
  for (const Stage& stage : cascade.stages) {
    out.open_map();
    write_stage(out, stage, cascade.kind);
    out.close();
  }
  out.close();
  out.open_list("features");
  for (const Feature& feature : cascade.features) write_feature(out, {}, feature, cascade.kind);
  return out.finish();
}

}  // namespace haarrier
