#include "haarrier/image_file.h"

#include <png.h>
#include <tiffio.h>

#include <cstdio>  // Keep above jpeglib.h, which needs FILE.

// clang-format off
#include <jpeglib.h>
// clang-format on

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "base/random.h"
#include "io/bytes.h"
#include "io/checksum.h"
#include "io/file.h"
#include "io/helpers.h"
#include "io/image/folder.h"
#include "support/files.h"

namespace haarrier {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;

cv::Mat noise(int type) {
  cv::Mat image(45, 70, type);
  cv::RNG(type + 1).fill(image, cv::RNG::UNIFORM, 0, image.depth() == CV_8U ? 256 : 65536);
  return image;
}

std::string encoded(const std::string& extension, const cv::Mat& image,
                    const std::vector<int>& options = {}) {
  std::vector<uint8_t> bytes;
  cv::imencode(extension, image, bytes, options);
  return {bytes.begin(), bytes.end()};
}

std::string random_bytes(size_t count) { return {noise(CV_8UC3).ptr<char>(), count}; }

std::string little_endian(std::initializer_list<uint32_t> words) {
  std::string bytes;
  for (const uint32_t word : words) append_little_endian(bytes, word, 4);
  return bytes;
}

std::string big_endian(uint32_t word) {
  const std::string bytes = little_endian({word});
  return {bytes.rbegin(), bytes.rend()};
}

std::string exif(char orientation) {
  return "II*\0\x08\0\0\0\1\0\x12\1\3\0\1\0\0\0"s + orientation + std::string(7, 0);
}

std::string turned_jpeg(char orientation) {
  return encoded(".jpg", noise(CV_8UC3)).insert(2, "\xFF\xE1\0\x22"s + "Exif\0\0"s + exif(orientation));
}

std::string turned_png(char orientation) {
  const std::string chunk = "eXIf" + exif(orientation);
  const uint32_t sum = checksum_of(chunk.data(), chunk.size());
  return encoded(".png", noise(CV_8UC3)).insert(33, big_endian(chunk.size() - 4) + chunk + big_endian(sum));
}

std::string bmp(uint32_t bits, uint32_t compression, const std::string& table, const std::string& pixels,
                int height = 4) {
  return "BM" +
         little_endian({0, 0, static_cast<uint32_t>(54 + table.size()), 40, 8, static_cast<uint32_t>(height),
                        1 + (bits << 16), compression, 0, 0, 0, 0, 0}) +
         table + pixels;
}

class ImageFile : public testing::Test {
 protected:
  static void expect_as_opencv(const fs::path& path) {
    const cv::Mat bgr = cv::imread(path);
    ASSERT_FALSE(bgr.empty());
    cv::Mat gray;
    cv::Mat rgb;
    cv::cvtColor(bgr, gray, cv::COLOR_BGR2GRAY);
    cv::cvtColor(bgr, rgb, cv::COLOR_BGR2RGB);
    EXPECT_EQ(read_image_size(path), (Size{bgr.cols, bgr.rows}));
    EXPECT_EQ(read_gray(path).size(), (Size{bgr.cols, bgr.rows}));
    EXPECT_EQ(read_gray(path).pixels, std::vector<uint8_t>(gray.datastart, gray.dataend));
    EXPECT_EQ(read_rgb(path).pixels, std::vector<uint8_t>(rgb.datastart, rgb.dataend));
  }
  void expect_bytes_as_opencv(const std::string& bytes) const { expect_as_opencv(dir.write("image", bytes)); }

