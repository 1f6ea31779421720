#include <tiffio.h>

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <memory>

#include "io/image/codec.h"
#include "io/owned.h"

namespace haarrier {
namespace {

/// A TIFF file in memory, which keeps libtiff's first error instead of printing it.
class TiffFile {
 public:
  /// For reading.
  explicit TiffFile(std::string_view bytes) : bytes_(bytes) {
    open("rm");
    if (!tiff_) fail();
  }
  /// For writing.
  TiffFile() { open("wl"); }
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;

  TIFF* get() const { return tiff_.get(); }
  const std::string& message() const { return message_; }

  std::string finish() {
    tiff_.reset();
    return std::move(written_);
  }

  [[noreturn]] void fail() const {
    if (read_past_end_) fail_cut_off();
    fail_to_decode("TIFF", message_);
  }

 private:
  static TiffFile& self(thandle_t handle) { return *static_cast<TiffFile*>(handle); }

  static tmsize_t on_read(thandle_t handle, void* out, tmsize_t size) {
    TiffFile& file = self(handle);
    const size_t start = std::min<uint64_t>(file.position_, file.bytes_.size());
    const auto count = static_cast<tmsize_t>(file.bytes_.copy(static_cast<char*>(out), size, start));
    file.position_ += count;
    file.read_past_end_ |= count < size;
    return count;
  }

  static tmsize_t on_write(thandle_t handle, void* in, tmsize_t size) {
    TiffFile& file = self(handle);
    file.written_.resize(std::max<uint64_t>(file.written_.size(), file.position_ + size));
    std::copy_n(static_cast<const char*>(in), size, &file.written_[file.position_]);
    file.bytes_ = file.written_;
    file.position_ += size;
    return size;
  }

  static toff_t on_seek(thandle_t handle, toff_t offset, int from) {
    TiffFile& file = self(handle);
    if (from == SEEK_CUR) offset += file.position_;
    if (from == SEEK_END) offset += file.bytes_.size();
    return file.position_ = offset;
  }

  static int on_error(TIFF*, void* handle, const char*, const char* format, va_list arguments) {
    char message[256];
    std::vsnprintf(message, sizeof message, format, arguments);
    if (self(handle).message_.empty()) self(handle).message_ = message;
    return 1;
  }

