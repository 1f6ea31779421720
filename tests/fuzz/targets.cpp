#include "fuzz/targets.h"

#include <libdeflate.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <stdexcept>

#include "base/random.h"
#include "haarrier/annotations.h"
#include "haarrier/cascade_file.h"
#include "haarrier/detector.h"
#include "haarrier/error.h"
#include "io/bytes.h"
#include "io/checksum.h"
#include "io/image/codec.h"
#include "io/image/plain_png.h"
#include "io/storage/repeats.h"
#include "io/text.h"
#include "io/vec.h"
#include "io/video/ffmpeg_log.h"
#include "model/rewrite.h"
#include "support/temp_dir.h"
#include "train/checkpoint_format.h"

namespace haarrier::test {
namespace {

void promise(bool kept, const char* what) {
  if (!kept) throw std::logic_error(what);
}

template <void (*Use)(std::string_view)>
bool loads(std::string_view bytes) {
  try {
    Use(bytes);
    return true;
  } catch (const Error& error) {
    for (const Problem& problem : error.problems())
      promise(!problem.cause.empty() && !problem.fix.empty(), "an error names its cause and a fix");
    return false;
  }
}

// Several files in one input: each follows a line ">>> its/name".
void unpack(std::string_view bytes, const TempDir& folder) {
  constexpr std::string_view kMark = ">>> ";
  for (int files = 0; files < 12 && bytes.starts_with(kMark); ++files) {
    const size_t name_end = std::min(bytes.find('\n'), bytes.size() - 1);
    const std::string name(bytes.substr(kMark.size(), name_end - std::min(name_end, kMark.size())));
    bytes.remove_prefix(name_end + 1);
    const std::string_view content = bytes.substr(0, bytes.find(kMark));
    bytes.remove_prefix(content.size());
    const auto is_plain = [](unsigned char c) { return std::isalnum(c) || c == '/' || c == '.' || c == '_'; };
    if (name.empty() || name.size() > 60 || name[0] == '/' || name.find("..") != std::string::npos ||
        !std::all_of(name.begin(), name.end(), is_plain))
      continue;
    try {
      folder.write(name, content);
    } catch (const std::filesystem::filesystem_error&) {
      // An earlier file has the name of this one's folder.
    }
  }
}

void run_detector(const Cascade& cascade) {
  static const GrayImage kNoise = [] {
    GrayImage image({70, 45});
    Random random(1);
    for (uint8_t& pixel : image.pixels) pixel = static_cast<uint8_t>(random.below(256));
    return image;
  }();
  const Detector detector(cascade);
  // A model may ask for the image to be enlarged tenfold, which is only slow.
  const bool enlarges = cascade.extras && cascade.extras->first_scale < 0.5;
  const GrayView image = GrayView(kNoise).crop(enlarges ? Rect{0, 0, 9, 8} : GrayView(kNoise).bounds());
  for (const Grouping grouping : {Grouping::opencv, Grouping::score}) {
    const DetectOptions options{.scale_factor = 1.5, .grouping = grouping, .min_score = 0, .threads = 1};
    for (const Detection& found : detector.detect(image, options))
      promise(found.score >= 0 && found.score <= 1, "scores lie between 0 and 1");
  }
}

void use_cascade(std::string_view bytes) {
  const Cascade cascade = parse_cascade(bytes);
  if (bytes.starts_with('<') && !mentions(bytes, kRepeatedTrees)) {
    // This comment ends the search for repeated trees, so that every one is parsed.
    const Cascade in_full = parse_cascade("<!--<weakClassifiers>!-->" + std::string(bytes));
    promise(unfold_chains(cascade) == unfold_chains(in_full), "passing over repeats changes nothing");
  }
  run_detector(cascade);
}

void use_model_folder(std::string_view bytes) {
  const TempDir folder;
  unpack(bytes, folder);
  run_detector(load_cascade(folder.path(), bytes.size() % 2 == 0 ? std::optional<Size>() : Size{20, 20}));
}

void use_image(std::string_view bytes) {
  const Codec* codec = codec_for_content(bytes);
  if (codec == nullptr) throw Error("", "is no image", "give one");
  const Size size = codec->read_header(bytes).size;
  // Larger ones are allowed, but only slow.
  if (int64_t{size.width} * size.height > 1 << 20) return;
  for (const int channels : {1, 3}) {
    Canvas canvas(channels, /*takes_luminance=*/false, /*takes_alpha=*/channels == 1);
    codec->decode(bytes, canvas);
    promise(canvas.header().size == size, "the header gives the image's size");
    promise(std::ssize(canvas.take_pixels()) == size.width * size.height * channels, "every pixel is there");
  }
}

std::string png_chunk(const std::string& type_and_data) {
  std::string chunk;
  append_big_endian(chunk, type_and_data.size() - 4, 4);
  chunk += type_and_data;
  append_big_endian(chunk, checksum_of(type_and_data.data(), type_and_data.size()), 4);
  return chunk;
}

// A changed PNG fails its checksums, so this wraps the input in right ones. Its first two bytes choose the
// channels and the width, and the rest are filtered rows.
void use_png_rows(std::string_view bytes) {
  if (bytes.size() < 2 || bytes.size() > 60'000) throw Error("", "is too short or too long", "give another");
  const int channels = 1 + unsigned_data(bytes)[0] % 4;
  const int width = 1 + unsigned_data(bytes)[1];
  const int height = static_cast<int>(bytes.size() - 2) / (1 + width * channels);
  const std::string_view rows = bytes.substr(2, height * (1 + width * channels));
  std::string header = "IHDR";
  append_big_endian(header, width, 4);
  append_big_endian(header, height, 4);
  header += {8, "\0\4\2\6"[channels - 1], 0, 0, 0};
  std::string stored = "IDAT\x78\1\1";
  append_little_endian(stored, rows.size() | ~rows.size() << 16, 4);
  append_big_endian(stored.append(rows), libdeflate_adler32(1, rows.data(), rows.size()), 4);
  const std::string start = "\x89PNG\r\n\x1a\n" + png_chunk(header) + png_chunk(stored);

  Canvas ours(3, /*takes_luminance=*/false, /*takes_alpha=*/true);
  Canvas theirs = ours;
  ours.start(kPng.read_header(start));
  const bool is_taken = decode_plain_png(start + png_chunk("IEND"), channels, ours);
  // A chunk with a wrong checksum leaves the file to libpng, which passes over it.
  std::string damaged = png_chunk("skIp");
  damaged.back() ^= 1;
  try {
    kPng.decode(start + damaged + png_chunk("IEND"), theirs);
  } catch (const Error&) {
    promise(!is_taken, "what libpng refuses is refused");
    throw;
  }
  promise(is_taken && ours.take_pixels() == theirs.take_pixels() && ours.take_alpha() == theirs.take_alpha(),
          "the pixels are libpng's");
}

void use_vec(std::string_view bytes) {
  static const TempDir kFolder;
  const VecFile vec = read_vec(kFolder.write("samples.vec", bytes));
  const GrayView last = vec.sample(vec.count() - 1, vec.window());
  promise(last.row(last.height) == vec.pixels.data() + vec.pixels.size(), "samples are whole");
}

void use_annotations(std::string_view bytes) {
  const TempDir folder;
  for (const char* name : {"set/a.pgm", "set/b.pgm"})
    folder.write(name, "P5 64 48 255 " + std::string(64 * 48, 'x'));
  unpack(bytes, folder);
  const Annotations read = read_annotations(folder / "set");
  for (const LabelledImage& image : read.images) {
    for (const LabelledBox& object : image.objects)
      promise(std::isfinite(object.box.x + object.box.y + object.box.area()), "boxes are finite");
  }
  // Whatever is read can be written, in a format that depends on the input alone.
  const auto format = static_cast<AnnotationFormat>(bytes.size() % 5);
  write_annotations(read, folder / "written", format);
  choose_label(read, "*");
}

// Without the checksum, which no changed input would pass.
void use_checkpoint(std::string_view bytes) {
  const Checkpoint read = parse_checkpoint_body(bytes);
  const std::string again = encode_checkpoint(read.fingerprint, read.state);
  const Checkpoint back = parse_checkpoint(again);
  promise(encode_checkpoint(back.fingerprint, back.state) == again, "a checkpoint reads as it was written");
}

void use_ffmpeg_log(std::string_view bytes) {
  FfmpegLog log;
  log.add(bytes.substr(0, bytes.size() / 2));
  log.add(bytes.substr(bytes.size() / 2));
  promise(std::ssize(log.times) == log.frames, "each frame has a place for its time");
}

constexpr FuzzTarget kTargets[] = {
    {"cascade-xml", loads<use_cascade>},
    {"cascade-yaml", loads<use_cascade>},
    {"model-folder", loads<use_model_folder>},
    {"image", loads<use_image>},
    {"png-rows", loads<use_png_rows>},
    {"vec", loads<use_vec>},
    {"annotations-text", loads<use_annotations>},
    {"annotations-xml", loads<use_annotations>},
    {"annotations-json", loads<use_annotations>},
    {"checkpoint", loads<use_checkpoint>},
    {"ffmpeg-log", loads<use_ffmpeg_log>},
};

}  // namespace

std::span<const FuzzTarget> fuzz_targets() { return kTargets; }

}  // namespace haarrier::test