  test::TempDir dir;
};

TEST_F(ImageFile, EveryFormatDepthAndChannelCountDecodesAsInOpenCv) {
  for (const std::string extension : {".jpg", ".png", ".bmp", ".pnm", ".tif", ".webp"}) {
    for (const int type : {CV_8UC1, CV_8UC3, CV_8UC4, CV_16UC1, CV_16UC3, CV_16UC4}) {
      if (extension == ".pnm" && CV_MAT_CN(type) == 4) continue;
      SCOPED_TRACE(extension + " " + cv::typeToString(type));
      expect_bytes_as_opencv(encoded(extension, noise(type)));
    }
  }
  expect_bytes_as_opencv(encoded(".jpg", noise(CV_8UC3), {cv::IMWRITE_JPEG_PROGRESSIVE, 1}));
  expect_bytes_as_opencv(encoded(".webp", noise(CV_8UC3), {cv::IMWRITE_WEBP_QUALITY, 70}));
  expect_bytes_as_opencv(encoded(".png", noise(CV_8UC1) & 1, {cv::IMWRITE_PNG_BILEVEL, 1}));
}

TEST_F(ImageFile, PnmTextBitmapsAndMaximaDecodeAsInOpenCv) {
  for (const int type : {CV_8UC1, CV_8UC3, CV_16UC3}) {
    expect_bytes_as_opencv(encoded(".pnm", noise(type), {cv::IMWRITE_PXM_BINARY, 0}));
  }
  for (const int binary : {0, 1}) {
    expect_bytes_as_opencv(encoded(".pbm", noise(CV_8UC1) & 1, {cv::IMWRITE_PXM_BINARY, binary}));
  }
  expect_bytes_as_opencv("P2\n# a comment\n3 1 100\n0 33 100\n");
  expect_bytes_as_opencv("P5 3 1 15\n\1\x0a\x0f");
}

TEST_F(ImageFile, BmpPalettesMasksAndRunsDecodeAsInOpenCv) {
  expect_bytes_as_opencv(bmp(1, 0, random_bytes(8), random_bytes(16)));
  expect_bytes_as_opencv(bmp(4, 0, random_bytes(64), random_bytes(16), -4));
  expect_bytes_as_opencv(bmp(16, 0, "", random_bytes(64)));
  expect_bytes_as_opencv(bmp(16, 3, little_endian({0xf800, 0x7e0, 0x1f}), random_bytes(64)));
  expect_bytes_as_opencv(
      bmp(8, 1, random_bytes(1024), "\3\7\0\5\1\2\3\4\5\0\0\0\2\6\0\2\3\1\3\4\0\0\4\5\0\1"s));
  expect_bytes_as_opencv(bmp(4, 2, random_bytes(64), "\3\x7a\0\5\x12\x34\x50\0\0\0\x08\x9c\0\0\0\1"s, 2));
}

TEST_F(ImageFile, InterlacedPalettePngDecodesAsInOpenCv) {
  FILE* file = std::fopen((dir / "a.png").c_str(), "wb");
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  cv::Mat bytes = noise(CV_8UC3);
  png_init_io(png, file);
  png_set_IHDR(png, info, 31, bytes.rows, 4, PNG_COLOR_TYPE_PALETTE, PNG_INTERLACE_ADAM7, 0, 0);
  png_set_PLTE(png, info, bytes.ptr<png_color>(1), 16);
  png_set_tRNS(png, info, bytes.ptr(2), 16, nullptr);
  png_write_info(png, info);
  for (int y = 0, rows = png_set_interlace_handling(png) * bytes.rows; y < rows; ++y) {
    png_write_row(png, bytes.ptr(y % bytes.rows));
  }
  png_write_end(png, info);
  png_destroy_write_struct(&png, &info);
  std::fclose(file);
  expect_as_opencv(dir / "a.png");
}

std::string filtered_png(int color_type, Size size, Random& random) {
  std::string bytes;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  png_set_write_fn(
      png, &bytes,
      [](png_structp to, png_bytep data, size_t count) {
        static_cast<std::string*>(png_get_io_ptr(to))->append(data, data + count);
      },
      nullptr);
  png_set_compression_buffer_size(png, 100);  // For several chunks.
  png_set_IHDR(png, info, size.width, size.height, 8, color_type, PNG_INTERLACE_NONE, 0, 0);
  png_set_filter(png, 0, PNG_ALL_FILTERS);
  png_write_info(png, info);
  std::vector<uint8_t> row(4 * size.width);
  // Few levels make the ties that Paeth's filter has rules for.
  const int levels = random.below(2) == 0 ? 4 : 256;
  for (int y = 0; y < size.height; ++y) {
    for (uint8_t& sample : row) sample = random.below(levels);
    if (y > 0 && size.width > 1) png_set_filter(png, 0, PNG_FILTER_NONE << random.below(5));
    png_write_row(png, row.data());
  }
  png_write_end(png, info);
  png_destroy_write_struct(&png, &info);
  return bytes;
}

TEST_F(ImageFile, EveryPngFilterDecodesAsInOpenCv) {
  Random random(1);
  for (const int type : {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GA, PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGBA}) {
    for (const int width : {1, 2, 3, 8, 17, 40, 67}) {
      SCOPED_TRACE(testing::Message() << "type " << type << ", width " << width);
      expect_bytes_as_opencv(filtered_png(type, {width, 30}, random));
    }
  }
}

TEST_F(ImageFile, NoChangedByteOfAPngGoesUnnoticed) {
  Random random(2);
  const std::string whole = filtered_png(PNG_COLOR_TYPE_RGB, {9, 9}, random);
  for (size_t i = 0; i < whole.size(); ++i) {
    std::string damaged = whole;
    damaged[i] ^= 1;
    EXPECT_THROW(read_gray(dir.write("a.png", damaged)), Error) << i;
  }
}

TEST_F(ImageFile, JpegHeadersMayHoldPaddingStrayBytesAndAThumbnail) {
  const std::string thumbnail = encoded(".jpg", cv::Mat(8, 8, CV_8UC1, cv::Scalar(9)));
  const std::string segment = "\xFF\xED" + big_endian(thumbnail.size() + 2).substr(2) + thumbnail;
  for (const std::string& extra : {"\xFF\xFF\xFF"s, segment + "stray\xFF\0"s, "\xFF\xD0\xFF\1"s, segment})
    expect_bytes_as_opencv(encoded(".jpg", noise(CV_8UC3)).insert(2, extra));
}

TEST_F(ImageFile, CmykJpegDecodesAsInOpenCv) {
  cv::Mat inks = noise(CV_8UC4);
  FILE* file = std::fopen((dir / "a.jpg").c_str(), "wb");
  jpeg_error_mgr errors{};
  jpeg_compress_struct info{.err = jpeg_std_error(&errors)};
  jpeg_create_compress(&info);
  jpeg_stdio_dest(&info, file);
  info.image_width = inks.cols;
  info.image_height = inks.rows;
  info.input_components = 4;
  info.in_color_space = JCS_CMYK;
  jpeg_set_defaults(&info);
  jpeg_start_compress(&info, TRUE);
  for (int y = 0; y < inks.rows; ++y) {
    uint8_t* row = inks.ptr(y);
    jpeg_write_scanlines(&info, &row, 1);
  }
  jpeg_finish_compress(&info);
  jpeg_destroy_compress(&info);
  std::fclose(file);
  expect_as_opencv(dir / "a.jpg");
}

TEST_F(ImageFile, EveryOrientationTurnsAsInOpenCv) {
  for (char orientation = 1; orientation <= 8; ++orientation) {
    SCOPED_TRACE(+orientation);
    expect_bytes_as_opencv(turned_jpeg(orientation));
    expect_bytes_as_opencv(turned_png(orientation));

    // OpenCV's releases differ on these two, so the same pixels as PNG stand in.
    const RgbImage upright = read_rgb(dir / "image");
    const fs::path path = dir.write("a.tif", encoded(".tif", noise(CV_8UC3)));
    TIFF* tiff = TIFFOpen(path.c_str(), "r+");
    TIFFSetField(tiff, TIFFTAG_ORIENTATION, orientation);
    TIFFRewriteDirectory(tiff);
    TIFFClose(tiff);
    EXPECT_EQ(read_rgb(path), upright);

    const std::string webp = "WEBPVP8X" + little_endian({10, 8}) + "\x45\0\0\x2c\0\0"s +
                             encoded(".webp", noise(CV_8UC3)).substr(12) + "EXIF" + little_endian({26}) +
                             exif(orientation);
    EXPECT_EQ(
        read_rgb(dir.write("a.webp", "RIFF" + little_endian({static_cast<uint32_t>(webp.size())}) + webp)),
        upright);
  }
}

TEST_F(ImageFile, FastGreyIsTheJpegsOwnLuminance) {
  const fs::path path = dir.write("a.jpg", turned_jpeg(6));
  const cv::Mat gray = cv::imread(path, cv::IMREAD_GRAYSCALE);
  EXPECT_EQ(read_gray(path, GrayDecoding::fast).pixels, std::vector<uint8_t>(gray.datastart, gray.dataend));
}

TEST_F(ImageFile, CutOffFilesAreErrors) {
  std::vector<std::string> files = {encoded(".jpg", noise(CV_8UC3), {cv::IMWRITE_JPEG_PROGRESSIVE, 1}),
                                    encoded(".pnm", noise(CV_8UC1), {cv::IMWRITE_PXM_BINARY, 0})};
  for (const char* extension : {".jpg", ".png", ".bmp", ".pnm", ".tif", ".webp"}) {
    files.push_back(encoded(extension, noise(CV_8UC3)));
  }
  for (const std::string& whole : files) {
    for (const size_t size : {size_t{30}, whole.size() / 2, whole.size() - 60}) {
      EXPECT_ERROR(read_gray(dir.write("cut", whole.substr(0, size))), "cut: the image is cut off")
          << whole.substr(0, 2) << size;
    }
  }
}

TEST_F(ImageFile, ATiffCutOffInItsPixelsIsAnError) {
  // Unlike libtiff, scanners put the directory first.
  constexpr uint32_t kTags[][2] = {{TIFFTAG_IMAGEWIDTH, 10},   {TIFFTAG_IMAGELENGTH, 10},
                                   {TIFFTAG_BITSPERSAMPLE, 8}, {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK},
                                   {TIFFTAG_STRIPOFFSETS, 86}, {TIFFTAG_STRIPBYTECOUNTS, 100}};
  std::string whole = "II*\0\10\0\0\0\6\0"s;
  for (const auto& [tag, value] : kTags) whole += little_endian({tag | TIFF_LONG << 16, 1, value});
  whole += little_endian({0}) + random_bytes(100);
  expect_bytes_as_opencv(whole);
  whole.pop_back();
  EXPECT_ERROR(read_gray(dir.write("cut", whole)), "cut: the image is cut off");
}

TEST_F(ImageFile, HeadersAloneGiveTheSizeUpToALimit) {
  EXPECT_EQ(read_image_size(dir.write("a", "P5 40000 25000 255\n")), (Size{40000, 25000}));
  EXPECT_ERROR(read_gray(dir.write("a", "P5 40000 40000 255\n")), "40000x40000, above the limit");
  EXPECT_ERROR(read_gray(dir.write("a", "P5 0 4 255\n")), "size of 0x4");
  EXPECT_ERROR(read_image_size(dir.write("a.jpg", "")), "a.jpg: is empty");
  EXPECT_ERROR(read_gray(dir.write("a.jpg", "<!DOCTYPE html>")), "web page");
  EXPECT_ERROR(read_gray(dir.write("a.jpg", "8BPS")), "is not a JPEG");
}

TEST_F(ImageFile, WritesWhatOpenCvReadsBack) {
  RgbImage rgb({33, 21});
  for (size_t i = 0; i < rgb.pixels.size(); ++i)
    rgb.pixels[i] = i % 3 * 60 + i % rgb.stride() + i / rgb.stride();
  const GrayImage whole = to_gray(rgb);
  const GrayView gray = GrayView(whole).crop({2, 1, 29, 17});
  for (const std::string name : {"a.png", "a.JPG", "a.bmp", "a.ppm", "a.tiff", "a.webp"}) {
    SCOPED_TRACE(name);
    const auto expect_stored = [&](const RgbImage& expected) {
      cv::Mat stored;
      cv::cvtColor(cv::imread(dir / name), stored, cv::COLOR_BGR2RGB);
      EXPECT_LE(cv::norm(stored, cv::Mat(expected.pixels).reshape(3, expected.height), cv::NORM_INF),
                name == "a.JPG" ? 4 : 0);
    };
    write_image(dir / name, rgb);
    expect_stored(rgb);
    write_image(dir / name, gray);
    expect_stored(to_rgb(gray));
  }
  write_image(dir / "a.pgm", rgb);
  EXPECT_THAT(read_file(dir / "a.pgm"), testing::StartsWith("P5"));
  EXPECT_ERROR(write_image(dir / "a.gif", rgb), "end the name with .png");
  EXPECT_ERROR(write_image(dir / "a.png", RgbImage()), "is empty");
  EXPECT_ERROR(write_image(dir / "a.jpg", GrayImage({70000, 1})), "cannot encode");
}

TEST_F(ImageFile, APngOfManyChunksIsWrittenWhole) {
  GrayImage image({1500, 1500});
  Random random(3);
  for (uint8_t& pixel : image.pixels) pixel = random.below(256);
  write_image(dir / "a.png", image);
  const cv::Mat stored = cv::imread(dir / "a.png", cv::IMREAD_UNCHANGED);
  EXPECT_TRUE(image.pixels == std::vector<uint8_t>(stored.datastart, stored.dataend));
}

TEST_F(ImageFile, AFoldersImagesComeInNameOrderWithoutStrayFiles) {
  const std::string png = encoded(".png", noise(CV_8UC1));
  for (const char* name : {"._b.jpg", ".cache/c.png", "__MACOSX/d.png"}) dir.write(name, png);
  for (const char* name : {"Thumbs.db", ".DS_Store", "cars.txt"}) dir.write(name, "BMW.jpg 1 10 10 20 20");
  const std::vector expected = {dir.write("a.jpg/unnamed", png), dir.write("b.JPG", png),
                                dir.write("broken.png", "")};
  EXPECT_EQ(list_images(dir.path()), expected);
  EXPECT_ERROR(list_images(dir / "gone"), "cannot list");
}

}  // namespace
}  // namespace haarrier
