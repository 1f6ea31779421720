#include "detect/judge.h"

namespace haarrier {
namespace {

uint32_t rect_sum(const uint32_t* window, const int32_t* corners) {
  return window[corners[0]] - window[corners[1]] - window[corners[2]] + window[corners[3]];
}

float signed_sum(const uint32_t* window, const int32_t* corners) {
  return static_cast<float>(static_cast<int32_t>(rect_sum(window, corners)));
}

int lbp_code(const uint32_t* window, const int32_t* columns, int row_step) {
  const auto cell = [&](int x, int y) {
    const uint32_t* top = window + y * row_step;
    const uint32_t* bottom = top + row_step;
    return static_cast<int32_t>(top[columns[x]] - top[columns[x + 1]] - bottom[columns[x]] +
                                bottom[columns[x + 1]]);
  };
  const int32_t centre = cell(1, 1);
  int code = 0;
  for (int bit = 0; bit < 8; ++bit)
    code |= (cell(kLbpCellOfBit[bit] % 3, kLbpCellOfBit[bit] / 3) >= centre) << bit;
  return code;
}

}  // namespace

Judge::Judge(const Cascade& cascade, const TileLayout& layout)
    : layout_(layout),
      flat_(cascade, {1, layout.stride, layout.table_size}),
      run_(cascade.kind == FeatureKind::haar  ? &Judge::run<FeatureKind::haar>
           : cascade.kind == FeatureKind::lbp ? &Judge::run<FeatureKind::lbp>
                                              : &Judge::run<FeatureKind::hog>) {}

template <FeatureKind Kind>
inline bool Judge::goes_right(int index, const uint32_t* window, float gain) const {
  const FlatSplit& split = flat_.splits[index];
  const int32_t* corners = split.corners.data();
  if constexpr (Kind == FeatureKind::haar) {
    float value =
        split.weights[0] * signed_sum(window, corners) + split.weights[1] * signed_sum(window, corners + 4);
    if (split.weights[2] != 0) value += split.weights[2] * signed_sum(window, corners + 8);
    return !(value * gain < split.threshold);
  } else if constexpr (Kind == FeatureKind::lbp) {
    const int code = lbp_code(window, corners, corners[4]);
    return (flat_.left_codes[index][31 - code / 8] >> (code % 8) & 1) == 0;
  } else {
    const float part = static_cast<float>(rect_sum(window, corners)) * gain;
    const float whole = static_cast<float>(rect_sum(window, corners + 4)) * gain;
    return !((part > 0.001F ? part / (whole + 0.001F) : 0) < split.threshold);
  }
}

template <FeatureKind Kind>
Verdict Judge::run(const uint32_t* window, bool first_stage_only) const {
  const float gain = window_gain(Kind, layout_, window);
  if (gain == 0) return {};

  Verdict failure{Verdict::failed_first_stage};
  double sum = 0;
  for (int index = 0; index >= 0;) {
    const FlatStage& stage = flat_.stages[index];
    if (!stage.chained) sum = 0;
    if (stage.only_stumps) {
      for (int i = stage.starts.front(); i < stage.starts.back(); ++i) {
        sum += flat_.splits[i].leaves[goes_right<Kind>(i, window, gain)];
      }
    } else {
      for (size_t tree = 0; tree + 1 < stage.starts.size(); ++tree) {
        int i = stage.starts[tree];
        bool right = goes_right<Kind>(i, window, gain);
        while (flat_.splits[i].next[right] != 0) {
          i += flat_.splits[i].next[right];
          right = goes_right<Kind>(i, window, gain);
        }
        sum += flat_.splits[i].leaves[right];
      }
    }
    if (sum < stage.pass_mark) {
      index = stage.on_fail;
      continue;
    }
    if (stage.on_pass < 0 || first_stage_only) return {Verdict::accepted, index, sum};
    failure = {Verdict::failed_otherwise, stage.on_pass};
    index = stage.on_pass;
  }
  return failure;
}

}  // namespace haarrier