  void open(const char* mode) {
    TIFFOpenOptions* options = TIFFOpenOptionsAlloc();
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, this);
    TIFFOpenOptionsSetWarningHandlerExtR(
        options, [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
    tiff_.reset(TIFFClientOpenExt(
        "image", mode, this, on_read, on_write, on_seek, [](thandle_t) { return 0; },
        [](thandle_t handle) -> toff_t { return self(handle).bytes_.size(); }, nullptr, nullptr, options));
    TIFFOpenOptionsFree(options);
  }

  std::string_view bytes_;
  std::string written_;
  std::string message_;
  uint64_t position_ = 0;
  bool read_past_end_ = false;
  Owned<TIFF> tiff_{nullptr, TIFFClose};  // Last: closing uses the rest.
};

template <typename T>
T field(const TiffFile& file, ttag_t tag) {
  T value = 0;
  TIFFGetFieldDefaulted(file.get(), tag, &value);
  return value;
}

ImageHeader header_of(const TiffFile& file) {
  return {checked_size(field<uint32_t>(file, TIFFTAG_IMAGEWIDTH), field<uint32_t>(file, TIFFTAG_IMAGELENGTH)),
          std::clamp<int>(field<uint16_t>(file, TIFFTAG_ORIENTATION), 1, 8)};
}

/// Whether its strips hold rows of grey or RGB bytes, as most do.
bool is_plain(const TiffFile& file) {
  const auto tag = [&](ttag_t name) { return field<uint16_t>(file, name); };
  const bool is_gray =
      tag(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_MINISBLACK && tag(TIFFTAG_SAMPLESPERPIXEL) == 1;
  const bool is_rgb = tag(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_RGB && tag(TIFFTAG_SAMPLESPERPIXEL) == 3;
  return (is_gray || is_rgb) && tag(TIFFTAG_BITSPERSAMPLE) == 8 &&
         tag(TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_UINT && tag(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG &&
         !TIFFIsTiled(file.get());
}

void decode_plain(const TiffFile& file, int band_rows, Canvas& canvas) {
  const Size size = canvas.header().size;
  const int channels = field<uint16_t>(file, TIFFTAG_SAMPLESPERPIXEL);
  const tmsize_t stride = tmsize_t{size.width} * channels;
  const auto band = std::make_unique_for_overwrite<uint8_t[]>(stride * band_rows);
  for (int top = 0; top < size.height; top += band_rows) {
    const int rows = std::min(band_rows, size.height - top);
    if (TIFFReadEncodedStrip(file.get(), top / band_rows, band.get(), rows * stride) != rows * stride)
      file.fail();
    for (int y = 0; y < rows; ++y) canvas.put_row(top + y, channels, &band[y * stride]);
  }
}

void decode_through_rgba(const TiffFile& file, int band_rows, Canvas& canvas) {
  const Size size = canvas.header().size;
  char message[1024];
  TIFFRGBAImage image;
  if (!TIFFRGBAImageOK(file.get(), message) || !TIFFRGBAImageBegin(&image, file.get(), 1, message)) {
    fail_to_decode("TIFF", message);
  }
  const Owned<TIFFRGBAImage> owner(&image, TIFFRGBAImageEnd);
  image.req_orientation = image.orientation;  // As stored: libtiff can flip, but cannot turn.

  const auto band = std::make_unique_for_overwrite<uint32_t[]>(static_cast<size_t>(size.width) * band_rows);
  for (int top = 0; top < size.height; top += band_rows) {
    const int rows = std::min(band_rows, size.height - top);
    image.row_offset = top;
    if (!TIFFRGBAImageGet(&image, band.get(), size.width, rows)) file.fail();
    const uint32_t* pixel = band.get();
    for (int y = top; y < top + rows; ++y) {
      uint8_t* rgb = canvas.begin_row(y, canvas.takes_alpha() ? 4 : 3);
      for (int x = 0; x < size.width; ++x, ++pixel) {
        *rgb++ = TIFFGetR(*pixel);
        *rgb++ = TIFFGetG(*pixel);
        *rgb++ = TIFFGetB(*pixel);
        if (canvas.takes_alpha()) *rgb++ = TIFFGetA(*pixel);
      }
      canvas.end_row();
    }
  }
}

void decode(std::string_view bytes, Canvas& canvas) {
  const TiffFile file(bytes);
  canvas.start(header_of(file));
  const bool tiled = TIFFIsTiled(file.get());
  const auto band_height = field<uint32_t>(file, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP);
  if (tiled) checked_size(field<uint32_t>(file, TIFFTAG_TILEWIDTH), band_height);
  const int band_rows = static_cast<int>(std::clamp<uint32_t>(band_height, 1, canvas.header().size.height));
  (is_plain(file) ? decode_plain : decode_through_rgba)(file, band_rows, canvas);
}

std::string encode(const PixelRows& image) {
  TiffFile file;
  TIFF* tiff = file.get();
  TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, image.size.width);
  TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, image.size.height);
  TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, image.channels);
  TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 8);
  TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, image.channels == 1 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
  TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_LZW);
  TIFFSetField(tiff, TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
  TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, TIFFDefaultStripSize(tiff, 0));
  std::vector<uint8_t> row(image.row_bytes());  // The predictor overwrites its input.
  for (int y = 0; y < image.size.height; ++y) {
    std::copy_n(image.row(y), row.size(), row.data());
    if (TIFFWriteScanline(tiff, row.data(), y, 0) < 0) fail_to_encode("TIFF", file.message());
  }
  if (!TIFFFlush(tiff)) fail_to_encode("TIFF", file.message());
  return file.finish();
}

bool recognises(std::string_view bytes) {
  using std::string_view_literals::operator""sv;
  const std::string_view start = bytes.substr(0, 4);
  return start == "II*\0"sv || start == "MM\0*"sv || start == "II+\0"sv || start == "MM\0+"sv;
}

}  // namespace

const Codec kTiff = {recognises, [](std::string_view bytes) { return header_of(TiffFile(bytes)); }, decode,
                     encode};

}  // namespace haarrier
