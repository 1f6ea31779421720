#pragma once
#include <span>
#include <string>
#include <vector>

#include "image/perspective.h"
#include "report/html.h"

namespace haarrier {

/// A range of values, widened to round ones, and its ticks.
class Axis {
 public:
  /// From 0 to 100%.
  static Axis shares(std::string title);
  static Axis linear(std::string title, double most, bool whole = true);
  /// Its ends and ticks are powers of `base`. `least` must be positive.
  static Axis logarithmic(std::string title, double least, double most, double base);
  /// For things numbered from 0, each in the middle of its place.
  static Axis numbered(std::string title, size_t count);

  /// From 0 to 1. Values beyond the ends are at the ends.
  double position(double value) const;
  double value_at(double position) const;

  std::string title;
  std::vector<std::pair<double, std::string>> ticks;

 private:
  double least_ = 0;
  double most_ = 1;
  bool is_logarithmic_ = false;
};

/// Drawn in SVG by percentages, so that it fits any width while its text keeps its size.
class Chart {
 public:
  Chart(Axis x, Axis y) : x_(std::move(x)), y_(std::move(y)) {}

  /// x must never fall. However many points there are, it draws about a thousand at most.
  void line(std::span<const Point> points, size_t series = 0);
  /// `tip` shows under the pointer.
  void dot(Point point, std::string_view tip, size_t series = 0);
  void bar(double from, double to, double height, std::string_view tip);
  /// Shown beside the y axis's title, which heads the chart.
  void key(Html names) { key_ = std::move(names); }

  Html draw() const;

 private:
  Axis x_;
  Axis y_;
  Html lines_;
  Html marks_;
  Html key_;
};

/// A bar for each stage.
Html stage_bars(std::string title, std::span<const double> values, bool whole);
/// Counts positive values in bins of equal ratio. Empty unless they differ.
Html histogram(std::string title, std::string x_title, std::span<const double> values);

/// A name with its series' colour.
Html series_name(std::string_view name, size_t series);
/// A share as a small bar and a figure, for a table's cell.
Html share_bar(double share, size_t series);

}  // namespace haarrier
