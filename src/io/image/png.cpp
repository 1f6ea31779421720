#include <png.h>

#include <csetjmp>
#include <cstring>

#include "io/image/codec.h"
#include "io/image/orientation.h"
#include "io/image/plain_png.h"

namespace haarrier {
namespace {

class PngReader {
 public:
  explicit PngReader(std::string_view bytes) : bytes_(bytes), unread_(bytes) {
    png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, [](png_structp, const char*) {});
    info_ = png_create_info_struct(png_);
    png_set_read_fn(png_, this, on_read);
    png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // checked_size has the better message.
  }
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;

  ImageHeader read_header() {
    run([&] { png_read_info(png_, info_); });
    ImageHeader header{checked_size(png_get_image_width(png_, info_), png_get_image_height(png_, info_))};
    png_bytep exif = nullptr;
    png_uint_32 size = 0;
    if (png_get_eXIf_1(png_, info_, &size, &exif)) header.orientation = exif_orientation(exif, size);
    return header;
  }

  void decode(Canvas& canvas) {
    canvas.start(read_header());
    const Size size = canvas.header().size;
    if (is_plain() && decode_plain_png(bytes_, png_get_channels(png_, info_), canvas)) return;
    int passes = 1;
    run([&] {
      png_set_expand(png_);
      png_set_strip_16(png_);
      passes = png_set_interlace_handling(png_);
      png_read_update_info(png_, info_);
    });
    const int channels = png_get_channels(png_, info_);
    const size_t stride = png_get_rowbytes(png_, info_);
    std::vector<uint8_t> interlaced(passes > 1 ? stride * size.height : 0);
    run([&] {
      for (int pass = 1; pass <= passes; ++pass) {
        for (int y = 0; y < size.height; ++y) {
          if (passes == 1) {
            png_read_row(png_, canvas.begin_row(y, channels), nullptr);
            canvas.end_row();
          } else {
            png_read_row(png_, &interlaced[y * stride], nullptr);
            if (pass == passes) canvas.put_row(y, channels, &interlaced[y * stride]);
          }
        }
      }
      png_read_end(png_, nullptr);
    });
  }

 private:
  bool is_plain() const {
    return png_get_bit_depth(png_, info_) == 8 && png_get_color_type(png_, info_) != PNG_COLOR_TYPE_PALETTE &&
           png_get_interlace_type(png_, info_) == PNG_INTERLACE_NONE &&
           !png_get_valid(png_, info_, PNG_INFO_tRNS);
  }

  /// A failure jumps out of `calls`, which must therefore own nothing that has a destructor.
  template <typename Calls>
  void run(const Calls& calls) {
    if (setjmp(png_jmpbuf(png_)) == 0) return calls();
    if (cut_off_) fail_cut_off();
    fail_to_decode("PNG", message_);
  }

  static void on_error(png_structp png, const char* message) {
    static_cast<PngReader*>(png_get_error_ptr(png))->message_ = message;
    png_longjmp(png, 1);
  }

  static void on_read(png_structp png, png_bytep out, size_t size) {
    auto& reader = *static_cast<PngReader*>(png_get_io_ptr(png));
    reader.cut_off_ = size > reader.unread_.size();
    if (reader.cut_off_) png_longjmp(png, 1);
    std::memcpy(out, reader.unread_.data(), size);
    reader.unread_.remove_prefix(size);
  }

  std::string_view bytes_;
  std::string_view unread_;
  std::string message_;
  bool cut_off_ = false;
  png_structp png_;
  png_infop info_;
};

}  // namespace

const Codec kPng = {
    [](std::string_view bytes) { return bytes.starts_with("\x89PNG"); },
    [](std::string_view bytes) { return PngReader(bytes).read_header(); },
    [](std::string_view bytes, Canvas& canvas) { PngReader(bytes).decode(canvas); },
    encode_plain_png,
};

}  // namespace haarrier
