#include "report/chart.h"

#include <algorithm>
#include <cmath>

namespace haarrier {
namespace {

constexpr size_t kColours = 6;  // In report.css.
constexpr int kMostSteps = 5;

// 1, 2 or 5 times a power of ten.
double round_step(double range) {
  const double least = range / kMostSteps;
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

std::string tick_text(double value) {
  if (value >= 1e4 && value < 1e6 && std::fmod(value, 1e3) == 0) return fmt::format("{:g}k", value / 1e3);
  if (value > 0 && value < 0.00099) return fmt::format("1e{:.0f}", std::log10(value));
  return fmt::format("{:g}", value);
}

}  // namespace

Axis Axis::shares(std::string title) {
  Axis axis;
  axis.title = std::move(title);
  for (int percent = 0; percent <= 100; percent += 20)
    axis.ticks.emplace_back(percent / 100.0, fmt::format("{}%", percent));
  return axis;
}

Axis Axis::linear(std::string title, double most, bool whole) {
  Axis axis;
  axis.title = std::move(title);
  const double step = std::max(round_step(most > 0 ? most : 1), whole ? 1 : 0.001);
  const int steps = std::max(1, static_cast<int>(std::ceil(most / step)));
  for (int i = 0; i <= steps; ++i) axis.ticks.emplace_back(i * step, tick_text(i * step));
  axis.most_ = steps * step;
  return axis;
}

Axis Axis::logarithmic(std::string title, double least, double most, double base) {
  Axis axis;
  axis.title = std::move(title);
  const auto first = static_cast<int>(std::floor(std::log(least) / std::log(base) + 1e-9));
  const int last = std::max(first + 1, static_cast<int>(std::ceil(std::log(most) / std::log(base) - 1e-9)));
  for (int power = last; power >= first; power -= 1 + (last - first) / (kMostSteps + 2))
    axis.ticks.emplace_back(std::pow(base, power), tick_text(std::pow(base, power)));
  axis.least_ = std::pow(base, first);
  axis.most_ = std::pow(base, last);
  axis.is_logarithmic_ = true;
  return axis;
}

Axis Axis::numbered(std::string title, size_t count) {
  const auto last = static_cast<double>(count) - 1;
  Axis axis = linear(std::move(title), last);
  std::erase_if(axis.ticks, [&](const auto& tick) { return tick.first > last; });
  axis.least_ = -0.5;
  axis.most_ = last + 0.5;
  return axis;
}

double Axis::position(double value) const {
  if (!(value > least_)) return 0;
  if (value >= most_) return 1;
  return is_logarithmic_ ? std::log(value / least_) / std::log(most_ / least_)
                         : (value - least_) / (most_ - least_);
}

double Axis::value_at(double position) const {
  return is_logarithmic_ ? least_ * std::pow(most_ / least_, position) : std::lerp(least_, most_, position);
}

void Chart::line(std::span<const Point> points, size_t series) {
  const auto column = [&](size_t i) { return std::lrint(500 * x_.position(points[i].x)); };
  Html path;
  for (size_t i = 0; i < points.size(); ++i) {
    const bool is_inner = i > 0 && i + 1 < points.size() && column(i - 1) == column(i + 1);
    if (!is_inner) path += html("{},{:.0f} ", 2 * column(i), 1000 * (1 - y_.position(points[i].y)));
  }
  lines_ += html(R"(<polyline class="s{}" points="{}"/>)", series % kColours, path);
}

void Chart::dot(Point point, std::string_view tip, size_t series) {
  marks_ += html(R"(<circle class="s{}" cx="{:.2f}%" cy="{:.2f}%" r="5"><title>{}</title></circle>)",
                 series % kColours, 100 * x_.position(point.x), 100 * (1 - y_.position(point.y)), tip);
}

void Chart::bar(double from, double to, double height, std::string_view tip) {
  const double width = 100 * (x_.position(to) - x_.position(from));
  // One among thousands must still show.
  const double share = height > 0 ? std::max(1.0, 100 * y_.position(height)) : 0;
  marks_ += html(R"(<rect x="{:.2f}%" y="{:.2f}%" width="{:.2f}%" height="{:.2f}%"><title>{}</title></rect>)",
                 100 * x_.position(from) + 0.08 * width, 100 - share, 0.84 * width, share, tip);
}

Html Chart::draw() const {
  Html grid;
  for (const auto& [value, text] : y_.ticks) {
    grid += html(R"(<line x2="100%" y1="{0:.2f}%" y2="{0:.2f}%"/>)"
                 R"(<text x="-8" y="{0:.2f}%" dy="4" text-anchor="end">{1}</text>)",
                 100 * (1 - y_.position(value)), text);
  }
  for (const auto& [value, text] : x_.ticks) {
    grid += html(R"(<line y2="100%" x1="{0:.2f}%" x2="{0:.2f}%"/>)"
                 R"(<text x="{0:.2f}%" y="100%" dy="19" text-anchor="middle">{1}</text>)",
                 100 * x_.position(value), text);
  }
  return html(R"(<figure class="panel chart"><figcaption>{0}{5}</figcaption>)"
              R"(<div><svg role="img" aria-label="{0} against {1}">{2})"
              R"(<svg viewBox="0 0 1000 1000" preserveAspectRatio="none">{3}</svg>{4}</svg></div>)"
              R"(<p>{1}</p></figure>)",
              y_.title, x_.title, grid, lines_, marks_, key_);
}

Html stage_bars(std::string title, std::span<const double> values, bool whole) {
  if (values.empty()) return {};
  Chart chart(Axis::numbered("Stage", values.size()),
              Axis::linear(std::move(title), std::ranges::max(values), whole));
  for (size_t i = 0; i < values.size(); ++i) {
    const auto stage = static_cast<double>(i);
    chart.bar(stage - 0.5, stage + 0.5, values[i], fmt::format("stage {}: {:.4g}", i, values[i]));
  }
  return chart.draw();
}

Html histogram(std::string title, std::string x_title, std::span<const double> values) {
  constexpr int kBins = 36;
  if (values.empty()) return {};
  const auto [least, most] = std::ranges::minmax(values);
  if (least == most) return {};
  const Axis x = Axis::logarithmic(std::move(x_title), least / 1.05, most * 1.05, 2);
  std::vector<double> counts(kBins);
  for (const double value : values)
    ++counts[std::min(static_cast<int>(kBins * x.position(value)), kBins - 1)];
  Chart chart(x, Axis::linear(std::move(title), std::ranges::max(counts)));
  for (int i = 0; i < kBins; ++i) {
    const double from = x.value_at(1.0 * i / kBins);
    const double to = x.value_at((i + 1.0) / kBins);
    if (counts[i] > 0)
      chart.bar(from, to, counts[i], fmt::format("{:.4g} to {:.4g}: {:.0f}", from, to, counts[i]));
  }
  return chart.draw();
}

Html series_name(std::string_view name, size_t series) {
  return html(R"(<span class="key s{}">{}</span>)", series % kColours, name);
}

Html share_bar(double share, size_t series) {
  return html(R"(<span class="share s{0}"><svg><rect width="{1:.0f}%" height="100%"/></svg>{1:.0f}%</span>)",
              series % kColours, 100 * share);
}

}  // namespace haarrier
