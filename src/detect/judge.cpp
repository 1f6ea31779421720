#include "detect/judge.h"

#include <cmath>
#include <utility>

#include "detect/tile.h"
#include "image/integral.h"

namespace haarrier {
namespace {

void place(const TileLayout& layout, int table, const std::array<Corner, 4>& corners, int32_t* offsets) {
  for (const Corner& corner : corners) {
    *offsets++ = table * layout.table_size + layout.table_offset(corner.x, corner.y);
  }
}

uint32_t rect_sum(const uint32_t* window, const int32_t* corners) {
  return window[corners[0]] - window[corners[1]] - window[corners[2]] + window[corners[3]];
}

float signed_sum(const uint32_t* window, const int32_t* corners) {
  return static_cast<float>(static_cast<int32_t>(rect_sum(window, corners)));
}

int lbp_code(const uint32_t* window, const int32_t* columns, const int32_t* rows) {
  const auto cell = [&](int x, int y) {
    const uint32_t* top = window + rows[y];
    const uint32_t* bottom = window + rows[y + 1];
    return static_cast<int32_t>(top[columns[x]] - top[columns[x + 1]] - bottom[columns[x]] +
                                bottom[columns[x + 1]]);
  };
  const int32_t centre = cell(1, 1);
  const auto bit = [&](int x, int y) { return static_cast<int>(cell(x, y) >= centre); };
  return bit(0, 0) << 7 | bit(1, 0) << 6 | bit(2, 0) << 5 | bit(2, 1) << 4 | bit(2, 2) << 3 | bit(1, 2) << 2 |
         bit(0, 2) << 1 | bit(0, 1);
}

}  // namespace

float contrast_gain(int area, int32_t sum, uint32_t sum_of_squares) {
  const double spread = 1.0 * area * sum_of_squares - 1.0 * sum * sum;
  if (spread <= 0) return 0;
  const auto gain = static_cast<float>(1 / std::sqrt(spread));
  return 1.0 * area * gain < 0.1 ? gain : 0;
}

Judge::Judge(const Cascade& cascade, const TileLayout& layout)
    : gradient_unit_(1 / gradient_gain(cascade.window)),
      run_(cascade.kind == FeatureKind::haar  ? &Judge::run<FeatureKind::haar>
           : cascade.kind == FeatureKind::lbp ? &Judge::run<FeatureKind::lbp>
                                              : &Judge::run<FeatureKind::hog>) {
  const Rect interior = interior_of(cascade.window);
  place(layout, kUpright, corners_of(interior), interior_.data());
  interior_squares_ = {kSquares * layout.table_size + interior.x,
                       kSquares * layout.table_size + interior.right()};
  interior_area_ = interior.width * interior.height;

  splits_.reserve(cascade.features.size());
  for (const Stage& stage : cascade.stages) {
    FlatStage& flat = stages_.emplace_back();
    flat.chained = stage.chained;
    flat.pass_mark = pass_mark(stage);
    for (const Tree& tree : stage.trees) {
      flat.roots.push_back(static_cast<int>(splits_.size()));
      flat.only_stumps = flat.only_stumps && tree.nodes.size() == 1;
      int index = 0;
      for (const Node& node : tree.nodes) {
        Split& split = splits_.emplace_back(flatten(cascade, node, layout));
        for (const int side : {0, 1}) {
          const int link = side == 0 ? node.left : node.right;
          if (link > 0) split.next[side] = link - index;
          if (link <= 0) split.leaves[side] = tree.leaves[-link];
        }
        ++index;
      }
    }
  }
  link_stages(cascade);
}

Judge::Split Judge::flatten(const Cascade& cascade, const Node& node, const TileLayout& layout) {
  const Feature& feature = cascade.features[node.feature];
  const Rect cell = feature.parts[0].rect;
  Split split{.threshold = node.threshold};
  switch (cascade.kind) {
    case FeatureKind::haar:
      for (size_t i = 0; i < feature.parts.size(); ++i) {
        place(layout, feature.tilted ? kTilted : kUpright, corners_of(feature.parts[i].rect, feature.tilted),
              &split.corners[4 * i]);
        split.weights[i] = feature.parts[i].weight;
      }
      break;
    case FeatureKind::lbp:
      for (int i = 0; i < 4; ++i) {
        split.corners[i] = layout.table_offset(cell.x + i * cell.width, 0);
        split.corners[4 + i] = layout.table_offset(0, cell.y + i * cell.height);
      }
      split.codes = static_cast<int>(left_codes_.size());
      left_codes_.push_back(node.left_codes);
      break;
    case FeatureKind::hog: {
      const int quarter = feature.component / kGradientBins;
      const Rect chosen{cell.x + quarter % 2 * cell.width, cell.y + quarter / 2 * cell.height, cell.width,
                        cell.height};
      place(layout, feature.component % kGradientBins, corners_of(chosen), &split.corners[0]);
      place(layout, kGradientBins, corners_of({cell.x, cell.y, 2 * cell.width, 2 * cell.height}),
            &split.corners[4]);
    }
  }
  return split;
}

// A window that fails a stage tries its next sibling, or else that of the nearest ancestor that has one.
void Judge::link_stages(const Cascade& cascade) {
  const int count = static_cast<int>(stages_.size());
  int next_first = -1;
  for (int i = count - 1; i >= 0; --i) {
    const int parent = cascade.stages[i].parent;
    stages_[i].on_fail = std::exchange(parent < 0 ? next_first : stages_[parent].on_pass, i);
  }
  for (int i = 0; i < count; ++i) {
    const int parent = cascade.stages[i].parent;
    if (stages_[i].on_fail < 0 && parent >= 0) stages_[i].on_fail = stages_[parent].on_fail;
  }
}

template <FeatureKind Kind>
inline bool Judge::goes_right(const Split& split, const uint32_t* window, float gain) const {
  const int32_t* corners = split.corners.data();
  if constexpr (Kind == FeatureKind::haar) {
    float value =
        split.weights[0] * signed_sum(window, corners) + split.weights[1] * signed_sum(window, corners + 4);
    if (split.weights[2] != 0) value += split.weights[2] * signed_sum(window, corners + 8);
    return !(value * gain < split.threshold);
  } else if constexpr (Kind == FeatureKind::lbp) {
    const int code = lbp_code(window, corners, corners + 4);
    return (left_codes_[split.codes][code / 32] >> (code % 32) & 1) == 0;
  } else {
    const float part = static_cast<float>(rect_sum(window, corners)) * gradient_unit_;
    const float whole = static_cast<float>(rect_sum(window, corners + 4)) * gradient_unit_;
    return !((part > 0.001F ? part / (whole + 0.001F) : 0) < split.threshold);
  }
}

template <FeatureKind Kind>
Verdict Judge::run(const uint32_t* window, bool first_stage_only) const {
  float gain = 0;
  if constexpr (Kind == FeatureKind::haar) {
    gain = contrast_gain(interior_area_, static_cast<int32_t>(rect_sum(window, interior_.data())),
                         window[interior_squares_[1]] - window[interior_squares_[0]]);
    if (gain == 0) return {};
  }
  Verdict::Outcome failure = Verdict::failed_first_stage;
  double sum = 0;
  for (int index = 0; index >= 0;) {
    const FlatStage& stage = stages_[index];
    if (!stage.chained) sum = 0;
    if (stage.only_stumps) {
      for (const int root : stage.roots) {
        const Split& split = splits_[root];
        sum += split.leaves[goes_right<Kind>(split, window, gain)];
      }
    } else {
      for (const int root : stage.roots) {
        const Split* split = &splits_[root];
        bool right = goes_right<Kind>(*split, window, gain);
        while (split->next[right] != 0) {
          split += split->next[right];
          right = goes_right<Kind>(*split, window, gain);
        }
        sum += split->leaves[right];
      }
    }
    if (sum < stage.pass_mark) {
      index = stage.on_fail;
      continue;
    }
    if (stage.on_pass < 0 || first_stage_only) return {Verdict::accepted, index, sum};
    failure = Verdict::failed_otherwise;
    index = stage.on_pass;
  }
  return {failure};
}

}  // namespace haarrier
