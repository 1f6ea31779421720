#include "survey/programs.h"

#include <fmt/format.h>

#include "haarrier/image_file.h"
#include "support/command.h"

namespace haarrier::bench {

Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

std::function<void()> running(const Words& words) {
  return [words] {
    const test::CommandResult result = test::run_command(words);
    if (result.status != 0) throw std::runtime_error(words[0] + " failed: " + result.err);
  };
}

std::function<void()> ours(const Words& words) {
  return running(Words{HAARRIER_COMMAND} + words + Words{"--threads", "1"});
}

Words write_photos(const Material& material, Size size, int count) {
  Words files;
  for (int i = 0; i < count; ++i) {
    files.push_back(material.scratch / fmt::format("{}x{}-{}.jpg", size.width, size.height, i));
    write_image(files.back(), Material{{material.photos[i % material.photos.size()]}}.collage(size));
  }
  return files;
}

}  // namespace haarrier::bench
