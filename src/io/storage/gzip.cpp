#include "io/storage/gzip.h"

#include <fmt/format.h>
#include <libdeflate.h>

#include <algorithm>

#include "haarrier/error.h"
#include "io/bytes.h"
#include "io/owned.h"

namespace haarrier {

std::string gunzip(std::string_view bytes, size_t limit) {
  const auto unpacker = own(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  // The last four bytes give the size, unless the file is cut off or has something after it.
  const size_t promised =
      bytes.size() < 4 ? 0 : load_little_endian(unsigned_data(bytes) + bytes.size() - 4, 4);
  for (size_t room = std::min({promised + 1, 100 * bytes.size(), limit});;
       room = std::min(4 * room + 1, limit)) {
    std::string text(room, '\0');
    size_t size = 0;
    const libdeflate_result result =
        libdeflate_gzip_decompress(unpacker.get(), bytes.data(), bytes.size(), text.data(), room, &size);
    text.resize(size);
    if (result == LIBDEFLATE_SUCCESS) return text;
    if (result != LIBDEFLATE_INSUFFICIENT_SPACE)
      throw Error("", "the gzip data is damaged or cut off", "copy or download it again");
    if (room == limit || promised > limit) {
      throw Error("", fmt::format("unpacks to more than the limit of {} MB", limit >> 20),
                  "check that it is the right file");
    }
  }
}

std::string gzip(std::string_view text) {
  const auto packer = own(libdeflate_alloc_compressor(6), libdeflate_free_compressor);
  std::string bytes(libdeflate_gzip_compress_bound(packer.get(), text.size()), '\0');
  bytes.resize(libdeflate_gzip_compress(packer.get(), text.data(), text.size(), bytes.data(), bytes.size()));
  return bytes;
}

}  // namespace haarrier
