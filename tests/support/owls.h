#pragma once
#include <fmt/format.h>

#include "haarrier/image_file.h"
#include "image/resize.h"
#include "io/file.h"
#include "samples/demo_scenes.h"

namespace haarrier::test {

/// Writes small pictures of owls into a folder, and returns the info file that lists them.
inline std::filesystem::path write_owls(const std::filesystem::path& folder, int count) {
  std::string list;
  for (int i = 0; i < count; ++i) {
    const Scene scene = draw_owl_scene(Random(i), 2);
    const std::string name = fmt::format("owl{}.pgm", i);
    write_image(folder / name, resize(scene.image, {scene.image.width / 2, scene.image.height / 2}));
    list += fmt::format("{} {}", name, scene.boxes.size());
    for (const Box& box : scene.boxes)
      list +=
          fmt::format(" {:.0f} {:.0f} {:.0f} {:.0f}", box.x / 2, box.y / 2, box.width / 2, box.height / 2);
    list += '\n';
  }
  write_file(folder / "owls.txt", list);
  return folder / "owls.txt";
}

}  // namespace haarrier::test
