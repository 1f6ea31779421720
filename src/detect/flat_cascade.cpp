#include "detect/flat_cascade.h"

#include <utility>

#include "image/integral.h"

namespace haarrier {
namespace {

void add_tree(const Cascade& cascade, const Tree& tree, const Pitches& pitches, std::vector<int>& order,
              FlatCascade& flat) {
  order.assign(1, 0);
  for (size_t i = 0; i < order.size(); ++i) {
    const Node& node = tree.nodes[order[i]];
    FlatSplit& split =
        flat.splits.emplace_back(place_feature(cascade.kind, cascade.features[node.feature], pitches));
    split.threshold = node.threshold;
    split.feature = node.feature;
    if (cascade.kind == FeatureKind::lbp) flat.left_codes.push_back(lbp_table(node.left_codes));
    for (const int side : {0, 1}) {
      const int link = side == 0 ? node.left : node.right;
      if (link <= 0) {
        split.leaves[side] = tree.leaves[-link];
      } else {
        split.next[side] = static_cast<int>(order.size() - i);
        order.push_back(link);
      }
    }
  }
}

// A window that fails a stage tries its next sibling, or else that of the nearest ancestor that has one.
void link_stages(const Cascade& cascade, std::vector<FlatStage>& stages) {
  const int count = static_cast<int>(stages.size());
  int next_first = -1;
  for (int i = count - 1; i >= 0; --i) {
    const int parent = cascade.stages[i].parent;
    stages[i].on_fail = std::exchange(parent < 0 ? next_first : stages[parent].on_pass, i);
  }
  for (int i = 0; i < count; ++i) {
    const int parent = cascade.stages[i].parent;
    if (stages[i].on_fail < 0 && parent >= 0) stages[i].on_fail = stages[parent].on_fail;
  }
}

}  // namespace

FlatSplit place_feature(FeatureKind kind, const Feature& feature, const Pitches& pitches) {
  FlatSplit split;
  int32_t* offset = split.corners.data();
  const auto place = [&](int table, const Rect& rect) {
    for (const Corner corner : corners_of(rect, feature.tilted)) *offset++ = pitches.offset(table, corner);
  };
  const Rect cell = feature.parts[0].rect;
  switch (kind) {
    case FeatureKind::haar:
      for (size_t i = 0; i < feature.parts.size(); ++i) {
        place(feature.tilted ? kTilted : kUpright, feature.parts[i].rect);
        split.weights[i] = feature.parts[i].weight;
      }
      break;
    case FeatureKind::lbp:
      for (int i = 0; i < 4; ++i) *offset++ = pitches.offset(kUpright, {cell.x + i * cell.width, cell.y});
      *offset = pitches.row * cell.height;
      break;
    case FeatureKind::hog: {
      const int quarter = feature.component / kGradientBins;
      place(feature.component % kGradientBins,
            {cell.x + quarter % 2 * cell.width, cell.y + quarter / 2 * cell.height, cell.width, cell.height});
      place(kGradientBins, {cell.x, cell.y, 2 * cell.width, 2 * cell.height});
    }
  }
  return split;
}

FlatCascade::FlatCascade(const Cascade& cascade, const Pitches& pitches) {
  splits.reserve(cascade.features.size());
  std::vector<int> order;
  for (const Stage& stage : cascade.stages) {
    FlatStage flat{.chained = stage.chained, .pass_mark = pass_mark(stage)};
    flat.starts.reserve(stage.trees.size() + 1);
    for (const Tree& tree : stage.trees) {
      flat.starts.push_back(static_cast<int>(splits.size()));
      flat.only_stumps = flat.only_stumps && tree.nodes.size() == 1;
      add_tree(cascade, tree, pitches, order, *this);
    }
    flat.starts.push_back(static_cast<int>(splits.size()));
    stages.push_back(std::move(flat));
  }
  link_stages(cascade, stages);
}

}  // namespace haarrier
