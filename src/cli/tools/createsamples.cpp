#include <fmt/core.h>

#include <cmath>

#include "base/check_all.h"
#include "cli/console.h"
#include "cli/input_guard.h"
#include "cli/tools/flags.h"
#include "haarrier/image_file.h"
#include "image/contact_sheet.h"
#include "io/file.h"
#include "io/folders.h"
#include "io/text.h"
#include "io/vec.h"
#include "samples/sample_sets.h"

namespace haarrier::cli {
namespace {

namespace fs = std::filesystem;

constexpr Named<Inversion> kInversions[] = {
    {"FALSE", Inversion::never}, {"TRUE", Inversion::always}, {"RANDOM", Inversion::random}};
constexpr double kLongestSheetSide = 4096;
constexpr double kLostShareWorthANote = 0.02;
// -pngoutput's objects take this share of their image, and their boxes have this margin.
constexpr double kPngShare = 0.3;
constexpr int kPngMargin = 5;

class CreateSamples {
 public:
  CreateSamples()
      : flags_(
            "opencv_createsamples FLAG...\n"
            "  -img -vec [-bg]    distorted copies of one picture, to a .vec\n"
            "  -img -bg -info     test images, and their info file\n"
            "  -info -vec         crops of an info file's boxes, to a .vec\n"
            "  -merge ... -vec    several .vec files, to one\n"
            "  -vec               a picture of a .vec's samples") {
    Distortion& distortion = options_.distortion;
    flags_.text("info", info_, "An info file");
    flags_.text("img", picture_, "One picture of the object");
    flags_.text("vec", vec_, "A file of samples");
    flags_.text("bg", bg_, "A list or folder of backgrounds");
    flags_.list("merge", "PATH...", merged_, ".vec files, or folders of them");
    flags_.integer("num", options_.count, 1, 10'000'000, "The most samples");
    flags_.integer("w", options_.window.width, 1, 2048, "The samples' width");
    flags_.integer("h", options_.window.height, 1, 2048, "The samples' height");
    flags_.integer("bgcolor", key_.level, 0, 255,
                   "The transparent grey level, if the picture has no transparency");
    flags_.integer("bgthresh", key_.tolerance, -1, 255, "Its tolerance; -1 keeps every pixel");
    flags_.toggle(
        "inv", [&] { distortion.inversion = Inversion::always; }, "Invert the object");
    flags_.toggle(
        "randinv", [&] { distortion.inversion = Inversion::random; }, "Invert half of the copies");
    flags_.integer("maxidev", distortion.most_brightening, 0, 255, "The most change in brightness");
    flags_.real("maxxangle", distortion.most_turn.x, -360, 360, "The most turn about x, in radians");
    flags_.real("maxyangle", distortion.most_turn.y, -360, 360, "The most turn about y, less that about x");
    flags_.real("maxzangle", distortion.most_turn.z, -360, 360, "The most turn within the picture's plane");
    flags_.real("maxscale", most_scale_, -INT_MAX, INT_MAX,
                "Test images: the largest object, in windows; below 0, automatic");
    flags_.list("pngoutput", "", after_pngoutput_, "Test images: PNG files with PASCAL annotations");
    flags_.list("show", "[4]", show_scale_, "Also write a picture of the samples, enlarged this much");
    flags_.text("sheet", sheet_, "Where that picture goes (default: the .vec's name and .png)");
    flags_.integer("rngseed", seed_, -INT_MAX, INT_MAX, "The same seed gives the same samples");
    flags_.alias("seed");
    flags_.threads(options_.threads);
  }

