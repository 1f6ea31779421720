#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "haarrier/annotations.h"
#include "io/image/canvas.h"
#include "io/image/orientation.h"

namespace haarrier {

/// How a file wrote its boxes. They are held as corner and size in every case.
enum class BoxForm {
  sizes,
  corners,
  fractions,    ///< Of the image's width and height, which are not known yet.
  whole_image,  ///< There are no numbers: the image is a crop.
};

/// An image as an annotation file gives it. `path` is then looked up, and the rest checked against the image.
struct ListEntry {
  std::string name;    ///< Empty if the record cannot be tied to an image.
  std::string origin;  ///< "file:line".
  std::vector<LabelledBox> objects;
  std::vector<Problem> problems;  ///< What is wrong with the record itself.
  BoxForm form = BoxForm::sizes;
  Size stated;             ///< The image's size according to the record, or 0x0.
  std::vector<int> lines;  ///< Of each object, if they are not all on the line of `origin`.
  int points = 0;          ///< Shapes without an extent, which are not among the objects.
  std::string own_file;    ///< The annotation file, if it is about this image alone.
  std::string subset;      ///< Such as "Train", if the record names one.
  bool is_background = false;
  std::string path;
  ImageHeader header;  ///< Of the image at `path`; its size is 0x0 until it has been read.

  Size size() const { return upright_size(header.size, header.orientation); }
  bool is_sought() const { return path.empty() && !name.empty(); }
};

/// What the parser of any annotation format returns.
struct ListFile {
  std::filesystem::path path;
  std::vector<ListEntry> entries;
  std::vector<std::string> notes;
  std::filesystem::path companion;  ///< A further file that was needed, such as YOLO's classes.
};

/// Parses records of `name count x y width height ...`. `path` is only for messages and look-ups.
ListFile parse_info_file(const std::filesystem::path& path, std::string_view text);

/// Whether `text` gives counts and boxes, and not just names.
bool is_info_file(std::string_view text);

/// Parses a name a line.
ListFile parse_name_list(const std::filesystem::path& path, std::string_view text);

}  // namespace haarrier
