// Frames the cats' faces in a photo, as cats.py does, without OpenCV.
#include <haarrier/haarrier.h>

#include <iostream>

int main(int argc, char** argv) try {
  if (argc != 4) {
    std::cerr << "usage: cats haarcascade_frontalcatface.xml photo.jpg marked.png\n";
    return 2;
  }
  const haarrier::Detector cats(haarrier::load_cascade(argv[1]));
  haarrier::RgbImage photo = haarrier::read_rgb(argv[2]);

  // Grouping::opencv gives detectMultiScale's boxes. Leave it out for better ones, with scores.
  const haarrier::DetectOptions options{
      .scale_factor = 1.1, .min_size = {30, 30}, .grouping = haarrier::Grouping::opencv, .min_neighbors = 5};
  for (const haarrier::Detection& cat : cats.detect(haarrier::to_gray(photo), options)) {
    const auto [x, y, width, height] = cat.box;
    std::cout << "cat " << x << ' ' << y << ' ' << width << ' ' << height << '\n';
    haarrier::draw_box(photo, cat.box);
  }
  haarrier::write_image(argv[3], photo);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
