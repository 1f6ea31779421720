#include "detect/scanner.h"

#include "detect/sieve.h"
#include "image/resize.h"

namespace haarrier {
namespace {

// Windows are sifted in bands of this many rows: enough to keep the last stages' vectors full, and few
// enough for the planes to stay in the cache.
constexpr int kBandRows = 32;

// Scans one tile for one cascade.
//
// OpenCV goes along each row and jumps over the window after one that fails the first stage. So a window
// is visited if an even number of first-stage failures lie straight before it. That is worked out only for
// the few windows that the filter lets through, and for the row's end if another tile follows.
class TileScan {
 public:
  TileScan(const Scan& scan, GrayView mask, Corner origin, int rows)
      : scan_(scan),
        prepared_(*scan.prepared),
        mask_(mask),
        origin_(origin),
        step_(scan.layer.step),
        columns_(divide_up(std::min(kTileColumns, scan.layer.positions.width - origin.x), step_)),
        rows_(std::min(rows, scan.layer.positions.height - origin.y)),
        filtered_(!prepared_.filter.planes.empty() && vector_bytes() > 0) {}

  // `skips_first[y]` says whether row y begins by jumping a window; it is updated for the next tile.
  void run(GrayView pixels, uint8_t* skips_first) {
    if (columns_ <= 0 || rows_ <= 0) return;
    const Cascade& cascade = prepared_.cascade;
    pixels.width = (columns_ - 1) * step_ + cascade.window.width;
    tile_.reset(prepared_.layout, cascade.kind, prepared_.has_tilted, pixels, step_);
    if (filtered_) find_finalists();
    for (int y = 0; y < rows_; y += step_) {
      known_column_ = 0;
      known_is_visited_ = !skips_first[y];
      filtered_ ? judge_finalists(y) : judge_whole_row(y);
      if (origin_.x + kTileColumns < scan_.layer.positions.width) skips_first[y] = !is_visited(columns_, y);
    }
  }

 private:
  void find_finalists() {
    sieve_.reset(prepared_, tile_, scan_.layer.skips);
    std::function<bool(int, int)> wanted;
    if (!mask_.empty()) wanted = [this](int column, int y) { return is_wanted(column, y); };
    for (int top = 0, end = 0; top < rows_; top = end) {
      end = rows_ - top < kBandRows * 3 / 2 ? rows_ : top + kBandRows;
      sieve_.sift_band(top, top + (end - top - 1) / step_ * step_, columns_, end == rows_, wanted);
    }
    std::vector<uint32_t>& finalists = sieve_.finish();
    judged_ = prepared_.jury.is_worth_it(finalists.size());
    if (judged_) prepared_.jury.judge(tile_, finalists, sums_);
    finalists_ = finalists;
  }

  // Consumes the row's share of the finalists.
  void judge_finalists(int y) {
    const auto row = static_cast<uint32_t>(y * prepared_.layout.stride);
    const int last_stage = static_cast<int>(prepared_.cascade.stages.size()) - 1;
    for (; next_ < finalists_.size() && finalists_[next_] < row + columns_; ++next_) {
      const int column = static_cast<int>(finalists_[next_] - row);
      if (!is_visited(column, y)) {
        record(column, y, {});
      } else {
        record(column, y,
               judged_ ? Verdict{Verdict::accepted, last_stage, sums_[next_]}
                       : prepared_.judge.judge(window_at(column, y)));
      }
    }
  }

  void judge_whole_row(int y) {
    tile_.extend_to(y);
    for (int column = 0; column < columns_; ++column) {
      if (!mask_.empty() && !is_wanted(column, y)) continue;
      record(column, y, is_visited(column, y) ? prepared_.judge.judge(window_at(column, y)) : Verdict{});
    }
  }

  void record(int column, int y, const Verdict& verdict) {
    known_column_ = column + 1;
    known_is_visited_ = verdict.outcome != Verdict::failed_first_stage;
    if (verdict.outcome != Verdict::accepted) return;
    const Corner corner = in_layer(column, y);
    scan_.found->push_back(
        {scan_.layer.to_image(corner.x, corner.y), scan_.layer.level, corner, verdict.stage, verdict.sum});
  }

  bool is_visited(int column, int y) const {
    if (!scan_.layer.skips) return true;
    int start = column;
    while (start > known_column_) {
      if (filtered_) start -= sieve_.known_failures_before(y * prepared_.layout.stride + start);
      if (start <= known_column_ || !prepared_.judge.fails_first_stage(window_at(start - 1, y))) break;
      --start;
    }
    if (start > known_column_) return (column - start) % 2 == 0;
    return known_is_visited_ == ((column - known_column_) % 2 == 0);
  }

  bool is_wanted(int column, int y) const {
    const Corner corner = in_layer(column, y);
    return is_centred_on(mask_, scan_.layer.to_image(corner.x, corner.y));
  }

  Corner in_layer(int column, int y) const { return {origin_.x + column * step_, origin_.y + y}; }
  const uint32_t* window_at(int column, int y) const { return tile_.window_at({column * step_, y}); }

  // Each thread keeps its working memory from call to call.
  template <typename T>
  static T& per_thread() {
    thread_local T value;
    return value;
  }

  const Scan& scan_;
  const PreparedCascade& prepared_;
  GrayView mask_;
  Corner origin_;
  int step_;
  int columns_;
  int rows_;
  bool filtered_;
  std::span<const uint32_t> finalists_;
  size_t next_ = 0;
  bool judged_ = false;  // The finalists have passed already, with these sums, if OpenCV visits them.
  std::vector<double>& sums_ = per_thread<std::vector<double>>();
  Tile& tile_ = per_thread<Tile>();
  Sieve& sieve_ = per_thread<Sieve>();
  // The furthest window of the row in hand of which it is known whether OpenCV visits it.
  int known_column_ = 0;
  bool known_is_visited_ = true;
};

}  // namespace

void scan_rows(GrayView image, GrayView mask, std::span<const Scan> scans, int top, int bottom,
               int first_column) {
  thread_local Buffer<uint8_t> pixels;
  thread_local std::vector<uint8_t> skips_first;
  const int rows = bottom - top;
  skips_first.assign(scans.size() * rows, 0);

  Size window;
  int columns = 0;
  int ring = 0;  // Gradients look at the pixels around a window.
  for (const Scan& scan : scans) {
    const Cascade& cascade = scan.prepared->cascade;
    window = {std::max(window.width, cascade.window.width), std::max(window.height, cascade.window.height)};
    columns = std::max(columns, scan.layer.positions.width);
    if (cascade.kind == FeatureKind::hog) ring = 1;
  }
  const Size size = scans[0].layer.size;
  const int margin = scans[0].layer.margin;
  for (int left = first_column; left < columns; left += kTileColumns) {
    const int width =
        std::min(std::min(kTileColumns, columns - left) + window.width - 1, size.width + 2 * margin - left);
    const int height = std::min(rows + window.height - 1, size.height + 2 * margin - top);
    const Rect region{left - margin - ring, top - margin - ring, width + 2 * ring, height + 2 * ring};
    const size_t stride = round_up(region.width, kVectorBytes);
    resize_region(image, size, region, pixels.reserve(stride * region.height), stride);
    const GrayView tile{&pixels[ring * (stride + 1)], width, height, stride};
    for (size_t i = 0; i < scans.size(); ++i) {
      TileScan(scans[i], mask, {left, top}, rows).run(tile, &skips_first[i * rows]);
    }
  }
}

}  // namespace haarrier
