#pragma once
#include <map>
#include <memory>

#include "haarrier/annotations.h"
#include "io/lists/list_file.h"

namespace haarrier::cli {

/// By each image's path, with every link followed.
using ImagesByPath = std::map<std::string, LabelledImage>;

/// The text of an annotation file, cut into records. Those of one image can be replaced by what the
/// library's writer makes, and all else stays, whether or not the library has a use for it.
class Records {
 public:
  virtual ~Records() = default;
  virtual void put(const LabelledImage& image) = 0;
  virtual void remove(const std::filesystem::path& image) = 0;
  virtual std::string text() const = 0;
};

/// A file that reads well, but whose records would not mix with new ones.
class CannotEdit : public Error {
 public:
  CannotEdit(const std::filesystem::path& file, const std::string& reason)
      : Error(file, "cannot be edited, as " + reason,
              "write a copy with haarrier convert, and give that to -o") {}
};

/// `list` is what the reader parsed from `text`, with a path for each image that it found. `images` is what
/// it made of them.
std::unique_ptr<Records> coco_records(std::string_view text, const ListFile& list,
                                      const ImagesByPath& images);
std::unique_ptr<Records> info_records(std::string_view text, const ListFile& list);

}  // namespace haarrier::cli
