#include "io/vec.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/bytes.h"
#include "io/file.h"
#include "io/text.h"

namespace haarrier {
namespace {

constexpr size_t kHeaderSize = 12;
constexpr uint32_t kLargestArea = 1 << 22;

}  // namespace

Size VecFile::window(std::optional<Size> given) const {
  const auto side = static_cast<int>(std::lround(std::sqrt(area)));
  const Size size = given.value_or(Size{side, side});
  if (size.width > 0 && int64_t{size.width} * size.height == area) return size;
  const std::string tried = given ? fmt::format("{}x{}", size.width, size.height) : "a square";
  throw Error(path, fmt::format("its samples have {} pixels each, which is not {}", area, tried),
              "give the width and height that the file was made with");
}

VecFile read_vec(const std::filesystem::path& path) {
  const std::string bytes = read_file(path);
  naming_file(path.native(), [&] { refuse_placeholder(bytes, "a .vec file"); });
  const uint8_t* data = unsigned_data(bytes);
  const uint32_t area = bytes.size() < kHeaderSize ? 0 : load_little_endian(data + 4, 4);
  if (area == 0 || area > kLargestArea) {
    throw Error(path, "is not a .vec file: its header gives no usable sample size",
                "make it with createsamples");
  }
  VecFile vec{path, static_cast<int>(area), static_cast<int>(load_little_endian(data, 4))};
  const size_t record_size = 1 + 2 * area;
  const size_t count = (bytes.size() - kHeaderSize) / record_size;
  if (count == 0) {
    throw Error(path, fmt::format("the header promises {} samples and the file holds none", vec.promised),
                "make it again, and check that createsamples finds the images");
  }
  vec.pixels.resize(count * area);
  for (size_t i = 0; i < count; ++i) {
    const uint8_t* low_bytes = data + kHeaderSize + i * record_size + 1;
    uint8_t* pixels = &vec.pixels[i * area];
    for (size_t p = 0; p < area; ++p) pixels[p] = low_bytes[2 * p];
  }
  return vec;
}

void write_vec(const std::filesystem::path& path, std::span<const GrayImage> samples) {
  const auto is_unfit = [&](const GrayImage& sample) {
    return sample.pixels.empty() || sample.size() != samples[0].size();
  };
  if (samples.empty() || std::any_of(samples.begin(), samples.end(), is_unfit)) {
    throw Error(path, "a .vec file needs at least one sample, and all of one size",
                "resize them to the window");
  }
  std::string bytes;
  bytes.reserve(kHeaderSize + samples.size() * (1 + 2 * samples[0].pixels.size()));
  append_little_endian(bytes, samples.size(), 4);
  append_little_endian(bytes, samples[0].pixels.size(), 4);
  bytes.resize(kHeaderSize);
  for (const GrayImage& sample : samples) {
    bytes += '\0';
    for (const uint8_t pixel : sample.pixels) append_little_endian(bytes, pixel, 2);
  }
  write_file(path, bytes);
}

}  // namespace haarrier
