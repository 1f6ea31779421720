#include "detect/aligned_node.h"

#include "haarrier/simd.h"

namespace haarrier {
namespace {

constexpr int kFurthestColumn = 32;

// A feature as the difference between two places on one axis, of a comb of three or four on the other.
struct Factors {
  std::array<int, 2> pair;  // Weighing 1 and -1.
  std::array<int, 4> comb;  // Weighing 1, 1 and -2 for an edge; 1, -1, k and -k for a bar.
};

// Corners are named as in Shape, and seen with the pair's axis as y.
std::optional<Factors> factorise(const DraftNode& draft, bool transposed) {
  std::array<Corner, 8> corners{};
  for (size_t i = 0; i < corners.size(); ++i)
    corners[i] = transposed ? Corner{draft.corners[i].y, draft.corners[i].x} : draft.corners[i];
  auto [a, b, c, d, e, f, g, h] = corners;
  const auto are = [](Corner p, Corner q, Corner first, Corner second) {
    return (p == first && q == second) || (p == second && q == first);
  };
  if (draft.node.shape == Shape::edge) {
    if (draft.node.weights[0] != 2 || a.y != d.y || f != Corner{e.x, a.y} ||
        !are(b, c, {a.x, e.y}, {d.x, e.y}))
      return {};
    return Factors{{a.y, e.y}, {a.x, d.x, e.x, e.x}};
  }
  if (e.y != a.y) std::swap(e, h);
  if (e.y != a.y || h.y != d.y || !are(b, c, {a.x, d.y}, {d.x, a.y}) || !are(f, g, {e.x, h.y}, {h.x, e.y}))
    return {};
  return Factors{{a.y, d.y}, {a.x, d.x, e.x, h.x}};
}

}  // namespace

bool gains_from_aligned_nodes() {
#ifdef __x86_64__
  // Intel's cores take three steps over each permute of 16-bit lanes.
  static const bool gains = supported_simd().back() == Simd::avx512 && __builtin_cpu_is("amd");
  return gains;
#else
  return false;
#endif
}

std::optional<FilterNode> to_aligned(FilterNode placed, const DraftNode& draft, const TileLayout& layout,
                                     int plane, int step) {
  if (placed.shape != Shape::edge && placed.shape != Shape::bar) return {};
  const bool is_bar = placed.shape == Shape::bar;
  std::optional<Factors> factors = factorise(draft, /*transposed=*/false);
  const bool is_upright_comb = !factors;
  if (is_upright_comb) factors = factorise(draft, /*transposed=*/true);
  if (!factors) return {};
  const std::span<const int> pair = factors->pair;
  const std::span<const int> comb = factors->comb;
  const std::span<const int> rows = is_upright_comb ? comb : pair;
  const std::span<const int> columns = is_upright_comb ? pair : comb;
  // At step 2, odd and even columns lie apart.
  const int odd = step - 1;
  for (size_t i = 0; i < columns.size(); ++i) {
    if (((columns[i] ^ columns[0]) & odd) != 0 || columns[i] >> odd > kFurthestColumn) return {};
    placed.corners[rows.size() + i] = columns[i] >> odd;
  }
  for (size_t i = 0; i < rows.size(); ++i)
    placed.corners[i] = plane + layout.plane_offset(columns[0] & odd, rows[i], step);
  placed.shape = is_upright_comb ? (is_bar ? Shape::aligned_bar_of_rows : Shape::aligned_edge_of_rows)
                                 : (is_bar ? Shape::aligned_bar_of_columns : Shape::aligned_edge_of_columns);
  return placed;
}

}  // namespace haarrier
