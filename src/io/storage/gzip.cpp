#include "io/storage/gzip.h"

#include <fmt/core.h>
#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <memory>

#include "haarrier/error.h"
#include "io/bytes.h"

namespace haarrier {
namespace {

constexpr int kGzipWindow = 16 + MAX_WBITS;

}  // namespace

std::string gunzip(std::string_view bytes, size_t limit) {
  z_stream stream{.next_in = unsigned_data(bytes), .avail_in = static_cast<uInt>(bytes.size())};
  if (inflateInit2(&stream, kGzipWindow) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&stream, inflateEnd);
  const size_t promised =
      bytes.size() < 4 ? 0 : load_little_endian(unsigned_data(bytes) + bytes.size() - 4, 4);
  std::string text(std::min({promised, 100 * bytes.size(), limit}) + 1, '\0');
  while (true) {
    stream.next_out = reinterpret_cast<Bytef*>(text.data()) + stream.total_out;
    stream.avail_out = text.size() - stream.total_out;
    const int status = inflate(&stream, Z_FINISH);
    if (stream.total_out > limit) {
      throw Error("", fmt::format("unpacks to more than the limit of {} MB", limit >> 20),
                  "check that it is the right file");
    }
    if (status == Z_STREAM_END) break;
    if (status != Z_BUF_ERROR || stream.avail_out > 0) {
      throw Error("", "the gzip data is damaged or cut off", "copy or download it again");
    }
    text.resize(std::min(2 * text.size(), limit + 1));
  }
  text.resize(stream.total_out);
  return text;
}

std::string gzip(std::string_view text) {
  z_stream stream{.next_in = unsigned_data(text), .avail_in = static_cast<uInt>(text.size())};
  if (deflateInit2(&stream, 6, Z_DEFLATED, kGzipWindow, 8, Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&stream, deflateEnd);
  std::string bytes(deflateBound(&stream, text.size()), '\0');
  stream.next_out = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_out = bytes.size();
  deflate(&stream, Z_FINISH);
  bytes.resize(stream.total_out);
  return bytes;
}

}  // namespace haarrier
