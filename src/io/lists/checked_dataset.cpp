#include "io/lists/checked_dataset.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <unordered_map>

#include "base/parallel.h"
#include "haarrier/image_file.h"
#include "io/lists/image_finder.h"

namespace haarrier {
namespace {

/// An image under inspection. Its size stays 0 if it cannot be read.
struct Candidate {
  AnnotatedImage image;
  std::vector<Problem> problems;
};

void read_sizes(std::vector<Candidate>& candidates) {
  parallel_for(candidates.size(), 0, [&](size_t i) {
    AnnotatedImage& image = candidates[i].image;
    if (image.path.empty()) return;
    try {
      image.size = read_image_size(image.path);
    } catch (const Error& error) {
      Problem problem = error.problems().front();
      if (!image.origin.empty()) {
        problem = {image.origin, problem.where + ": " + problem.cause, problem.fix};
      }
      candidates[i].problems.push_back(std::move(problem));
    }
  });
}

Box bounds(Size size) { return to_box({0, 0, size.width, size.height}); }

bool lies_within(const Box& box, Size size) {
  return box.x >= 0 && box.y >= 0 && box.right() <= size.width && box.bottom() <= size.height;
}

Box read_as_corners(const Box& box) { return {box.x, box.y, box.width - box.x, box.height - box.y}; }

bool fits_as_corners(const Box& box, Size size) {
  return !read_as_corners(box).empty() && lies_within(read_as_corners(box), size);
}

std::string spell(const Box& box) { return fmt::format("{} {} {} {}", box.x, box.y, box.width, box.height); }

void check_boxes(Candidate& candidate) {
  const AnnotatedImage& image = candidate.image;
  for (size_t i = 0; i < image.boxes.size(); ++i) {
    const Box& box = image.boxes[i];
    if (box.empty()) {
      candidate.problems.push_back({image.origin, fmt::format("box {} ({}) has no area", i + 1, spell(box)),
                                    "a box is \"x y width height\", with a width and a height above 0"});
    } else if (image.size.width > 0 && intersect(box, bounds(image.size)).empty()) {
      candidate.problems.push_back(
          {image.origin,
           fmt::format("box {} ({}) lies outside {}, which is {}x{}", i + 1, spell(box),
                       image.path.filename().native(), image.size.width, image.size.height),
           "check that the image was not resized or turned after it was annotated"});
    }
  }
}

/// A few boxes may overhang. If most do, and all would fit as two corners, then corners is what they are.
std::optional<Problem> find_corner_mistake(const std::vector<Candidate>& candidates) {
  size_t total = 0;
  size_t leaving = 0;
  Problem problem;
  for (const auto& [image, problems] : candidates) {
    if (image.size.width == 0) continue;
    for (const Box& box : image.boxes) {
      if (!fits_as_corners(box, image.size)) return std::nullopt;
      ++total;
      if (lies_within(box, image.size) || leaving++ > 0) continue;
      problem.where = image.origin;
      problem.fix = fmt::format("a box is \"x y width height\": in place of {}, write {}, and so on",
                                spell(box), spell(read_as_corners(box)));
    }
  }
  if (2 * leaving <= total) return std::nullopt;
  problem.cause = fmt::format(
      "{} of {} boxes leave their image, and all fit if read as two corners (x1 y1 x2 y2)", leaving, total);
  return problem;
}

Dataset check_and_merge(std::vector<Candidate> candidates) {
  read_sizes(candidates);
  std::vector<Problem> problems;
  if (const auto mistake = find_corner_mistake(candidates)) problems.push_back(*mistake);
  for (Candidate& candidate : candidates) {
    check_boxes(candidate);
    problems.insert(problems.end(), candidate.problems.begin(), candidate.problems.end());
  }
  if (!problems.empty()) throw Error(std::move(problems));

  Dataset dataset;
  std::unordered_map<std::string, size_t> places;
  for (auto& [image, none] : candidates) {
    const auto [place, is_new] = places.try_emplace(image.path.lexically_normal(), dataset.images.size());
    if (is_new) dataset.images.push_back({image.path, image.size, {}, image.origin});
    std::vector<Box>& merged = dataset.images[place->second].boxes;
    for (const Box& box : image.boxes) {
      if (std::find(merged.begin(), merged.end(), box) == merged.end()) merged.push_back(box);
    }
  }
  return dataset;
}

}  // namespace

Dataset checked_dataset(ListFile list) {
  ImageFinder finder(list.path);
  std::vector<Candidate> candidates;
  for (ListEntry& entry : list.entries) {
    // opencv_annotation writes this box for a stray key press.
    if (std::erase(entry.boxes, Box{}) > 0)
      list.notes.push_back(entry.origin + ": passed over a box 0 0 0 0");
    Candidate candidate{{.boxes = std::move(entry.boxes), .origin = entry.origin}, std::move(entry.problems)};
    try {
      candidate.image.path = finder.find(entry).value_or("");
      if (candidate.image.path.empty()) candidate.problems.push_back(finder.missing(entry));
    } catch (const Error& ambiguous) {
      candidate.problems.push_back(ambiguous.problems().front());
    }
    candidates.push_back(std::move(candidate));
  }
  Dataset dataset = check_and_merge(std::move(candidates));
  dataset.notes = std::move(list.notes);
  for (std::string& note : finder.notes()) dataset.notes.push_back(std::move(note));
  return dataset;
}

Dataset checked_dataset(const std::vector<std::filesystem::path>& files) {
  std::vector<Candidate> candidates(files.size());
  for (size_t i = 0; i < files.size(); ++i) candidates[i].image.path = files[i];
  return check_and_merge(std::move(candidates));
}

}  // namespace haarrier
