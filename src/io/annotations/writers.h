#pragma once
#include <span>
#include <string>
#include <vector>

#include "haarrier/annotations.h"

// The text of each format. `names` are the images' paths from the file's folder.
namespace haarrier {

/// The labels of a set, for the formats in which every box needs one.
class LabelNames {
 public:
  explicit LabelNames(std::span<const LabelledImage> images);

  const std::vector<std::string>& all() const { return names_; }
  /// The place in all() of the box's label.
  size_t number(const LabelledBox& object) const;
  const std::string& name(const LabelledBox& object) const { return names_[number(object)]; }

 private:
  std::string_view spell(const LabelledBox& object) const;

  bool has_labels_ = false;
  std::vector<std::string> names_;
};

/// What the COCO files that we write say of themselves.
inline constexpr std::string_view kOwnCocoMark = "Written by haarrier";

/// A path as a CSV cell or an info file's first word, which no reader or spreadsheet takes for anything else.
std::string csv_name(const std::string& name);
std::string info_name(const std::string& name);

std::string info_text(std::span<const LabelledImage> images, std::span<const std::string> names);
std::string csv_text(std::span<const LabelledImage> images, std::span<const std::string> names);
std::string coco_text(std::span<const LabelledImage> images, std::span<const std::string> names);
std::string voc_text(const LabelledImage& image, const std::string& name, const LabelNames& labels);
std::string yolo_text(const LabelledImage& image, const LabelNames& labels);
std::string yolo_yaml_text(const LabelNames& labels);

}  // namespace haarrier
