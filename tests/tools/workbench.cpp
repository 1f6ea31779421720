#include "workbench.h"

#include <fmt/format.h>

#include "haarrier/image_file.h"
#include "io/text.h"
#include "samples/demo_scenes.h"

namespace haarrier::test {

CommandResult Workbench::run(std::string_view line) const {
  std::vector<std::string> words;
  while (!trim(line).empty()) words.emplace_back(take_word(line));
  words[0].insert(0, words[0] == "convert_cascade" ? HAARRIER_BIN "/" : HAARRIER_BIN "/opencv_");
  return run_command(words, folder.path());
}

std::string Workbench::succeed(const std::string& line) const {
  const CommandResult result = run(line);
  EXPECT_EQ(result.status, 0) << line << '\n' << result.err;
  return result.out + result.err;
}

void Tools::SetUp() {
  static const std::vector<Scene> scenes = [] {
    std::vector<Scene> drawn(63);
    for (int i = 0; i < 63; ++i)
      drawn[i] = i < 60 ? draw_owl_scene(Random(i), 1) : draw_owl_scene(Random(40 + i), 0);
    return drawn;
  }();
  std::string info;
  for (int i = 0; i < 60; ++i) {
    const Scene& scene = scenes[i];
    write_image(folder / fmt::format("{}.pgm", i), scene.image);
    const Box& box = scene.boxes.at(0);
    info += fmt::format("{}.pgm 1 {:.0f} {:.0f} {:.0f} {:.0f}\n", i, box.x, box.y, box.width, box.height);
  }
  for (int i = 0; i < 3; ++i) write_image(folder / fmt::format("bg {}.pgm", i), scenes[60 + i].image);
  folder.write("info.txt", info);
  folder.write("bg.txt", "# none\r\nbg 0.pgm\r\n\r\nbg 1.pgm\r\nbg 2.pgm\r\n");
  succeed("createsamples -info info.txt -vec pos.vec");
}

}  // namespace haarrier::test