  void run(const Words& words) {
    if (!flags_.parse(words)) return;
    options_.seed = seed_;
    options_.plain_level = key_.level;
    if (!show_scale_.empty()) scale_ = parse_decimal(show_scale_.back()).value_or(0);
    if (scale_ <= 0)
      throw WrongCall("-show cannot be \"" + show_scale_.back() + '"', "give a scale above 0, or nothing");
    if (sheet_.empty()) sheet_ = vec_ + ".png";
    print_settings();
    if (flags_.given("merge")) return merge();
    if (!picture_.empty() && !vec_.empty()) return distort();
    if (!picture_.empty() && !bg_.empty() && !info_.empty()) return make_test_images();
    if (!info_.empty() && !vec_.empty()) return crop();
    if (!vec_.empty()) return view();
    print_result("Nothing to do\n");
    throw WrongCall("these flags make up none of the modes",
                    "add -vec, or for test images give -img, -bg and -info");
  }

 private:
  void print_settings() const {
    const auto name = [](const std::string& path) { return path.empty() ? "(NULL)" : path; };
    const Distortion& distortion = options_.distortion;
    print_result(
        fmt::format("Info file name: {}\nImg file name: {}\nVec file name: {}\nBG  file name: {}\nNum: "
                    "{}\nBG color: {}\nBG threshold: {}\nInvert: {}\n"
                    "Max intensity deviation: {}\nMax x angle: {:g}\nMax y angle: {:g}\nMax z angle: "
                    "{:g}\nShow samples: {}\nWidth: {}\nHeight: {}\n"
                    "Max Scale: {:g}\nRNG Seed: {}\n",
                    name(info_), name(picture_), name(vec_), name(bg_), options_.count, key_.level,
                    key_.tolerance, name_of(distortion.inversion, kInversions), distortion.most_brightening,
                    distortion.most_turn.x, distortion.most_turn.y, distortion.most_turn.z,
                    flags_.given("show") ? fmt::format("TRUE\nScale: {:g}", scale_) : "FALSE",
                    options_.window.width, options_.window.height, most_scale_, seed_));
  }

  Dataset guarded(const std::string& list, Dataset dataset) {
    print_notes(dataset.notes);
    guard_.add(list);
    for (const AnnotatedImage& image : dataset.images) guard_.add(image.path);
    return dataset;
  }

  void prepare_output(const fs::path& path) const {
    guard_.check(path);
    create_folders(path.parent_path());
    check_writable(path);
  }

  Cutout read_object() {
    guard_.add(picture_);
    const GrayAndAlpha picture = read_gray_and_alpha(picture_);
    const Mask mask = mask_of(picture, key_);
    const std::string key = fmt::format("-bgcolor {} -bgthresh {}", key_.level, key_.tolerance);
    const std::string fix =
        "set -bgcolor to the surround's grey and lower -bgthresh, or give -bgthresh -1 to keep every pixel";
    if (mask.alpha == GrayImage(mask.alpha.size())) {
      throw picture.alpha ? Error(picture_, "is wholly transparent", "choose another picture")
                          : Error(picture_, key + " makes all of it transparent", fix);
    }
    if (picture.alpha)
      print_note(picture_ + " has transparency, which is used in place of -bgcolor and -bgthresh");
    if (mask.lost_share > kLostShareWorthANote)
      print_note(
          fmt::format("{} makes {:.0f}% of {} transparent besides its surround; if that is not meant, {}",
                      key, 100 * mask.lost_share, picture_, fix));
    return Cutout(picture.gray, mask.alpha);
  }

  void write_sheet(std::span<const GrayImage> samples) const {
    const Size size = samples[0].size();
    const auto columns = static_cast<int>(std::min<double>(
        std::ceil(std::sqrt(1.0 * samples.size() * size.height / size.width)), samples.size()));
    const double scale = std::min(scale_, kLongestSheetSide / columns / size.width);
    const Size tile{std::max(static_cast<int>(scale * size.width), 1),
                    std::max(static_cast<int>(scale * size.height), 1)};
    prepare_output(sheet_);
    write_image(sheet_, contact_sheet(samples, tile, columns, /*gap=*/2));
    print_note(fmt::format("{} shows {} samples", sheet_, samples.size()));
  }

  void save(std::span<const GrayImage> samples) {
    write_vec(vec_, samples);
    guard_.add(vec_);
    if (flags_.given("show") || flags_.given("sheet")) write_sheet(samples);
  }

