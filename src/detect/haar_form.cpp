#include "detect/haar_form.h"

#include <cmath>

namespace haarrier {
namespace {

double pixel_count(const Rect& rect, bool tilted) { return rect.area() * (tilted ? 2 : 1); }

// A feature with whole weights whose value is `gain` times the real one, give or take `error`.
struct WholeFeature {
  std::array<int, 3> weights{};
  double gain = 1;
  double error = 0;
};

WholeFeature with_gain(const Feature& feature, double gain) {
  WholeFeature whole{.gain = gain};
  double magnitude = 0;
  for (size_t i = 0; i < feature.parts.size(); ++i) {
    const double weight = gain * feature.parts[i].weight;
    const double largest_sum = 255 * pixel_count(feature.parts[i].rect, feature.tilted);
    whole.weights[i] = static_cast<int>(std::lrint(std::clamp(weight, -1000.0, 1000.0)));
    whole.error += std::abs(weight - whole.weights[i]) * largest_sum;
    magnitude += std::abs(weight) * largest_sum;
  }
  // The Judge's own arithmetic is exact only on whole numbers below 2^24.
  if (gain != 1 || whole.error > 0 || magnitude >= 0x1p24) whole.error += magnitude * 0x1p-21;
  return whole;
}

WholeFeature make_whole(const Feature& feature) {
  WholeFeature best = with_gain(feature, 1);
  if (best.error == 0) return best;
  double heaviest = 0;
  for (const WeightedRect& part : feature.parts) heaviest = std::max<double>(heaviest, std::abs(part.weight));
  for (int weight = 1; weight <= 48; ++weight) {
    const WholeFeature whole = with_gain(feature, weight / heaviest);
    if (whole.error / whole.gain < 0.9 * best.error / best.gain) best = whole;
  }
  return best;
}

// Turned by 45 degrees, a tilted rectangle is an upright one.
Rect straighten(const Rect& rect, bool tilted) {
  return tilted ? Rect{rect.x + rect.y, rect.y - rect.x, 2 * rect.width, 2 * rect.height} : rect;
}

// The largest magnitude that any image can give. Parts that lie apart within the first, as they do in
// every trainer's features, cancel against it.
double largest_value(const Feature& feature, const WholeFeature& whole) {
  std::array<Rect, 3> rects;
  for (size_t i = 0; i < rects.size(); ++i) rects[i] = straighten(feature.parts[i].rect, feature.tilted);
  const auto within_first = [&](const Rect& rect) {
    return rect.empty() || intersect(rect, rects[0]) == rect;
  };
  const bool nested =
      within_first(rects[1]) && within_first(rects[2]) && intersect(rects[1], rects[2]).empty();
  std::array<double, 2> totals{};
  double uncovered = pixel_count(feature.parts[0].rect, feature.tilted);
  for (const int i : {1, 2}) {
    const double pixels = pixel_count(feature.parts[i].rect, feature.tilted);
    const int weight = whole.weights[i] + (nested ? whole.weights[0] : 0);
    totals[weight > 0] += pixels * std::abs(weight);
    if (nested) uncovered -= pixels;
  }
  totals[whole.weights[0] > 0] += uncovered * std::abs(whole.weights[0]);
  return 255 * std::max(totals[0], totals[1]);
}

struct Term {
  Corner corner;
  int weight;
};

// The corners that are left once shared ones are merged, by rising weight.
struct Terms {
  std::array<Term, 12> items{};
  int count = 0;

  Terms(const Feature& feature, const WholeFeature& whole) {
    for (size_t part = 0; part < feature.parts.size(); ++part) {
      if (whole.weights[part] == 0) continue;
      const auto corners = corners_of(feature.parts[part].rect, feature.tilted);
      for (const int i : {0, 1, 2, 3})
        add(corners[i], i == 0 || i == 3 ? whole.weights[part] : -whole.weights[part]);
    }
    Term* end =
        std::remove_if(items.data(), items.data() + count, [](const Term& t) { return t.weight == 0; });
    count = static_cast<int>(end - items.data());
    std::sort(items.data(), end, [](const Term& a, const Term& b) { return a.weight < b.weight; });
  }

  void add(Corner corner, int weight) {
    Term* end = items.data() + count;
    Term* same = std::find_if(items.data(), end, [&](const Term& t) { return t.corner == corner; });
    if (same == end) items[count++] = {corner, 0};
    same->weight += weight;
  }

  bool weigh(std::initializer_list<int> weights) const {
    return std::equal(weights.begin(), weights.end(), items.begin(), items.begin() + count,
                      [](int weight, const Term& term) { return term.weight == weight; });
  }
};

}  // namespace

HaarForm::HaarForm(const Feature& feature) {
  const WholeFeature whole = make_whole(feature);
  weights = whole.weights;
  gain = whole.gain;
  error = whole.error;
  largest = largest_value(feature, whole);

  const Terms terms(feature, whole);
  for (int i = 0; i < terms.count; ++i) positive_weight += std::max(terms.items[i].weight, 0);
  k = -terms.items[0].weight;
  const auto take = [&](Shape form, std::initializer_list<int> order) {
    shape = form;
    std::transform(order.begin(), order.end(), corners.begin(), [&](int i) { return terms.items[i].corner; });
  };
  if (terms.weigh({-k, -1, -1, 1, 1, k})) {
    take(Shape::edge, {3, 1, 2, 4, 5, 0});
  } else if (terms.weigh({-k, -k, -1, -1, 1, 1, k, k})) {
    take(Shape::bar, {4, 2, 3, 5, 6, 0, 1, 7});
  } else if (terms.weigh({-2, -2, -2, -2, 1, 1, 1, 1, 4})) {
    take(Shape::checker, {4, 5, 6, 7, 0, 1, 2, 3, 8});
  } else {
    for (size_t part = 0; part < feature.parts.size(); ++part) {
      std::copy_n(corners_of(feature.parts[part].rect, feature.tilted).begin(), 4, &corners[4 * part]);
    }
  }
}

}  // namespace haarrier
