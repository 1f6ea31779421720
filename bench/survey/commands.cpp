#include <fmt/format.h>

#include "haarrier/image_file.h"
#include "io/file.h"
#include "support/command.h"
#include "survey/programs.h"

namespace haarrier::bench {
namespace {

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

// On what the face model finds in the photos.
void race_summaries(const Material& material, Table& table) {
  const Words detect = Words{"detect", "face", "--format", "csv"} + write_photos(material, {800, 600}, 48);
  const std::string data = material.scratch / "faces.csv";
  const std::string page = material.scratch / "report.html";
  write_file(data, test::run_command(Words{HAARRIER_COMMAND} + detect).out);
  const Words eval = {"eval", "face", data};
  table.race("command: eval", floor_of("detect"), ours(detect), ours(eval));
  table.race("command: eval --report", floor_of("eval"), ours(eval), ours(eval + Words{"--report", page}));
  table.race("command: inspect", floor_of("detect, scanning nothing"),
             ours(detect + Words{"--region", "0,0,1,1"}), ours({"inspect", data}));
}

void race_video(const Material& material, Table& table) {
  const std::string still = material.scratch / "still.png";
  const std::string clip = material.scratch / "clip.mp4";
  write_image(still, material.collage({1920, 1080}));
  const Words ffmpeg = {"ffmpeg", "-nostdin", "-v", "error", "-threads", "1"};
  running(ffmpeg + Words{"-i", still, "-vf", "loop=-1:1,crop=1280:720:4*n:2*n,format=yuv420p", "-frames:v",
                         "100", "-preset", "veryfast", clip})();
  table.race("command: reading 100 frames of 1280x720", floor_of("ffmpeg, decoding"),
             running(ffmpeg + Words{"-i", clip, "-f", "null", "-"}),
             ours({"detect", "eye", clip, "--region", "0,0,1,1"}));
}

}  // namespace

void race_commands(const Material& material, Table& table) {
  race_detect(material, table, {640, 480}, 1, {"OpenCV", 8});
  race_detect(material, table, {640, 480}, 24, kOpenCvDetection);
  race_detect(material, table, {64, 64}, 1000, kOpenCvDetection);
  table.race(
      "command: starting", kOpenCv, [] { test::run_command({HAARRIER_PEER}); },
      running({HAARRIER_COMMAND, "--version"}));
  race_summaries(material, table);
  race_video(material, table);
}

}  // namespace haarrier::bench