  void distort() {
    print_result("Create training samples from single image applying distortions...\n");
    const Cutout object = read_object();
    const Dataset backgrounds = bg_.empty() ? Dataset{} : guarded(bg_, read_backgrounds(bg_));
    prepare_output(vec_);
    save(distorted_samples(object, backgrounds, options_));
    print_result("Done\n");
  }

  void crop() {
    print_result("Create training samples from images collection...\n");
    const Dataset dataset = guarded(info_, read_dataset(info_));
    prepare_output(vec_);
    const std::vector<GrayImage> samples = crop_samples(dataset, options_);
    if (samples.empty()) throw Error(info_, "has no boxes", "write lines such as \"cat.jpg 1 20 10 40 40\"");
    size_t boxes = 0;
    for (const AnnotatedImage& image : dataset.images) {
      for (const Box& box : image.boxes) {
        const bool overhangs =
            box.x < 0 || box.y < 0 || box.right() > image.size.width || box.bottom() > image.size.height;
        if (boxes++ < samples.size() && overhangs)
          print_note(image.origin + ": a box overhangs its image, and was clipped");
      }
    }
    if (boxes > samples.size())
      print_note(fmt::format("{} has {} boxes; raise -num to use them all", info_, boxes));
    save(samples);
    print_result(fmt::format("Done. Created {} samples\n", samples.size()));
  }

  // Appends a file's samples, up to `most` in all.
  static void take_samples(const VecFile& vec, Size size, size_t most, std::vector<GrayImage>& samples) {
    for (size_t i = 0; i < vec.count() && samples.size() < most; ++i)
      std::copy_n(vec.sample(i, size).pixels, vec.area, samples.emplace_back(size).pixels.begin());
  }

  // The flags' size if it fits; otherwise, as the original guesses, the nearest to a square.
  Size size_of(const VecFile& vec) const {
    if (options_.window.width * options_.window.height == vec.area) return options_.window;
    const auto width = static_cast<int>(std::sqrt(vec.area));
    const Size size = vec.window(vec.area % width == 0 ? Size{width, vec.area / width} : options_.window);
    print_note(fmt::format("-w and -h do not fit {}; its samples are taken to be {}x{}", vec_, size.width,
                           size.height));
    return size;
  }

  void view() {
    print_result("View samples from vec file (press ESC to exit)...\n");
    guard_.add(vec_);
    const VecFile vec = read_vec(vec_);
    std::vector<GrayImage> samples;
    take_samples(vec, size_of(vec), options_.count, samples);
    if (samples.size() < vec.count())
      print_note(fmt::format("{} has {} samples; raise -num to see them all", vec_, vec.count()));
    write_sheet(samples);
    print_result("Done\n");
  }

  std::vector<fs::path> files_to_merge() const {
    std::vector<fs::path> files;
    for (const std::string& path : merged_) {
      if (!fs::is_directory(path)) {
        files.emplace_back(path);
        continue;
      }
      std::set<fs::path> sorted;
      for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
        if (entry.path().extension() == ".vec") sorted.insert(entry.path());
      }
      files.insert(files.end(), sorted.begin(), sorted.end());
    }
    if (files.empty())
      throw WrongCall("-merge names no .vec file", "follow it with files, or folders that hold some");
    return files;
  }

  void merge() {
    flags_.require({"vec"});
    const std::vector<fs::path> files = files_to_merge();
    for (const fs::path& file : files) guard_.add(file);
    prepare_output(vec_);
    const bool needs_shape = flags_.given("show") || flags_.given("sheet");
    std::vector<GrayImage> samples;
    for (const fs::path& file : files) {
      const VecFile vec = read_vec(file);
      if (!samples.empty() && std::ssize(samples[0].pixels) != vec.area) {
        throw Error(file,
                    fmt::format("its samples have {} pixels, but those of {} have {}", vec.area,
                                files[0].native(), samples[0].pixels.size()),
                    "make all the files with the same -w and -h");
      }
      const Size size = !samples.empty() ? samples[0].size() : needs_shape ? size_of(vec) : Size{vec.area, 1};
      take_samples(vec, size, flags_.given("num") ? options_.count : SIZE_MAX, samples);
    }
    save(samples);
    print_result(fmt::format("Done. Created {} samples\n", samples.size()));
  }

