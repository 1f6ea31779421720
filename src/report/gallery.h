#pragma once
#include <optional>
#include <span>

#include "haarrier/dataset.h"
#include "report/html.h"

namespace haarrier {

enum class Ink { annotated, detected, wrong, ignored };

struct Mark {
  Box box;
  Ink ink;
};

struct Snapshot {
  AnnotatedImage image;        ///< Its boxes and ignored boxes are drawn.
  std::optional<Box> subject;  ///< Unset, the whole image is shown.
  std::string caption;
  std::vector<Mark> marks;
};

enum class GalleryKind {
  sheet,      ///< Small and bare: the subjects alone.
  close_ups,  ///< With their surroundings, marks and captions.
  wholes,     ///< The same, but larger.
};

/// Reads each image, and keeps only the part shown, in no more detail than is shown.
Html gallery(std::span<const Snapshot> snapshots, GalleryKind kind, int threads);

/// Names the inks' colours.
Html ink_key(std::initializer_list<std::pair<Ink, std::string_view>> names);

/// Up to `most` of the items, evenly spaced.
template <typename Item>
std::vector<Item> spaced_out(const std::vector<Item>& items, size_t most) {
  const size_t count = std::min(most, items.size());
  std::vector<Item> some;
  some.reserve(count);
  for (size_t i = 0; i < count; ++i) some.push_back(items[i * items.size() / count]);
  return some;
}

}  // namespace haarrier
