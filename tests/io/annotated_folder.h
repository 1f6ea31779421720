#pragma once
#include <fmt/format.h>

#include "haarrier/annotations.h"
#include "haarrier/image_file.h"
#include "io/helpers.h"
#include "support/files.h"

namespace haarrier::io_test {

/// A temporary folder in which to lay out data sets.
class AnnotatedFolder : public testing::Test {
 protected:
  std::filesystem::path add_image(const std::filesystem::path& name, Size size = {100, 80}) const {
    std::filesystem::create_directories((dir / name).parent_path());
    write_image(dir / name, GrayImage(size));
    return dir / name;
  }

  static std::string voc(std::string_view image, std::string_view label, std::string_view more = "") {
    return fmt::format(
        "<annotation><filename>{}</filename><object><name>{}</name><bndbox><xmin>10</xmin><ymin>20</ymin>"
        "<xmax>40</xmax><ymax>60</ymax></bndbox></object>{}</annotation>",
        image, label, more);
  }

  static std::string coco(std::string_view image, std::string_view box = "10,20,30,40",
                          std::string_view size = R"("width":100,"height":80)") {
    return fmt::format(
        R"({{"images":[{{"id":1,"file_name":"{}",{}}}],"categories":[{{"id":7,"name":"cat"}}],)"
        R"("annotations":[{{"id":3,"image_id":1,"category_id":7,"bbox":[{}]}}]}})",
        image, size, box);
  }

  /// Such as "images/a.png: cat 10 20 30 40, dog? 1 2 3 4; images/b.png:", where "?" marks an ignored box.
  std::string read(const std::filesystem::path& name, const DatasetOptions& options = {}) const {
    std::string text;
    for (const LabelledImage& image : read_annotations(dir / name, options).images) {
      text += text.empty() ? "" : "; ";
      text += image.path.lexically_normal().lexically_relative(dir.path()).native() + ':';
      for (const auto& [box, label, ignore, score] : image.objects) {
        text += fmt::format("{} {}{} {:g} {:g} {:g} {:g}", text.ends_with(':') ? "" : ",", label,
                            ignore ? "?" : "", box.x, box.y, box.width, box.height);
      }
    }
    return text;
  }

  std::string read_text(const std::filesystem::path& name, std::string_view text) const {
    dir.write(name, text);
    return read(name);
  }

  test::TempDir dir;
};

}  // namespace haarrier::io_test
