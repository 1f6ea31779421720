#include "io/lists/check_entries.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <optional>
#include <tuple>
#include <unordered_map>

#include "base/parallel.h"
#include "io/image/header.h"
#include "io/image/orientation.h"
#include "io/lists/frames.h"
#include "io/lists/list_text.h"
#include "io/lists/tally.h"

namespace haarrier {
namespace {

namespace fs = std::filesystem;

/// The size stays 0x0 for an image that cannot be read.
std::vector<ImageHeader> read_headers(std::vector<ListEntry>& entries) {
  std::vector<ImageHeader> headers(entries.size());
  parallel_for(entries.size(), 0, [&](size_t i) {
    ListEntry& entry = entries[i];
    if (entry.path.empty()) return;
    try {
      headers[i] = read_image_header(entry.path);
    } catch (const Error& error) {
      Problem problem = error.problems().front();
      if (!entry.origin.empty()) problem = {entry.origin, problem.where + ": " + problem.cause, problem.fix};
      entry.problems.push_back(std::move(problem));
    }
  });
  return headers;
}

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

/// If all boxes would fit as two corners, then corners is what they are when most leave their image as they
/// stand, or when their "width" grows in step with their x.
std::optional<Problem> find_corner_mistake(const std::vector<ListEntry>& entries,
                                           std::span<const Size> sizes) {
  size_t total = 0;
  size_t leaving = 0;
  Spread as_written;
  Spread as_corners;
  Problem problem;
  for (size_t i = 0; i < entries.size(); ++i) {
    if (sizes[i].width == 0 || entries[i].form != BoxForm::sizes) continue;
    for (const LabelledBox& object : entries[i].objects) {
      const Box& box = object.box;
      if (box == Box{}) continue;
      if (read_as_corners(box).empty() || !lies_within(read_as_corners(box), sizes[i])) return std::nullopt;
      as_written.add(box.width / sizes[i].width);
      as_corners.add(read_as_corners(box).width / sizes[i].width);
      const bool is_first_to_leave = !lies_within(box, sizes[i]) && leaving++ == 0;
      if (total++ > 0 && !is_first_to_leave) continue;
      problem.where = entries[i].origin;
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
  return Problem{"",
                 fmt::format("lies outside {}, which is {}x{}", fs::path(entry.path).filename().native(),
                             size.width, size.height),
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

void check_boxes(ListFile& list, std::span<const Size> sizes) {
  const bool passes_flat_boxes = flat_boxes_are_rare(list.entries);
  Tally flat;
  Tally points;
  for (size_t e = 0; e < sizes.size(); ++e) {
    ListEntry& entry = list.entries[e];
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
      } else if (const auto problem = diagnose(object.box, entry, sizes[e])) {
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

void drop_repeats(std::vector<LabelledBox>& objects) {
  if (objects.size() < 2) return;
  const auto key = [&](size_t i) {
    const LabelledBox& object = objects[i];
    return std::tie(object.box.x, object.box.y, object.box.width, object.box.height, object.label,
                    object.ignore);
  };
  thread_local std::vector<size_t> order;
  order.resize(objects.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](size_t a, size_t b) { return std::pair(key(a), a) < std::pair(key(b), b); });
  for (size_t i = order.size() - 1; i > 0; --i) {
    if (key(order[i]) == key(order[i - 1])) objects[order[i]].box = {};
  }
  std::erase_if(objects, [](const LabelledBox& object) { return object.box.empty(); });
}

/// Moves the objects of each image to its first entry, and returns those entries' numbers.
std::vector<size_t> merge_entries(std::vector<ListEntry>& entries, std::span<const Size> sizes) {
  std::vector<size_t> firsts;
  std::unordered_map<std::string, size_t> places(entries.size());
  for (size_t i = 0; i < entries.size(); ++i) {
    ListEntry& entry = entries[i];
    // An image whose boxes were all unreadable must not pass as one that shows nothing.
    if (sizes[i].width == 0 || (entry.objects.empty() && !entry.problems.empty())) continue;
    const bool is_normal = !mentions(entry.path, "./") && !mentions(entry.path, "//");
    const auto [first, is_new] =
        places.try_emplace(is_normal ? entry.path : fs::path(entry.path).lexically_normal().native(), i);
    ListEntry& merged = entries[first->second];
    if (is_new) {
      firsts.push_back(i);
    } else if (!entry.own_file.empty() && !merged.own_file.empty()) {
      entry.problems.push_back(
          {entry.own_file, fmt::format("annotates {}, and so does {}", entry.path, merged.own_file),
           "name the folder of the annotations that you mean, or remove one of the two"});
    } else {
      merged.objects.insert(merged.objects.end(), entry.objects.begin(), entry.objects.end());
    }
  }
  return firsts;
}

}  // namespace

Annotations check_entries(ListFile list) {
  std::vector<ListEntry>& entries = list.entries;
  const std::vector<ImageHeader> headers = read_headers(entries);
  std::vector<Size> sizes(headers.size());
  std::ranges::transform(headers, sizes.begin(), [](const ImageHeader& header) {
    return upright_size(header.size, header.orientation);
  });
  move_into_upright_frames(list, headers);

  Annotations checked;
  if (const auto mistake = find_corner_mistake(entries, sizes)) checked.problems.push_back(*mistake);
  check_boxes(list, sizes);
  const std::vector<size_t> firsts = merge_entries(entries, sizes);
  checked.images.resize(firsts.size());
  parallel_for(firsts.size(), 0, [&](size_t i) {
    ListEntry& entry = entries[firsts[i]];
    drop_repeats(entry.objects);
    const bool is_background = entry.is_background && entry.objects.empty();
    checked.images[i] = {std::move(entry.path),   sizes[firsts[i]], std::move(entry.objects),
                         std::move(entry.origin), nullptr,          is_background};
  });
  for (ListEntry& entry : entries) std::ranges::move(entry.problems, std::back_inserter(checked.problems));
  checked.notes = std::move(list.notes);
  return checked;
}

}  // namespace haarrier
