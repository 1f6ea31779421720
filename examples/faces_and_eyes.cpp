// Frames faces, then the eyes in each, as faces_and_eyes.py does, without OpenCV.
#include <haarrier/haarrier.h>

#include <iostream>

namespace {

void print(const char* name, const haarrier::Rect& box) {
  std::cout << name << ' ' << box.x << ' ' << box.y << ' ' << box.width << ' ' << box.height << '\n';
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 5) {
    std::cerr << "usage: faces_and_eyes frontalface_default eye photo.jpg marked.png\n";
    return 2;
  }
  const haarrier::Detector faces(haarrier::load_cascade(argv[1]));
  const haarrier::Detector eyes(haarrier::load_cascade(argv[2]));
  haarrier::RgbImage photo = haarrier::read_rgb(argv[3]);
  const haarrier::GrayImage gray = haarrier::to_gray(photo);

  constexpr auto kLikeOpenCv = haarrier::Grouping::opencv;
  for (const auto& face :
       faces.detect(gray, {.scale_factor = 1.3, .grouping = kLikeOpenCv, .min_neighbors = 5})) {
    print("face", face.box);
    haarrier::draw_box(photo, face.box, /*angle=*/0, {.blue = 255});
    // A region is searched as if it were the image, but its boxes keep the image's coordinates.
    for (const auto& eye : eyes.detect(gray, {.grouping = kLikeOpenCv, .region = face.box})) {
      print("  eye", eye.box);
      haarrier::draw_box(photo, eye.box);
    }
  }
  haarrier::write_image(argv[4], photo);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
