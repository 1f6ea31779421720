#pragma once
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "haarrier/geometry.h"
#include "haarrier/image.h"

namespace haarrier {

/// An image file and every object in it that is to be found.
struct AnnotatedImage {
  std::filesystem::path path;  ///< Opens from the working directory.
  Size size;                   ///< Upright, as read_gray returns it.
  std::vector<Box> boxes;      ///< They may overhang the image.
  std::string origin;          ///< The "file:line" that named it, for messages; empty if a folder did.
  bool is_background = false;  ///< See Scene.
  std::vector<Box> ignored;    ///< See Scene.
  /// Set for an image that has no file of its own, such as a sample of the .vec file at `path`.
  std::shared_ptr<const GrayImage> pixels;
};

/// A data set as training and evaluation take it: for one kind of object.
struct Dataset {
  std::vector<AnnotatedImage> images;
  std::vector<std::string> notes;            ///< What the reader assumed, for the user to see.
  std::string label;                         ///< Of the boxes; empty if the format has no labels.
  std::vector<std::filesystem::path> files;  ///< The annotation files that were read.
};

/// Which part to read of a folder that is divided into train, valid and test. A part that is named by its
/// own path is always read.
enum class Split {
  train,  ///< The part for training. Error if there is a test part and no such part.
  test,   ///< The test part, or else the validation part. A set with one part is read whole.
  all,
};

struct DatasetOptions {
  /// The kind of object. Images with other labels only become backgrounds. Needed if there are several.
  std::string label;
  std::optional<Size> window;  ///< The size of a .vec file's samples. Needed unless they are square.
  Split split = Split::train;
};

/// Reads a data set in any format that read_annotations takes, and chooses the label. Checks each image's
/// header and each box, and throws one Error that lists all the problems.
Dataset read_dataset(const std::filesystem::path& path, const DatasetOptions& options = {});

/// Reads images without objects, with the same checks: a list of paths, a folder, or one image.
Dataset read_backgrounds(const std::filesystem::path& path);

/// Whether `path` is for read_dataset and not for load_cascade. Looks at no more than a file's start.
/// False if there is no such path, as it may be a cascade's name.
bool is_dataset(const std::filesystem::path& path);

}  // namespace haarrier
