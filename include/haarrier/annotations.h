#pragma once
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "haarrier/dataset.h"
#include "haarrier/error.h"

namespace haarrier {

struct LabelledBox {
  Box box;                      ///< In the upright image, which it may overhang.
  std::string label;            ///< Empty if the format has no labels.
  bool ignore = false;          ///< Difficult, a crowd, or marked to be ignored.
  std::optional<double> score;  ///< Set if a model proposed the box.
  bool operator==(const LabelledBox&) const = default;
};

/// An image that was annotated. Without objects, it is known to show none.
struct LabelledImage {
  std::filesystem::path path;  ///< Opens from the working directory.
  Size size;                   ///< Upright, as read_gray returns it.
  std::vector<LabelledBox> objects;
  std::string origin;                       ///< See AnnotatedImage.
  std::shared_ptr<const GrayImage> pixels;  ///< See AnnotatedImage.
  bool is_background = false;               ///< From a folder of negatives.
};

/// A data set as its files give it, with every label.
struct Annotations {
  std::string format;  ///< For people to read: "OpenCV info", "Pascal VOC", "COCO"...
  std::vector<LabelledImage> images;
  /// Images of the set's folders that have no annotation file. Nothing is known of what they show.
  std::vector<std::filesystem::path> unannotated;
  std::vector<std::filesystem::path> files;  ///< The annotation files that were read.
  std::vector<std::string> notes;            ///< What the reader assumed, for the user to see.
  std::vector<Problem> problems;             ///< Filled by examine_annotations only.
};

/// Reads a file or folder in any of the formats of docs/formats.md, recognised by its content. Checks each
/// image's header and each box, and throws one Error that lists all the problems. `options.label` is not
/// used.
Annotations read_annotations(const std::filesystem::path& path, const DatasetOptions& options = {});

/// The same, but lists the problems and leaves out the images and boxes that have them. Throws Error only if
/// `path` is no data set at all.
Annotations examine_annotations(const std::filesystem::path& path, const DatasetOptions& options = {});

struct LabelCount {
  std::string label;
  size_t boxes = 0;    ///< Without the ignored ones.
  size_t ignored = 0;  ///< Boxes.
  size_t images = 0;
  bool operator==(const LabelCount&) const = default;
};

/// Each label's counts, the one with the most boxes first.
std::vector<LabelCount> count_labels(const Annotations& annotations);

/// Keeps the boxes of one label, which may be "" if there is only one. "car,bus" takes several as one kind
/// of object, and "*" all. Throws Error, listing the labels and their counts, if it is needed or unknown.
Dataset choose_label(const Annotations& annotations, const std::string& label = {});

enum class AnnotationFormat {
  info,  ///< A file. Holds neither labels, ignore flags nor scores, and whole pixels only.
  voc,   ///< A folder with an XML file for each image.
  coco,  ///< A JSON file.
  yolo,  ///< A folder with a text file for each image. Holds no ignore flags.
  csv,   ///< A file with a row for each box.
};

/// Writes the annotations, naming the images by their paths from there. Each file is replaced whole or not
/// at all. Returns notes on what the format could not hold. Throws Error, and writes nothing, if a folder
/// holds other annotations that would mix with these.
std::vector<std::string> write_annotations(const Annotations& annotations, const std::filesystem::path& path,
                                           AnnotationFormat format);

}  // namespace haarrier
