#pragma once
#include "detect/flat_cascade.h"
#include "detect/haar_form.h"
#include "detect/panel.h"

namespace haarrier {

/// What a panel needs of a FlatSplit, packed to be read in few loads.
struct alignas(16) PanelNode {
  float threshold = 0;
  int32_t weight = 0;
  std::array<float, 2> leaves{};
  std::array<uint16_t, 12> corners{};
  std::array<uint16_t, 2> next{};
  Shape shape = Shape::any_haar;
  int split = 0;
};

/// The windows of a panel on their way through the stages.
struct PanelRun {
  const FlatCascade& flat;
  const PanelNode* nodes;  ///< One for each split.
  const int32_t* panel;
  float* scratch;  ///< A vector for each node of the largest tree.
  std::array<float, Panel<int32_t>::kMostLanes> gains{};
  std::array<double, Panel<int32_t>::kMostLanes> sums{};
};

/// Works out a stage's sums, to the bit as the Judge does, and returns a bit for each window that passes.
uint32_t run_panel_stage(PanelRun& run, const FlatStage& stage);

}  // namespace haarrier
