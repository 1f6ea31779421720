#include "report/feature_shapes.h"

#include <cmath>

namespace haarrier {
namespace {

Shape shape_of(const Rect& rect, bool tilted, double light) {
  const auto [x, y, width, height] = to_box(rect);
  // A tilted one hangs from its top corner: its width runs down to the right, and its height to the left.
  if (tilted) {
    return {{{{x, y},
              {x + width, y + width},
              {x + width - height, y + width + height},
              {x - height, y + height}}},
            light};
  }
  return {{{{x, y}, {x + width, y}, {x + width, y + height}, {x, y + height}}}, light};
}

Shape cell_of(const Rect& first, int column, int row, double light) {
  return shape_of({first.x + column * first.width, first.y + row * first.height, first.width, first.height},
                  false, light);
}

// The vote to expect below a link, if each split were even. It looks only a few levels down.
double vote_below(const Tree& tree, int link, int levels = 4) {
  if (link <= 0) return tree.leaves[-link];
  if (levels == 0) return 0;
  const Node& node = tree.nodes[link];
  return (vote_below(tree, node.left, levels - 1) + vote_below(tree, node.right, levels - 1)) / 2;
}

std::vector<Shape> haar_shapes(const Feature& feature, double gain) {
  double strength = 0;
  for (const auto& [rect, weight] : feature.parts) strength += std::abs(weight) * rect.area();
  std::vector<Shape> shapes;
  for (const auto& [rect, weight] : feature.parts) {
    if (weight != 0 && !rect.empty())
      shapes.push_back(shape_of(rect, feature.tilted, gain * weight / std::sqrt(strength)));
  }
  return shapes;
}

// A code has a bit for each outer cell that is no darker than the centre.
std::vector<Shape> lbp_shapes(const Rect& first, const Node& node, double gain) {
  constexpr int kBits[9] = {128, 64, 32, 1, 0, 16, 2, 4, 8};
  std::vector<Shape> shapes;
  double outer = 0;
  for (int cell = 0; cell < 9; ++cell) {
    if (kBits[cell] == 0) continue;
    int leaning = 0;
    for (int code = 0; code < 256; ++code) {
      if ((node.left_codes[code / 32] >> code % 32 & 1) != 0) leaning += (code & kBits[cell]) != 0 ? -1 : 1;
    }
    outer += shapes.emplace_back(cell_of(first, cell % 3, cell / 3, gain * leaning / 128)).light;
  }
  shapes.push_back(cell_of(first, 1, 1, -outer));
  return shapes;
}

}  // namespace

std::vector<Shape> shapes_of(const Cascade& cascade, const Tree& tree, const Node& node) {
  constexpr int kHogBins = 9;
  const Feature& feature = cascade.features[node.feature];
  const double gain = vote_below(tree, node.right) - vote_below(tree, node.left);
  if (cascade.kind == FeatureKind::haar) return haar_shapes(feature, gain);
  if (cascade.kind == FeatureKind::lbp) return lbp_shapes(feature.parts[0].rect, node, gain);
  const int cell = feature.component / kHogBins;
  return {cell_of(feature.parts[0].rect, cell % 2, cell / 2, std::abs(gain))};
}

}  // namespace haarrier