  void write_pascal_annotation(const fs::path& file, const fs::path& image, const Rect& box) const {
    write_file(file, fmt::format("Image filename : \"{}\"\nBounding box for object 1 \"PASperson\" (Xmin, "
                                 "Ymin) - (Xmax, Ymax) : ({}, {}) - ({}, {})\n",
                                 image.native(), box.x - kPngMargin, box.y - kPngMargin,
                                 box.right() + kPngMargin, box.bottom() + kPngMargin));
  }

  void make_test_images() {
    print_result("Create test samples from single image applying distortions...\n");
    // Tutorials for OpenCV 3, which ignored this flag, follow it with a word and go on to use the info file.
    const bool is_png = flags_.given("pngoutput") && after_pngoutput_.empty();
    if (!after_pngoutput_.empty())
      print_note("-pngoutput " + after_pngoutput_[0] +
                 " is ignored, as by OpenCV 3; for PNG files give -pngoutput alone");
    const Cutout object = read_object();
    const Dataset backgrounds = guarded(bg_, read_backgrounds(bg_));
    const std::vector<TestScene> scenes =
        plan_test_scenes(backgrounds, most_scale_ < 0 ? std::nullopt : std::optional(most_scale_),
                         is_png ? std::optional(kPngShare) : std::nullopt, options_);
    if (scenes.empty())
      throw Error(bg_, "no background has room for the object",
                  "lower -w and -h, give a -maxscale of 1 or more, or use larger backgrounds");
    if (std::ssize(scenes) < options_.count)
      print_note(fmt::format("making {} images, one on each background that is large enough", scenes.size()));

    const fs::path folder = fs::path(info_).parent_path();
    const fs::path folder_name = fs::absolute(info_).lexically_normal().parent_path().filename();
    const auto file_of = [&](const TestScene& scene, const char* subfolder, const char* extension) {
      const Rect& box = scene.box;
      return fs::path(is_png ? subfolder : "") / fmt::format("{:04}_{:04}_{:04}_{:04}_{:04}{}", scene.number,
                                                             box.x, box.y, box.width, box.height, extension);
    };
    const auto image_of = [&](const TestScene& scene) {
      return file_of(scene, "pos", is_png ? ".png" : ".jpg");
    };
    const auto annotation_of = [&](const TestScene& scene) { return file_of(scene, "annotations", ".txt"); };
    prepare_output(info_);
    std::string list;
    for (const TestScene& scene : scenes) {
      prepare_output(folder / image_of(scene));
      if (is_png) prepare_output(folder / annotation_of(scene));
      const Rect& box = scene.box;
      list += is_png ? (folder_name / annotation_of(scene)).native() + '\n'
                     : fmt::format("{} 1 {} {} {} {}\n", image_of(scene).native(), box.x, box.y, box.width,
                                   box.height);
    }
    parallel_check_all(scenes.size(), options_.threads, [&](size_t i) {
      const TestScene& scene = scenes[i];
      write_image(folder / image_of(scene), draw_test_scene(object, scene, options_));
      if (is_png)
        write_pascal_annotation(folder / annotation_of(scene), folder_name / image_of(scene), scene.box);
    });
    write_file(info_, list);
    print_result("Done\n");
  }

  Flags flags_;
  std::string info_, picture_, vec_, bg_, sheet_;
  Words merged_, show_scale_, after_pngoutput_;
  SampleSetOptions options_;
  ColorKey key_;
  double most_scale_ = -1;
  double scale_ = 4;
  int seed_ = 12345;
  InputGuard guard_;
};

}  // namespace

void run_createsamples(const Words& words) { CreateSamples().run(words); }

}  // namespace haarrier::cli
