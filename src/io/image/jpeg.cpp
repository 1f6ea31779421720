#include <csetjmp>
#include <cstdio>  // Keep above jpeglib.h, which needs FILE.
#include <cstdlib>
#include <cstring>

// jerror.h numbers its messages by the settings in jpeglib.h.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include "io/bytes.h"
#include "io/image/codec.h"
#include "io/image/orientation.h"

namespace haarrier {
namespace {

/// Turns libjpeg's errors, and its warnings about lost pixels, into exceptions.
class ErrorTrap : public jpeg_error_mgr {
 public:
  explicit ErrorTrap(void (*fail)(std::string_view, std::string_view)) : fail_(fail) {
    jpeg_std_error(this);
    error_exit = [](j_common_ptr info) {
      std::longjmp(static_cast<ErrorTrap*>(info->err)->return_point_, 1);
    };
    emit_message = [](j_common_ptr info, int) {
      const int code = info->err->msg_code;
      if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER) info->err->error_exit(info);
    };
  }

  /// A failure jumps out of `calls`, which must therefore own nothing that has a destructor.
  template <typename Calls>
  void run(const Calls& calls) {
    if (setjmp(return_point_) == 0) return calls();
    if (msg_code == JWRN_JPEG_EOF) fail_cut_off();
    char message[JMSG_LENGTH_MAX];
    jpeg_common_struct info{.err = this};
    format_message(&info, message);
    fail_("JPEG", message);
  }

 private:
  void (*fail_)(std::string_view, std::string_view);
  std::jmp_buf return_point_;
};

// JPEG stores inks inverted. The rounding is OpenCV's.
void cmyk_to_rgb(const uint8_t* cmyk, int count, uint8_t* rgb) {
  for (int x = 0; x < count; ++x, cmyk += 4) {
    for (int c = 0; c < 3; ++c) *rgb++ = cmyk[3] - ((255 - cmyk[c]) * cmyk[3] >> 8);
  }
}

class JpegReader {
 public:
  ~JpegReader() { jpeg_destroy_decompress(&info_); }

  ImageHeader read_header(std::string_view bytes) {
    constexpr int kExifMarker = JPEG_APP0 + 1;
    info_.err = &trap_;
    trap_.run([&] {
      jpeg_create_decompress(&info_);
      jpeg_mem_src(&info_, unsigned_data(bytes), bytes.size());
      jpeg_save_markers(&info_, kExifMarker, 0xffff);
      jpeg_read_header(&info_, TRUE);
    });
    const Size size = checked_size(info_.image_width, info_.image_height);
    for (jpeg_saved_marker_ptr marker = info_.marker_list; marker; marker = marker->next) {
      if (marker->data_length > 6 && std::memcmp(marker->data, "Exif", 4) == 0) {
        return {size, exif_orientation(marker->data, marker->data_length)};
      }
    }
    return {size};
  }

  void decode(std::string_view bytes, Canvas& canvas) {
    canvas.start(read_header(bytes));
    const bool cmyk = info_.num_components == 4;
    const bool gray =
        info_.num_components == 1 || (canvas.takes_luminance() && info_.jpeg_color_space == JCS_YCbCr);
    info_.out_color_space = cmyk ? JCS_CMYK : gray ? JCS_GRAYSCALE : JCS_RGB;
    const Size size = canvas.header().size;
    std::vector<uint8_t> inks(cmyk ? 4 * size.width : 0);
    trap_.run([&] {
      jpeg_start_decompress(&info_);
      for (int y = 0; y < size.height; ++y) {
        uint8_t* row = canvas.begin_row(y, gray ? 1 : 3);
        uint8_t* target = cmyk ? inks.data() : row;
        jpeg_read_scanlines(&info_, &target, 1);
        if (cmyk) cmyk_to_rgb(inks.data(), size.width, row);
        canvas.end_row();
      }
    });
  }

 private:
  ErrorTrap trap_{fail_to_decode};
  jpeg_decompress_struct info_{};
};

class JpegWriter {
 public:
  ~JpegWriter() {
    jpeg_destroy_compress(&info_);
    std::free(bytes_);
  }

  std::string encode(const PixelRows& image) {
    info_.err = &trap_;
    trap_.run([&] {
      jpeg_create_compress(&info_);
      jpeg_mem_dest(&info_, &bytes_, &size_);
      info_.image_width = image.size.width;
      info_.image_height = image.size.height;
      info_.input_components = image.channels;
      info_.in_color_space = image.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
      jpeg_set_defaults(&info_);
      jpeg_set_quality(&info_, image.quality, TRUE);
      jpeg_start_compress(&info_, TRUE);
      for (int y = 0; y < image.size.height; ++y) {
        auto* row = const_cast<uint8_t*>(image.row(y));
        jpeg_write_scanlines(&info_, &row, 1);
      }
      jpeg_finish_compress(&info_);
    });
    return {bytes_, bytes_ + size_};
  }

 private:
  ErrorTrap trap_{fail_to_encode};
  jpeg_compress_struct info_{};
  unsigned char* bytes_ = nullptr;
  unsigned long size_ = 0;
};

}  // namespace

const Codec kJpeg = {
    [](std::string_view bytes) { return bytes.starts_with("\xFF\xD8\xFF"); },
    [](std::string_view bytes) { return JpegReader().read_header(bytes); },
    [](std::string_view bytes, Canvas& canvas) { JpegReader().decode(bytes, canvas); },
    [](const PixelRows& image) { return JpegWriter().encode(image); },
};

}  // namespace haarrier
