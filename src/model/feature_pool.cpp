#include "model/feature_pool.h"

#include <fmt/format.h>

#include <algorithm>

#include "haarrier/error.h"

namespace haarrier {

struct FeaturePool::Shape {
  std::string_view name;
  HaarMode mode;
  int columns;
  int rows;
  Rect part;  ///< In cells, along the feature's own axes.
  int weight;
  Rect second_part{};

  bool tilted() const { return mode == HaarMode::all; }
  bool is_upright_three_bar() const { return !tilted() && columns * rows == 3; }
};

namespace {

using Shape = FeaturePool::Shape;

constexpr Shape kHaarShapes[] = {
    {"haar_x2", HaarMode::basic, 2, 1, {1, 0, 1, 1}, 2},
    {"haar_y2", HaarMode::basic, 1, 2, {0, 1, 1, 1}, 2},
    {"haar_x3", HaarMode::basic, 3, 1, {1, 0, 1, 1}, 3},
    {"haar_y3", HaarMode::basic, 1, 3, {0, 1, 1, 1}, 3},
    {"haar_x4", HaarMode::core, 4, 1, {1, 0, 2, 1}, 2},
    {"haar_y4", HaarMode::core, 1, 4, {0, 1, 1, 2}, 2},
    {"haar_x2_y2", HaarMode::basic, 2, 2, {0, 0, 1, 1}, 2, {1, 1, 1, 1}},
    {"haar_point", HaarMode::core, 3, 3, {1, 1, 1, 1}, 9},
    {"tilted_haar_x2", HaarMode::all, 2, 1, {0, 0, 1, 1}, 2},
    {"tilted_haar_y2", HaarMode::all, 1, 2, {0, 0, 1, 1}, 2},
    {"tilted_haar_x3", HaarMode::all, 3, 1, {1, 0, 1, 1}, 3},
    {"tilted_haar_y3", HaarMode::all, 1, 3, {0, 1, 1, 1}, 3},
    {"tilted_haar_x4", HaarMode::all, 4, 1, {1, 0, 2, 1}, 2},
    {"tilted_haar_y4", HaarMode::all, 1, 4, {0, 1, 1, 2}, 2},
};
constexpr Shape kLbpGrid = {"", HaarMode::basic, 3, 3, {}, 0};
constexpr int kHogComponents = 36;

Feature single_cell(const Rect& cell, int component = 0) { return {{{{cell}}}, false, component}; }

/// `cell` is the shape's first cell.
Feature haar_feature(const Shape& shape, const Rect& cell, int three_bar_weight) {
  const auto place = [&](const Rect& part) -> Rect {
    const int across = part.x * cell.width;
    const int down = part.y * cell.height;
    return {cell.x + across - (shape.tilted() ? down : 0), cell.y + down + (shape.tilted() ? across : 0),
            part.width * cell.width, part.height * cell.height};
  };
  const auto weight = static_cast<float>(shape.is_upright_three_bar() ? three_bar_weight : shape.weight);
  Feature feature{.tilted = shape.tilted()};
  feature.parts[0] = {place({0, 0, shape.columns, shape.rows}), -1};
  feature.parts[1] = {place(shape.part), weight};
  if (!shape.second_part.empty()) feature.parts[2] = {place(shape.second_part), weight};
  return feature;
}

Rect first_cell(const Shape& shape, const Feature& haar) {
  const Rect& whole = haar.parts[0].rect;
  return {whole.x, whole.y, whole.width / shape.columns, whole.height / shape.rows};
}

const Shape* haar_shape(const Feature& feature) {
  const int three_bar_weight = feature.parts[1].weight == 2 ? 2 : 3;
  for (const Shape& shape : kHaarShapes) {
    if (haar_feature(shape, first_cell(shape, feature), three_bar_weight) == feature) return &shape;
  }
  return nullptr;
}

std::vector<Rect> hog_cells(Size window) {
  std::vector<Rect> cells;
  for (int side = 8; side <= window.width / 2; side += 8) {
    for (const Size cell : {Size{side, side}, Size{side, 2 * side}, Size{2 * side, side}}) {
      for (int x = 0; x + 2 * cell.width <= window.width; x += 4) {
        for (int y = 0; y + 2 * cell.height <= window.height; y += 4) {
          cells.push_back({x, y, cell.width, cell.height});
        }
      }
    }
  }
  return cells;
}

}  // namespace

FeaturePool::FeaturePool(FeatureKind kind, Size window, HaarMode mode, int three_bar_weight)
    : kind_(kind), window_(window), three_bar_weight_(three_bar_weight) {
  if (std::min(window.width, window.height) < 1 || std::max(window.width, window.height) > kLongestSide) {
    throw Error("", fmt::format("a window of {}x{} has no pool of features", window.width, window.height),
                fmt::format("use a window with sides from 1 to {}", kLongestSide));
  }
  if (kind == FeatureKind::hog) {
    hog_cells_ = hog_cells(window);
    for (size_t i = 0; i < hog_cells_.size(); ++i) starts_.push_back(size() + kHogComponents);
    return;
  }
  if (kind == FeatureKind::lbp) shapes_ = {&kLbpGrid};
  for (const Shape& shape : kHaarShapes) {
    if (kind == FeatureKind::haar && shape.mode <= mode) shapes_.push_back(&shape);
  }
  for (int x = 0; x < window.width; ++x) {
    for (int y = 0; y < window.height; ++y) {
      int64_t count = 0;
      for (int width = 1; x + width <= window.width; ++width) count += count_at(x, y, width);
      starts_.push_back(size() + count);
    }
  }
}

int FeaturePool::tallest_cell(const Shape& shape, int x, int y, int cell_width) const {
  const int width = shape.columns * cell_width;
  if (x + width > window_.width) return 0;
  const int room = shape.tilted() ? std::min(x, window_.height - y - width) : window_.height - y;
  return std::max(room, 0) / shape.rows;
}

int FeaturePool::count_at(int x, int y, int cell_width) const {
  int count = 0;
  for (const Shape* shape : shapes_) count += tallest_cell(*shape, x, y, cell_width);
  return count;
}

Feature FeaturePool::feature(int64_t index) const {
  const auto group = std::upper_bound(starts_.begin(), starts_.end(), index) - starts_.begin() - 1;
  const auto offset = static_cast<int>(index - starts_[group]);
  if (kind_ == FeatureKind::hog) return single_cell(hog_cells_[group], offset);
  return grid_feature(group / window_.height, group % window_.height, offset);
}

// At one corner the order is by cell width, then cell height, then shape.
Feature FeaturePool::grid_feature(int x, int y, int offset) const {
  Rect cell{x, y, 1, 1};
  for (int count = 0; offset >= (count = count_at(x, y, cell.width)); ++cell.width) offset -= count;
  for (;; ++cell.height) {
    for (const Shape* shape : shapes_) {
      if (cell.height > tallest_cell(*shape, x, y, cell.width) || offset-- > 0) continue;
      return kind_ == FeatureKind::lbp ? single_cell(cell) : haar_feature(*shape, cell, three_bar_weight_);
    }
  }
}

std::optional<int64_t> FeaturePool::index_of(const Feature& wanted) const {
  std::optional<int64_t> index;
  if (kind_ == FeatureKind::hog) {
    const auto block = std::find(hog_cells_.begin(), hog_cells_.end(), wanted.parts[0].rect);
    index = starts_[block - hog_cells_.begin()] + wanted.component;
  } else {
    index = grid_index_of(wanted);
  }
  return index && *index >= 0 && *index < size() && feature(*index) == wanted ? index : std::nullopt;
}

// Where the feature would be, if the pool has it.
std::optional<int64_t> FeaturePool::grid_index_of(const Feature& feature) const {
  const Shape* own = kind_ == FeatureKind::lbp ? &kLbpGrid : haar_shape(feature);
  if (!own) return std::nullopt;
  const Rect cell = kind_ == FeatureKind::lbp ? feature.parts[0].rect : first_cell(*own, feature);
  if (cell.empty() || intersect(cell, {0, 0, window_.width, window_.height}) != cell) return std::nullopt;
  int64_t index = starts_[cell.x * window_.height + cell.y];
  for (int width = 1; width < cell.width; ++width) index += count_at(cell.x, cell.y, width);
  for (const Shape* shape : shapes_) {
    index += std::min(tallest_cell(*shape, cell.x, cell.y, cell.width), cell.height - (shape < own ? 0 : 1));
  }
  return index;
}

std::vector<Feature> FeaturePool::neighbors(const Feature& feature) const {
  std::vector<Feature> found;
  if (kind_ == FeatureKind::hog) return found;
  const Shape& shape = kind_ == FeatureKind::lbp ? kLbpGrid : *haar_shape(feature);
  const Rect cell = kind_ == FeatureKind::lbp ? feature.parts[0].rect : first_cell(shape, feature);
  for (const Rect& move : kSmallMoves) {
    const Rect moved{cell.x + move.x, cell.y + move.y, cell.width + move.width, cell.height + move.height};
    if (moved.empty() || moved.x < 0 || moved.y < 0 ||
        moved.height > tallest_cell(shape, moved.x, moved.y, moved.width))
      continue;
    found.push_back(kind_ == FeatureKind::lbp ? single_cell(moved)
                                              : haar_feature(shape, moved, three_bar_weight_));
  }
  return found;
}

std::string_view haar_shape_name(const Feature& feature) {
  const Shape* shape = haar_shape(feature);
  return shape ? shape->name : "";
}

bool is_upright_three_bar(const Feature& feature) {
  const Shape* shape = haar_shape(feature);
  return shape && shape->is_upright_three_bar();
}

}  // namespace haarrier
