// Sample making, OpenCV's other tools, the reports and conversions.
#include <fmt/format.h>

#include <cstdlib>

#include "haarrier/cascade_file.h"
#include "haarrier/image_file.h"
#include "io/file.h"
#include "survey/programs.h"

namespace haarrier::bench {
namespace {

namespace fs = std::filesystem;

constexpr Baseline kOpenCv3{"OpenCV 3.4", 2};

// Photos with a box each.
struct PhotoSet {
  Words files;
  std::string info;
  std::string list;

  PhotoSet(const Material& material, int count)
      : files(write_photos(material, {500, 375}, count)),
        info(material.scratch / fmt::format("info-{}.txt", count)),
        list(material.scratch / fmt::format("list-{}.txt", count)) {
    std::string boxes;
    std::string names;
    for (const fs::path file : files) {
      boxes += file.filename().native() + " 1 150 80 160 160\n";
      names += file.filename().native() + '\n';
    }
    write_file(info, boxes);
    write_file(list, names);
  }
};

std::string write_picture(const Material& material, int side) {
  const fs::path path = material.scratch / fmt::format("picture-{}.png", side);
  write_image(path, to_gray(material.collage({side, side})));
  return path;
}

void race_original(Table& table, const std::string& job, const std::string& tool, const Words& flags) {
  if (const char* folder = std::getenv("OPENCV3_BIN")) {
    table.race(fmt::format("tool: {}, {}", tool, job), kOpenCv3,
               running(Words{fs::path(folder) / ("opencv_" + tool)} + flags), ours(Words{tool} + flags));
  }
}

void race_samples(const Material& material, const PhotoSet& set, Table& table) {
  const std::string count = std::to_string(set.files.size());
  const Words to_vec = {"-vec", material.scratch / "made.vec"};
  race_original(table, count + " crops", "createsamples", Words{"-info", set.info, "-num", count} + to_vec);
  for (const int side : {50, 400}) {
    const Words picture = {"-img", write_picture(material, side)};
    const Words copies = picture + to_vec + Words{"-num", count + "0"};
    const std::string job = fmt::format("{}0 copies of {}x{}", count, side, side);
    race_original(table, job, "createsamples", copies);
    race_original(table, job + ", -bg", "createsamples", copies + Words{"-bg", set.list});
    race_original(table, fmt::format("{} scenes with {}x{}", count, side, side), "createsamples",
                  picture + Words{"-bg", set.list, "-info", material.scratch / "scenes.txt", "-num", count});
  }
}

void race_vecs(const Material& material, Table& table) {
  const std::string vec = material.scratch / "shown.vec";
  const std::string copy = material.scratch / "copy.png";
  ours({"createsamples", "-img", write_picture(material, 50), "-vec", vec, "-show"})();
  const GrayImage sheet = read_gray(vec + ".png");
  table.race(
      "tool: createsamples, viewing 1000 samples", floor_of("writing the sheet"),
      [&] { write_image(copy, sheet); }, ours({"createsamples", "-vec", vec}));
  table.race("tool: createsamples, merging 20 files", floor_of("cat"), running(Words{"cat"} + Words(20, vec)),
             ours(Words{"createsamples", "-vec", material.scratch / "all.vec", "-merge"} + Words(20, vec)));
}

void race_visualisation(const Material& material, Table& table) {
  setenv("QT_QPA_PLATFORM", "offscreen", /*overwrite=*/0);  // The original opens windows.
  const std::string model = material.scratch / "shown.xml";
  const std::string folder = material.scratch / "stages/";
  fs::create_directory(folder);
  for (const auto& [name, stock] : {std::pair("LBP", "lbpcascade_frontalface"), {"Haar", "frontalcatface"}}) {
    save_cascade(load_cascade(stock), model);
    race_original(table, name, "visualisation",
                  {"--model=" + model, "--image=" + write_picture(material, 24), "--data=" + folder});
  }
}

// OpenCV has not had this tool since 2.4.
void race_performance(const PhotoSet& set, Table& table) {
  const std::string model = Material::stock("lbpcascade_frontalface");
  table.race(fmt::format("tool: performance, {} photos", set.files.size()), {"OpenCV, only detecting", 5},
             running(Words{HAARRIER_PEER, model} + set.files),
             ours({"performance", "-data", model, "-info", set.info, "-sf", "1.1", "-ni"}));
}

// A page, against the same job without it.
void race_report(const Material& material, Table& table, const std::string& subject, const Words& job) {
  table.race(fmt::format("tool: {} --report, {}", job[0], subject), floor_of("the same without"), ours(job),
             ours(job + Words{"--report", material.scratch / "page.html"}));
}

void race_data(const Material& material, const PhotoSet& set, Table& table) {
  const std::string subject = fmt::format("{} photos", set.files.size());
  race_report(material, table, subject, {"inspect", set.info});
  race_report(material, table, subject, {"eval", "face", set.info});
  race_report(material, table, subject,
              {"train", set.info, "-o", material.scratch / "trained.xml", "--effort=fast", "--stages=4",
               "--refiner=no"});
  table.race("tool: convert, " + subject, floor_of("inspect --quick"), ours({"inspect", set.info, "--quick"}),
             running({HAARRIER_COMMAND, "convert", set.info, material.scratch / "converted.json"}));
}

void race_models(const Material& material, Table& table) {
  for (const std::string model : {"lbpcascade_frontalface", "cat"}) {
    race_report(material, table, model, {"inspect", model});
    // Writing a file may take as long as reading it.
    table.race("tool: convert, " + model, {"inspect", 0.5}, ours({"inspect", model}),
               running({HAARRIER_COMMAND, "convert", model, material.scratch / "converted.xml"}));
  }
}

}  // namespace

void race_tools(const Material& material, Table& table) {
  for (const int count : {2, 100}) {
    const PhotoSet set(material, count);
    race_samples(material, set, table);
    race_performance(set, table);
    race_data(material, set, table);
  }
  race_vecs(material, table);
  race_visualisation(material, table);
  race_models(material, table);
}

}  // namespace haarrier::bench
