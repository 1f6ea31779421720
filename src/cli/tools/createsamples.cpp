#include <fmt/format.h>

#include "cli/tools/sample_job.h"
#include "io/text.h"

namespace haarrier::cli {
namespace {

constexpr Named<Inversion> kInversions[] = {
    {"FALSE", Inversion::never}, {"TRUE", Inversion::always}, {"RANDOM", Inversion::random}};

void add_flags(Flags& flags, SampleJob& job, Words& show_scale, int& seed) {
  Distortion& distortion = job.options.distortion;
  flags.text("info", job.info, "An info file");
  flags.text("img", job.picture, "One picture of the object");
  flags.text("vec", job.vec, "A file of samples");
  flags.text("bg", job.bg, "A list or folder of backgrounds");
  flags.list("merge", "PATH...", job.merged, ".vec files, or folders of them");
  flags.integer("num", job.options.count, 1, 10'000'000, "The most samples");
  flags.integer("w", job.options.window.width, 1, kLongestSampleSide, "The samples' width");
  flags.integer("h", job.options.window.height, 1, kLongestSampleSide, "The samples' height");
  flags.integer("bgcolor", job.key.level, 0, 255,
                "The transparent grey level, if the picture has no transparency");
  flags.integer("bgthresh", job.key.tolerance, -1, 255, "Its tolerance; -1 keeps every pixel");
  flags.toggle(
      "inv", [&] { distortion.inversion = Inversion::always; }, "Invert the object");
  flags.toggle(
      "randinv", [&] { distortion.inversion = Inversion::random; }, "Invert half of the copies");
  flags.integer("maxidev", distortion.most_brightening, 0, 255, "The most change in brightness");
  flags.real("maxxangle", distortion.most_turn.x, -360, 360, "The most turn about x, in radians");
  flags.real("maxyangle", distortion.most_turn.y, -360, 360, "The most turn about y, less that about x");
  flags.real("maxzangle", distortion.most_turn.z, -360, 360, "The most turn within the picture's plane");
  flags.real("maxscale", job.most_scale, -INT_MAX, INT_MAX,
             "Test images: the largest object, in windows; below 0, automatic");
  flags.list("pngoutput", "", job.after_pngoutput, "Test images: PNG files with PASCAL annotations");
  flags.list("show", "[4]", show_scale, "Also write a picture of the samples, enlarged this much");
  flags.text("sheet", job.sheet, "Where that picture goes (default: the .vec's name and .png)");
  flags.integer("rngseed", seed, -INT_MAX, INT_MAX, "The same seed gives the same samples");
  flags.alias("seed");
  flags.threads(job.options.threads);
}

void print_settings(const SampleJob& job, bool shows, int seed) {
  const auto name = [](const std::string& path) { return path.empty() ? "(NULL)" : path; };
  const Distortion& distortion = job.options.distortion;
  print_result(
      fmt::format("Info file name: {}\nImg file name: {}\nVec file name: {}\nBG  file name: {}\nNum: "
                  "{}\nBG color: {}\nBG threshold: {}\nInvert: {}\n"
                  "Max intensity deviation: {}\nMax x angle: {:g}\nMax y angle: {:g}\nMax z angle: "
                  "{:g}\nShow samples: {}\nWidth: {}\nHeight: {}\n"
                  "Max Scale: {:g}\nRNG Seed: {}\n",
                  name(job.info), name(job.picture), name(job.vec), name(job.bg), job.options.count,
                  job.key.level, job.key.tolerance, name_of(distortion.inversion, kInversions),
                  distortion.most_brightening, distortion.most_turn.x, distortion.most_turn.y,
                  distortion.most_turn.z, shows ? fmt::format("TRUE\nScale: {:g}", job.scale) : "FALSE",
                  job.options.window.width, job.options.window.height, job.most_scale, seed));
}

}  // namespace

void run_createsamples(const Words& words) {
  SampleJob job;
  Words show_scale;
  int seed = 12345;
  Flags flags(
      "opencv_createsamples FLAG...\n"
      "  -img -vec [-bg]    distorted copies of one picture, to a .vec\n"
      "  -img -bg -info     test images, and their info file\n"
      "  -info -vec         crops of an info file's boxes, to a .vec\n"
      "  -merge ... -vec    several .vec files, to one\n"
      "  -vec               a picture of a .vec's samples",
      "opencv_createsamples -info train.txt -vec pos.vec -w 30 -h 30");
  add_flags(flags, job, show_scale, seed);
  if (!flags.parse(words)) return;
  job.options.seed = seed;
  job.options.plain_level = job.key.level;
  if (!show_scale.empty()) job.scale = parse_decimal(show_scale.back()).value_or(0);
  if (job.scale <= 0)
    throw WrongCall("-show cannot be \"" + show_scale.back() + '"', "give a scale above 0, or nothing");
  if (job.sheet.empty()) job.sheet = job.vec + ".png";
  job.wants_sheet = flags.given("show") || flags.given("sheet");
  job.wants_png = flags.given("pngoutput");
  job.has_count = flags.given("num");
  print_settings(job, flags.given("show"), seed);
  if (flags.given("merge")) {
    flags.require({"vec"});
    return merge_vecs(job);
  }
  if (!job.picture.empty() && !job.vec.empty()) return distort_to_vec(job);
  if (!job.picture.empty() && !job.bg.empty() && !job.info.empty()) return make_test_images(job);
  if (!job.info.empty() && !job.vec.empty()) return crop_to_vec(job);
  if (!job.vec.empty()) return view_vec(job);
  print_result("Nothing to do\n");
  throw WrongCall("these flags make up none of the modes",
                  "add -vec, or for test images give -img, -bg and -info");
}

}  // namespace haarrier::cli
