#include "detect/scanner.h"

#include "detect/sieve.h"
#include "image/resize.h"
#include "model/rewrite.h"

namespace haarrier {
namespace {

// Windows are sifted in bands of this many rows: enough to keep the last stages' vectors full, and few
// enough for the planes to stay in the cache.
constexpr int kBandRows = 32;

std::vector<std::vector<int>> list_children(const Cascade& cascade) {
  std::vector<std::vector<int>> children(cascade.stages.size() + 1);
  for (size_t i = 0; i < cascade.stages.size(); ++i) {
    children[cascade.stages[i].parent + 1].push_back(static_cast<int>(i));
  }
  return children;
}

// Scans one tile for one cascade.
//
// OpenCV goes along each row and jumps over the window after one that fails the first stage. So a window
// is visited if an even number of first-stage failures lie straight before it. That is worked out only for
// the few windows that the filter lets through, and for the row's end if another tile follows.
class TileScan {
 public:
  TileScan(const Scan& scan, GrayView mask, Corner origin, int rows)
      : scan_(scan),
        scanner_(*scan.scanner),
        mask_(mask),
        origin_(origin),
        step_(scan.layer.step),
        columns_(divide_up(std::min(kTileColumns, scan.layer.positions.width - origin.x), step_)),
        rows_(std::min(rows, scan.layer.positions.height - origin.y)),
        filtered_(!scanner_.filter.planes.empty() && filter_lanes() > 0) {}

  // `skips_first[y]` says whether row y begins by jumping a window; it is updated for the next tile.
  void run(GrayView pixels, uint8_t* skips_first) {
    if (columns_ <= 0 || rows_ <= 0) return;
    const Cascade& cascade = scanner_.cascade;
    pixels.width = (columns_ - 1) * step_ + cascade.window.width;
    tile_.reset(scanner_.layout, cascade.kind, scanner_.has_tilted, pixels, step_);
    if (filtered_) {
      sieve_.reset(scanner_.filter, scanner_.children, scanner_.layout, tile_, step_,
                   cascade.kind == FeatureKind::haar);
    }
    for (int top = 0; top < rows_; top += kBandRows) {
      const int last = top + (std::min(kBandRows, rows_ - top) - 1) / step_ * step_;
      tile_.extend_to(last);
      std::span<const uint32_t> survivors;
      if (filtered_) survivors = sift_band(top, last);
      for (int y = top; y <= last; y += step_) judge_row(y, survivors, skips_first[y]);
    }
  }

 private:
  std::span<const uint32_t> sift_band(int top, int last) {
    sieve_.begin_band(last);
    for (int y = top; y <= last; y += step_) {
      if (mask_.empty()) {
        sieve_.add_row(y, columns_);
      } else {
        sieve_.add_row(y, columns_, [&](int column) { return is_wanted(column, y); });
      }
    }
    return sieve_.run();
  }

  // Consumes the row's share of `survivors`.
  void judge_row(int y, std::span<const uint32_t>& survivors, uint8_t& skips_first) {
    known_column_ = 0;
    known_is_visited_ = !skips_first;
    if (filtered_) {
      const auto row = static_cast<uint32_t>(y * scanner_.layout.stride);
      for (; !survivors.empty() && survivors[0] < row + columns_; survivors = survivors.subspan(1)) {
        judge_window(static_cast<int>(survivors[0] - row), y);
      }
    } else {
      for (int column = 0; column < columns_; ++column) {
        if (mask_.empty() || is_wanted(column, y)) judge_window(column, y);
      }
    }
    if (origin_.x + kTileColumns < scan_.layer.positions.width) skips_first = !is_visited(columns_, y);
  }

  void judge_window(int column, int y) {
    const Verdict verdict = is_visited(column, y) ? scanner_.judge.judge(window_at(column, y)) : Verdict{};
    known_column_ = column + 1;
    known_is_visited_ = verdict.outcome != Verdict::failed_first_stage;
    if (verdict.outcome != Verdict::accepted) return;
    const Corner corner = in_layer(column, y);
    scan_.found->push_back(
        {scan_.layer.to_image(corner.x, corner.y), scan_.layer.level, corner, verdict.stage, verdict.sum});
  }

