#include "io/lists/check_boxes.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/lists/frames.h"
#include "io/lists/list_text.h"
#include "io/lists/tally.h"
#include "io/paths.h"

namespace haarrier {
namespace {

Box read_as_corners(const Box& box) { return {box.x, box.y, box.width - box.x, box.height - box.y}; }

std::string spell(const Box& box, BoxForm form = BoxForm::sizes) {
  const bool corners = form == BoxForm::corners;
  return fmt::format("{:.10g} {:.10g} {:.10g} {:.10g}", box.x, box.y, corners ? box.right() : box.width,
                     corners ? box.bottom() : box.height);
}

/// The standard deviation of a stream of numbers.
class Spread {
 public:
  void add(double value) {
    ++count_;
    sum_ += value;
    squares_ += value * value;
  }
  double value() const {
    return std::sqrt(std::max(squares_ / count_ - sum_ * sum_ / (count_ * count_), 0.0));
  }

 private:
  double count_ = 0;
  double sum_ = 0;
  double squares_ = 0;
};

bool is_flat(const Box& box) { return box.empty() && box.width >= 0 && box.height >= 0; }

// Large public sets have a few, from stray clicks. Many of them are a mistake that runs through the file.
bool flat_boxes_are_rare(const std::vector<ListEntry>& entries) {
  size_t total = 0;
  size_t flat = 0;
  for (const ListEntry& entry : entries) {
    total += entry.objects.size();
    for (const LabelledBox& object : entry.objects) flat += is_flat(object.box);
  }
  return 100 * flat <= total;
}

/// The cause and the fix, if the box is of no use.
std::optional<Problem> diagnose(const Box& box, const ListEntry& entry, Size size) {
  constexpr double kFarthest = 1e8;
  if (box.width == 0 && box.height == 0) return Problem{"", "is a point", "mark each object's extent"};
  if (box.empty() && entry.form == BoxForm::corners) {
    return Problem{"", "has no area: its second corner is not beyond its first",
                   "a box is xmin ymin xmax ymax; if the last two are its size, add the first two to them"};
  }
  if (box.empty())
    return Problem{"", "has no area", "a box is \"x y width height\", with a width and a height above 0"};
  if (!(std::abs(box.x) + std::abs(box.y) + box.width + box.height < kFarthest)) {
    return Problem{"", "is far larger than any image", "correct its numbers"};
  }
  if (size.width == 0 || !intersect(box, to_box({0, 0, size.width, size.height})).empty())
    return std::nullopt;
  return Problem{
      "", fmt::format("lies outside {}, which is {}x{}", file_name_of(entry.path), size.width, size.height),
      "check that the image was not resized or turned after it was annotated"};
}

std::string origin_of(const ListEntry& entry, size_t object) {
  if (object >= entry.lines.size()) return entry.origin;
  return place(entry.own_file.empty() ? entry.origin.substr(0, entry.origin.rfind(':')) : entry.own_file,
               entry.lines[object]);
}

// Some sets mark the places to ignore with a label of their own.
void tidy_label(LabelledBox& object) {
  if (const std::string_view label = trim(object.label); label.size() < object.label.size()) {
    object.label = std::string(label);
  }
  if (is_one_of(object.label, {"ignore", "ignored", "ignored regions", "__ignore__", "DontCare"})) {
    object.label.clear();
    object.ignore = true;
  }
}

}  // namespace

std::optional<Problem> find_corner_mistake(const std::vector<ListEntry>& entries) {
  size_t total = 0;
  size_t leaving = 0;
  Spread as_written;
  Spread as_corners;
  Problem problem;
  for (const ListEntry& entry : entries) {
    const Size size = entry.size();
    if (size.width == 0 || entry.form != BoxForm::sizes) continue;
    for (const LabelledBox& object : entry.objects) {
      const Box& box = object.box;
      if (box == Box{}) continue;
      if (read_as_corners(box).empty() || !lies_within(read_as_corners(box), size)) return std::nullopt;
      as_written.add(box.width / size.width);
      as_corners.add(read_as_corners(box).width / size.width);
      const bool is_first_to_leave = !lies_within(box, size) && leaving++ == 0;
      if (total++ > 0 && !is_first_to_leave) continue;
      problem.where = entry.origin;
      problem.fix = fmt::format("a box is \"x y width height\": in place of {}, write {}, and so on",
                                spell(box), spell(read_as_corners(box)));
    }
  }
  if (2 * leaving > total) {
    problem.cause = fmt::format(
        "{} of {} boxes leave their image, and all fit if read as two corners (x1 y1 x2 y2)", leaving, total);
  } else if (total >= 20 && as_written.value() > 0.05 && as_written.value() > 3 * as_corners.value()) {
    problem.cause = fmt::format(
        "all {} boxes look like two corners (x1 y1 x2 y2): each width exceeds its x, and grows with it",
        total);
  }
  return problem.cause.empty() ? std::nullopt : std::optional(problem);
}

void check_boxes(ListFile& list) {
  const bool passes_flat_boxes = flat_boxes_are_rare(list.entries);
  Tally flat;
  Tally points;
  for (ListEntry& entry : list.entries) {
    const Size size = entry.size();
    if (entry.points > 0 && entry.objects.empty()) {
      entry.problems.push_back({entry.origin, "has points or lines in place of boxes",
                                "mark each object's extent, with a rectangle or a polygon"});
    } else if (entry.points > 0) {
      points.add(entry.origin, entry.points);
    }
    size_t kept = 0;
    for (size_t i = 0; i < entry.objects.size(); ++i) {
      LabelledBox& object = entry.objects[i];
      // opencv_annotation writes 0 0 0 0 for a stray key press.
      if (object.box == Box{} || (passes_flat_boxes && is_flat(object.box))) {
        flat.add(fmt::format("{} at {}", spell(object.box, entry.form), origin_of(entry, i)));
      } else if (const auto problem = diagnose(object.box, entry, size)) {
        entry.problems.push_back(
            {origin_of(entry, i),
             fmt::format("box {} ({}) {}", i + 1, spell(object.box, entry.form), problem->cause),
             problem->fix});
      } else {
        tidy_label(object);
        if (kept++ != i) entry.objects[kept - 1] = std::move(object);
      }
    }
    entry.objects.resize(kept);
  }
  flat.report(list.notes, list.path, "box", "passed over for having no area");
  points.report(list.notes, list.path, "shape", "passed over for being a point or a line");
}

}  // namespace haarrier
