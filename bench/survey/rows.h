#pragma once
#include <filesystem>
#include <vector>

#include "haarrier/image.h"
#include "survey/table.h"

namespace haarrier::bench {

/// What the rows work on.
struct Material {
  std::vector<RgbImage> photos;
  std::filesystem::path scratch;  ///< An empty folder.

  /// The photos side by side, each shrunk to fit `size` or a third of it.
  RgbImage collage(Size size) const;
  /// The file of a stock cascade.
  static std::filesystem::path stock(const char* name);
};

void race_detection(const Material& material, Table& table);
void race_files(const Material& material, Table& table);
void race_commands(const Material& material, Table& table);
/// The rows against OpenCV 3.4 run only if $OPENCV3_BIN names the folder of its programs.
void race_tools(const Material& material, Table& table);

}  // namespace haarrier::bench