  bool is_visited(int column, int y) const {
    int start = column;
    while (start > known_column_) {
      if (filtered_) start -= sieve_.known_failures_before(y * scanner_.layout.stride + start);
      if (start <= known_column_ || !scanner_.judge.fails_first_stage(window_at(start - 1, y))) break;
      --start;
    }
    if (start > known_column_) return (column - start) % 2 == 0;
    return known_is_visited_ == ((column - known_column_) % 2 == 0);
  }

  bool is_wanted(int column, int y) const {
    const Corner corner = in_layer(column, y);
    const Rect box = scan_.layer.to_image(corner.x, corner.y);
    return mask_.row(
        std::min(box.y + box.height / 2, mask_.height - 1))[std::min(box.x + box.width / 2, mask_.width - 1)];
  }

  Corner in_layer(int column, int y) const { return {origin_.x + column * step_, origin_.y + y}; }
  const uint32_t* window_at(int column, int y) const {
    return tile_.tables() + scanner_.layout.table_offset(column * step_, y);
  }

  // Each thread keeps its working memory from call to call.
  template <typename T>
  static T& per_thread() {
    thread_local T value;
    return value;
  }

  const Scan& scan_;
  const Scanner& scanner_;
  GrayView mask_;
  Corner origin_;
  int step_;
  int columns_;
  int rows_;
  bool filtered_;
  Tile& tile_ = per_thread<Tile>();
  Sieve& sieve_ = per_thread<Sieve>();
  // The furthest window of the row in hand of which it is known whether OpenCV visits it.
  int known_column_ = 0;
  bool known_is_visited_ = true;
};

}  // namespace

Scanner::Scanner(Cascade source)
    : cascade(std::move(source)),
      layout(cascade.window),
      has_tilted(std::any_of(cascade.features.begin(), cascade.features.end(),
                             [](const Feature& feature) { return feature.tilted; })),
      children(list_children(cascade)),
      // A carried sum is kept in one place, where a branch would overwrite what its sibling needs.
      judge(cascade.branches() ? Judge(unfold_chains(cascade), layout) : Judge(cascade, layout)),
      filter(cascade.kind == FeatureKind::hog ? Filter{}
             : cascade.branches()             ? compile_filter(unfold_chains(cascade), layout)
                                              : compile_filter(cascade, layout)) {}

void scan_rows(GrayView image, GrayView mask, std::span<const Scan> scans, int top, int bottom) {
  thread_local Buffer<uint8_t> pixels;
  thread_local std::vector<uint8_t> skips_first;
  const int rows = bottom - top;
  skips_first.assign(scans.size() * rows, 0);

  Size window;
  int columns = 0;
  int margin = 0;  // Gradients look at the pixels around a window.
  for (const Scan& scan : scans) {
    const Cascade& cascade = scan.scanner->cascade;
    window = {std::max(window.width, cascade.window.width), std::max(window.height, cascade.window.height)};
    columns = std::max(columns, scan.layer.positions.width);
    if (cascade.kind == FeatureKind::hog) margin = 1;
  }
  const Size size = scans[0].layer.size;
  for (int left = 0; left < columns; left += kTileColumns) {
    const int width = std::min(kTileColumns + window.width - 1, size.width - left);
    const int height = std::min(rows + window.height - 1, size.height - top);
    const Rect region{left - margin, top - margin, width + 2 * margin, height + 2 * margin};
    const size_t stride = round_up(region.width, kVectorBytes);
    resize_region(image, size, region, pixels.reserve(stride * region.height), stride);
    const GrayView tile{&pixels[margin * (stride + 1)], width, height, stride};
    for (size_t i = 0; i < scans.size(); ++i) {
      TileScan(scans[i], mask, {left, top}, rows).run(tile, &skips_first[i * rows]);
    }
  }
}

void scan_layer(GrayView image, const Scanner& scanner, const Layer& layer, std::vector<Window>& found) {
  const Scan scan{&scanner, layer, &found};
  for (int top = 0; top < layer.positions.height; top += scanner.layout.rows) {
    scan_rows(image, {}, {&scan, 1}, top, std::min(top + scanner.layout.rows, layer.positions.height));
  }
}

}  // namespace haarrier
