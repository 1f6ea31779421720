#include "detect/jury.h"

#include <bit>

#include "detect/judge.h"

namespace haarrier {
namespace {

std::vector<PanelNode> pack_nodes(const Cascade& cascade, const FlatCascade& flat,
                                  std::span<const HaarForm> forms) {
  const Pitches pitches = panel_pitches(cascade.window);
  std::vector<PanelNode> nodes;
  nodes.reserve(flat.splits.size());
  for (const FlatSplit& split : flat.splits) {
    const Feature& feature = cascade.features[split.feature];
    PanelNode& node = nodes.emplace_back(PanelNode{
        .threshold = split.threshold, .leaves = split.leaves, .split = static_cast<int>(nodes.size())});
    node.next = {static_cast<uint16_t>(split.next[0]), static_cast<uint16_t>(split.next[1])};
    if (cascade.kind == FeatureKind::haar && forms[split.feature].error == 0) {
      const HaarForm& form = forms[split.feature];
      node.shape = form.shape;
      node.weight = form.k;
      for (size_t i = 0; i < form.corners.size(); ++i) {
        node.corners[i] = pitches.offset(feature.tilted ? kTilted : kUpright, form.corners[i]);
      }
    } else {
      std::copy_n(place_feature(cascade.kind, feature, pitches).corners.begin(), node.corners.size(),
                  node.corners.begin());
    }
  }
  return nodes;
}

}  // namespace

Jury::Jury(const Cascade& cascade, const FlatCascade& flat, std::span<const HaarForm> forms, bool tilted)
    : flat_(flat), kind_(cascade.kind) {
  for (const Stage& stage : cascade.stages) {
    for (const Tree& tree : stage.trees) largest_tree_ = std::max(largest_tree_, tree.nodes.size());
  }
  if (kind_ == FeatureKind::hog || cascade.branches() || !fits_a_panel(cascade.window, tilted) ||
      largest_tree_ > UINT16_MAX)
    return;
  nodes_ = pack_nodes(cascade, flat, forms);

  const PanelLoad load(cascade.window, tilted);
  const auto nodes = static_cast<double>(nodes_.size());
  const bool is_haar = kind_ == FeatureKind::haar;
  panel_cycles_ = (4 * load.entries + nodes * (is_haar ? 12 : 20)) * load.spill() + 500;
  judge_cycles_ = nodes * (is_haar ? 9 : 20);
}

bool Jury::is_worth_it(size_t windows) const {
  const size_t lanes = vector_bytes() / sizeof(int32_t);
  return !nodes_.empty() && divide_up(windows, lanes) * panel_cycles_ < windows * judge_cycles_;
}

void Jury::judge(const Tile& tile, std::vector<uint32_t>& positions, std::vector<double>& sums) const {
  thread_local Panel<int32_t> panel;
  thread_local Buffer<float> scratch;
  panel.reset(tile);
  PanelRun run{flat_, nodes_.data(), panel.data(), scratch.reserve(largest_tree_ * panel.lanes())};
  sums.clear();
  for (size_t first = 0; first < positions.size(); first += panel.lanes()) {
    const auto windows =
        std::span(positions).subspan(first, std::min(panel.lanes(), positions.size() - first));
    uint32_t live = 0;
    for (size_t lane = 0; lane < windows.size(); ++lane) {
      run.gains[lane] = window_gain(kind_, tile.layout(), tile.window_at(tile.corner_at(windows[lane])));
      live |= uint32_t{run.gains[lane] != 0} << lane;
    }
    panel.fill(windows);
    for (size_t stage = 0; live != 0 && stage < flat_.stages.size(); ++stage)
      live &= run_panel_stage(run, flat_.stages[stage]);
    for (; live != 0; live &= live - 1) {
      const int lane = std::countr_zero(live);
      positions[sums.size()] = windows[lane];
      sums.push_back(run.sums[lane]);
    }
  }
  positions.resize(sums.size());
}

}  // namespace haarrier
