#pragma once
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "haarrier/cascade.h"

namespace haarrier {

/// Which Haar shapes a pool has. Each set includes the one before; `all` adds the tilted ones.
enum class HaarMode { basic, core, all };

/// Changes to a rectangle: a step each way, and each edge in or out.
inline constexpr std::array<Rect, 12> kSmallMoves = {{{1, 0, 0, 0},
                                                      {-1, 0, 0, 0},
                                                      {0, 1, 0, 0},
                                                      {0, -1, 0, 0},
                                                      {0, 0, 1, 0},
                                                      {0, 0, -1, 0},
                                                      {0, 0, 0, 1},
                                                      {0, 0, 0, -1},
                                                      {-1, 0, 1, 0},
                                                      {1, 0, -1, 0},
                                                      {0, -1, 0, 1},
                                                      {0, 1, 0, -1}}};

/// Every feature that opencv_traincascade can choose from, in its order, computed on demand.
class FeaturePool {
 public:
  static constexpr int kLongestSide = 512;

  /// `three_bar_weight` is that of the middle bar in upright three-bar features: 3, which cancels plain
  /// brightness, or 2, as OpenCV 3 has it. Throws Error if a side of the window is out of range.
  FeaturePool(FeatureKind kind, Size window, HaarMode mode = HaarMode::basic, int three_bar_weight = 3);

  int64_t size() const { return starts_.back(); }
  /// `index` is from 0 to size() - 1.
  Feature feature(int64_t index) const;
  /// Empty if the pool has no such feature.
  std::optional<int64_t> index_of(const Feature& feature) const;

  /// Those of the same shape whose first cell differs by one of kSmallMoves. HOG has none.
  std::vector<Feature> neighbors(const Feature& feature) const;

  /// A pattern of equal cells.
  struct Shape;

 private:
  int tallest_cell(const Shape& shape, int x, int y, int cell_width) const;
  int count_at(int x, int y, int cell_width) const;
  std::optional<int64_t> grid_index_of(const Feature& feature) const;
  Feature grid_feature(int x, int y, int offset) const;

  FeatureKind kind_;
  Size window_;
  int three_bar_weight_;
  std::vector<const Shape*> shapes_;
  std::vector<Rect> hog_cells_;
  /// The first index of each HOG block, or else of each corner (x, y); last, the size.
  std::vector<int64_t> starts_{0};
};

/// The name that OpenCV's trainers give a Haar feature's shape, such as "haar_x2"; empty if it has none.
std::string_view haar_shape_name(const Feature& feature);

/// Whether a Haar feature is three upright bars with the middle one weighing 2 or 3.
bool is_upright_three_bar(const Feature& feature);

}  // namespace haarrier
