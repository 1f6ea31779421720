#include <fmt/format.h>

#include "haarrier/image_file.h"
#include "support/command.h"
#include "survey/rows.h"

namespace haarrier::bench {
namespace {

using Words = std::vector<std::string>;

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

// `count` JPEG files of one size, which show the photos in turn.
Words write_photos(const Material& material, Size size, int count) {
  Words files;
  for (int i = 0; i < count; ++i) {
    files.push_back(material.scratch / fmt::format("{}x{}-{}.jpg", size.width, size.height, i));
    write_image(files.back(), Material{{material.photos[i % material.photos.size()]}}.collage(size));
  }
  return files;
}

void race_detect(const Material& material, Table& table, Size size, int count, Baseline baseline) {
  const Words files = write_photos(material, size, count);
  const auto race = [&](const char* kind, const char* theirs, const Words& model) {
    table.race(fmt::format("command: detect, {}, {} of {}x{}", kind, count, size.width, size.height),
               baseline, running(Words{HAARRIER_PEER, Material::stock(theirs)} + files),
               ours(Words{"detect"} + model + files));
  };
  race("Haar", "frontalface_default", {"frontalface_default", "--group", "opencv"});
  race("LBP", "lbpcascade_frontalface", {"lbpcascade_frontalface", "--group", "opencv"});
  race("built-in face", "frontalface_default", {"face"});
  race("built-in cat", "frontalcatface", {"cat"});
}

}  // namespace

void race_commands(const Material& material, Table& table) {
  race_detect(material, table, {640, 480}, 1, {"OpenCV", 8});
  race_detect(material, table, {640, 480}, 24, kOpenCvDetection);
  race_detect(material, table, {64, 64}, 1000, kOpenCvDetection);
}

}  // namespace haarrier::bench
