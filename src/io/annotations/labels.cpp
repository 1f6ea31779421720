#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "haarrier/annotations.h"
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
bool is_same_label(const std::string& a, const std::string& b) {
  return a == b || (a.size() > 1 && a.size() == b.size() && lower_case(a) == lower_case(b));
}

/// The label as the files spell it most often; empty if they have none.
std::string settle_label(const Annotations& annotations, const std::string& wanted,
                         std::vector<std::string>& notes) {
  std::vector<LabelCount> counts = count_labels(annotations);
  // A place to ignore needs no label.
  std::erase_if(counts, [](const LabelCount& count) { return count.label.empty() && count.boxes == 0; });
  if (counts.empty() || (counts.size() == 1 && counts[0].label.empty())) {
    if (!wanted.empty() && !counts.empty())
      notes.push_back(fmt::format("the boxes have no labels: all are taken as \"{}\"", wanted));
    return "";
  }
  std::vector<std::string> matches;
  for (const LabelCount& count : counts) {
    if (is_same_label(count.label, wanted.empty() ? counts[0].label : wanted)) matches.push_back(count.label);
  }
  if (matches.empty() || (wanted.empty() && matches.size() < counts.size())) {
    const std::string cause = wanted.empty() ? fmt::format("there are {} labels", counts.size())
                                             : fmt::format("no box is labelled \"{}\". There are", wanted);
    throw Error("", cause + ":" + spell_counts(counts),
                fmt::format("choose one, as in --label \"{}\"", counts[counts[0].label.empty()].label));
  }
  for (size_t i = 1; i < matches.size(); ++i)
    notes.push_back(fmt::format("the label \"{}\" is taken as \"{}\"", matches[i], matches[0]));
  return matches[0];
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
  dataset.label = settle_label(annotations, label, dataset.notes);
  dataset.images.reserve(annotations.images.size());
  for (const LabelledImage& image : annotations.images) {
    AnnotatedImage chosen{
        .path = image.path, .size = image.size, .origin = image.origin, .pixels = image.pixels};
    for (const LabelledBox& object : image.objects) {
      if (is_same_label(object.label, dataset.label)) {
        (object.ignore ? chosen.ignored : chosen.boxes).push_back(object.box);
      } else if (object.label.empty()) {
        chosen.ignored.push_back(object.box);  // It may be anything.
      }
    }
    chosen.is_background = !image.objects.empty() && chosen.boxes.empty() && chosen.ignored.empty();
    dataset.images.push_back(std::move(chosen));
  }
  return dataset;
}

}  // namespace haarrier
