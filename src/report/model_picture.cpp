#include "haarrier/report.h"
#include "image/levels.h"
#include "image/resize.h"
#include "report/feature_shapes.h"

namespace haarrier {
namespace {

// Adds the shape's light to the points of `grid`, laid over `window`, that it covers.
void add_light(const Shape& shape, double weight, Size window, Size grid, std::vector<double>& lights) {
  for (int row = 0; row < grid.height; ++row) {
    const double y = (row + 0.5) * window.height / grid.height;
    double left = window.width;
    double right = 0;
    for (size_t i = 0; i < shape.corners.size(); ++i) {
      const auto [x0, y0] = shape.corners[i];
      const auto [x1, y1] = shape.corners[(i + 1) % shape.corners.size()];
      if ((y0 <= y) == (y1 <= y)) continue;
      const double x = x0 + (x1 - x0) * (y - y0) / (y1 - y0);
      left = std::min(left, x);
      right = std::max(right, x);
    }
    const auto column_at = [&](double x) {
      return std::clamp(static_cast<int>(std::ceil(x * grid.width / window.width - 0.5)), 0, grid.width);
    };
    for (int column = column_at(left), end = column_at(right); column < end; ++column)
      lights[row * grid.width + column] += weight * shape.light;
  }
}

// Spreads each value along its row, falling by `decay` at each step, and turns rows into columns.
std::vector<double> smear_and_turn(const std::vector<double>& values, Size size, double decay) {
  std::vector<double> turned(values.size());
  for (int y = 0; y < size.height; ++y) {
    double from_left = 0;
    double from_right = 0;
    for (int x = 0, back = size.width - 1; x < size.width; ++x, --back) {
      from_left = decay * from_left + values[y * size.width + x];
      turned[x * size.height + y] += from_left;
      turned[back * size.height + y] += from_right;
      from_right = decay * (from_right + values[y * size.width + back]);
    }
  }
  return turned;
}

}  // namespace

GrayImage model_picture(const Cascade& cascade) {
  constexpr int kFinestGrid = 80;
  constexpr int kSide = 240;
  // The first trees describe the object. Later ones answer particular false alarms, and add up to noise.
  constexpr double kLeadingTrees = 30;
  cascade.validate();
  const Size window = cascade.window;
  const int longer = std::min(kFinestGrid, std::max(window.width, window.height));
  const Size grid = with_longer_side(window, longer);
  std::vector<double> lights(grid.width * grid.height);
  int earlier = 0;
  for (const Stage& stage : cascade.stages) {
    for (const Tree& tree : stage.trees) {
      const double weight = 1 / (1 + earlier++ / kLeadingTrees);
      // Only roots see every window.
      for (const Shape& shape : shapes_of(cascade, tree, tree.nodes[0]))
        add_light(shape, weight, window, grid, lights);
    }
  }
  const double decay = std::exp2(-24.0 / longer);
  lights = smear_and_turn(smear_and_turn(lights, grid, decay), {grid.height, grid.width}, decay);
  return resize(to_full_range(lights, grid), with_longer_side(window, kSide));
}

}  // namespace haarrier
