#include "io/video/matroska.h"

#include <bit>
#include <string_view>

namespace haarrier {
namespace {

using Bytes = std::vector<uint8_t>;

constexpr uint64_t kUnknownLength = (uint64_t{1} << 56) - 1;

Bytes big_endian(uint64_t value, int count = 8) {
  Bytes bytes;
  while (count-- > 0) bytes.push_back(static_cast<uint8_t>(value >> 8 * count));
  return bytes;
}

Bytes text(std::string_view letters) { return {letters.begin(), letters.end()}; }

Bytes joined(std::initializer_list<Bytes> parts) {
  Bytes all;
  for (const Bytes& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

// `to_follow` more bytes of its content come after these.
Bytes element(uint32_t id, std::initializer_list<Bytes> parts, uint64_t to_follow = 0) {
  const Bytes content = joined(parts);
  return joined({big_endian(id, static_cast<int>(std::bit_width(id) + 7) / 8),
                 big_endian(uint64_t{1} << 56 | (content.size() + to_follow)), content});
}

Bytes number(uint32_t id, uint64_t value) { return element(id, {big_endian(value)}); }

enum Id : uint32_t {
  kEbml = 0x1A45DFA3,
  kDocType = 0x4282,
  kSegment = 0x18538067,
  kInfo = 0x1549A966,
  kTimestampScale = 0x2AD7B1,
  kTracks = 0x1654AE6B,
  kTrackEntry = 0xAE,
  kTrackNumber = 0xD7,
  kTrackType = 0x83,
  kCodec = 0x86,
  kDefaultDuration = 0x23E383,
  kVideo = 0xE0,
  kPixelWidth = 0xB0,
  kPixelHeight = 0xBA,
  kFourCc = 0x2EB524,
  kCluster = 0x1F43B675,
  kTimestamp = 0xE7,
  kSimpleBlock = 0xA3,
};

}  // namespace

Bytes matroska_header(Size size, double frame_rate) {
  const Bytes video = element(kVideo, {number(kPixelWidth, size.width), number(kPixelHeight, size.height),
                                       element(kFourCc, {text("RGB\x18")})});
  const Bytes track = element(
      kTrackEntry, {number(kTrackNumber, 1), number(kTrackType, 1), element(kCodec, {text("V_UNCOMPRESSED")}),
                    number(kDefaultDuration, std::llrint(1e9 / frame_rate)), video});
  return joined({element(kEbml, {element(kDocType, {text("matroska")})}),
                 element(kSegment, {}, kUnknownLength), element(kInfo, {number(kTimestampScale, 1000)}),
                 element(kTracks, {track})});
}

Bytes matroska_frame_header(double seconds, size_t bytes) {
  const Bytes key_frame_of_first_track = {0x81, 0, 0, 0x80};
  return element(kCluster,
                 {number(kTimestamp, std::llrint(seconds * 1e6)),
                  element(kSimpleBlock, {key_frame_of_first_track}, bytes)},
                 bytes);
}

}  // namespace haarrier
