#include "io/annotations/labels.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "io/lists/folded_name.h"
#include "io/text.h"

namespace haarrier {
namespace {

std::string spell_counts(const std::vector<LabelCount>& counts) {
  constexpr size_t kMostShown = 100;
  std::string text;
  for (size_t i = 0; i < std::min(counts.size(), kMostShown); ++i) {
    const LabelCount& count = counts[i];
    text += fmt::format("\n    {}: {} in {}", count.label.empty() ? "(no label)" : count.label,
                        counted(count.boxes, "box", "boxes"), counted(count.images, "image"));
    if (count.ignored > 0) text += fmt::format(", and {} to ignore", count.ignored);
  }
  if (counts.size() > kMostShown) text += fmt::format("\n    ... and {} more", counts.size() - kMostShown);
  return text;
}

// "Cat" among "cat" is a slip of the keyboard, but "A" and "a" are two things to find.
bool is_same_label(std::string_view a, std::string_view b) {
  return a == b || (a.size() > 1 && folded_name(a) == folded_name(b));
}

/// The labels that `wanted` stands for, the commonest first; just "" if the boxes have none.
std::vector<std::string> settle_labels(const Annotations& annotations, const std::string& wanted,
                                       std::vector<std::string>& notes) {
  std::vector<LabelCount> counts = count_labels(annotations);
  // A place to ignore needs no label.
  std::erase_if(counts, [](const LabelCount& count) { return count.label.empty() && count.boxes == 0; });
  if (counts.empty() || (counts.size() == 1 && counts[0].label.empty())) {
    if (!wanted.empty() && wanted != "*" && !counts.empty())
      notes.push_back(fmt::format("the boxes have no labels: all are taken as \"{}\"", wanted));
    return {""};
  }
  const auto refuse = [&](const std::string& cause) {
    throw Error("", cause + ":" + spell_counts(counts),
                fmt::format(R"(choose one, as in --label "{}"; or take all as one kind with --label "*")",
                            counts[counts[0].label.empty()].label));
  };
  std::vector<std::string> matches;
  const auto take = [&](std::string_view name) {
    const size_t before = matches.size();
    for (const LabelCount& count : counts) {
      if (is_same_label(count.label, name)) matches.push_back(count.label);
    }
    return matches.size() > before;
  };
  if (wanted.empty()) {
    take(counts[0].label);
    if (matches.size() < counts.size()) refuse(fmt::format("there are {} labels", counts.size()));
  } else if (wanted == "*") {
    for (const LabelCount& count : counts) matches.push_back(count.label);
  } else if (!take(wanted)) {
    for (std::string_view rest = wanted; !rest.empty();) {
      const std::string_view name = rest.substr(0, rest.find(','));
      if (!take(trim(name))) refuse(fmt::format("no box is labelled \"{}\". The labels are", trim(name)));
      rest.remove_prefix(std::min(name.size() + 1, rest.size()));
    }
  }
  if (matches.size() > 1 && wanted != "*")
    notes.push_back(fmt::format("the labels \"{}\" are taken as one", fmt::join(matches, "\", \"")));
  return matches;
}

}  // namespace

std::vector<LabelCount> count_labels(const Annotations& annotations) {
  struct Tally {
    LabelCount count;
    const LabelledImage* last = nullptr;
  };
  std::map<std::string_view, Tally> tallies;
  for (const LabelledImage& image : annotations.images) {
    for (const LabelledBox& object : image.objects) {
      Tally& tally = tallies[object.label];
      ++(object.ignore ? tally.count.ignored : tally.count.boxes);
      if (tally.last != &image) ++tally.count.images;
      tally.last = &image;
    }
  }
  std::vector<LabelCount> counts;
  for (auto& [label, tally] : tallies) {
    tally.count.label = label;
    counts.push_back(tally.count);
  }
  std::stable_sort(counts.begin(), counts.end(),
                   [](const LabelCount& a, const LabelCount& b) { return a.boxes > b.boxes; });
  return counts;
}

Dataset choose_label(const Annotations& annotations, const std::string& label) {
  Dataset dataset{.notes = annotations.notes, .files = annotations.files};
  const std::vector<std::string> settled = settle_labels(annotations, label, dataset.notes);
  const std::set<std::string_view> labels(settled.begin(), settled.end());
  dataset.label = is_same_label(settled.front(), settled.back()) ? settled.front() : label;
  dataset.images.reserve(annotations.images.size());
  for (const LabelledImage& image : annotations.images) {
    AnnotatedImage chosen{
        .path = image.path, .size = image.size, .origin = image.origin, .pixels = image.pixels};
    for (const LabelledBox& object : image.objects) {
      if (labels.contains(object.label)) {
        (object.ignore ? chosen.ignored : chosen.boxes).push_back(object.box);
      } else if (object.label.empty()) {
        chosen.ignored.push_back(object.box);  // It may be anything.
      }
    }
    chosen.is_background =
        (image.is_background || !image.objects.empty()) && chosen.boxes.empty() && chosen.ignored.empty();
    dataset.images.push_back(std::move(chosen));
  }
  return dataset;
}

void keep_label(Annotations& annotations, const std::string& label) {
  const std::vector<std::string> settled = settle_labels(annotations, label, annotations.notes);
  const std::set<std::string_view> labels(settled.begin(), settled.end());
  const bool needs_naming = settled == std::vector<std::string>{""} && label != "*";
  for (LabelledImage& image : annotations.images) {
    std::erase_if(image.objects, [&](const LabelledBox& object) {
      return !object.label.empty() && !labels.contains(object.label);
    });
    for (LabelledBox& object : image.objects) {
      object.ignore |= !labels.contains(object.label);
      if (needs_naming) object.label = label;
    }
  }
}

}  // namespace haarrier
