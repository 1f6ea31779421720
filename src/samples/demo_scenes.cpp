#include "samples/demo_scenes.h"

#include "image/canvas.h"

namespace haarrier {
namespace {

constexpr Size kSceneSize{320, 240};

// One unit is half of the box.
Placement frame_of(const Box& box, double degrees) { return turned(place_over(box, {2, 2}), degrees); }

void draw_eye(Canvas& canvas, double x, double y, double radius, Random random) {
  canvas.ellipse(x, y, radius, radius, random.between(190, 255));
  const double pupil = radius * random.uniform(0.35, 0.6);
  canvas.ellipse(x + radius * random.within(0.3), y + radius * random.within(0.3), pupil, pupil,
                 random.between(0, 40));
}

void draw_owl(Canvas canvas, Random& random) {
  const int feathers = random.between(50, 150);
  const double ears = random.uniform(0.3, 0.55);
  canvas.wedge(-0.55, -0.45, 0.28, -ears, feathers - 25);
  canvas.wedge(0.55, -0.45, 0.28, -ears, feathers - 25);
  canvas.ellipse(0, 0.1, random.uniform(0.85, 0.98), 0.88, feathers);
  canvas.ellipse(0, 0.6, 0.5, 0.34, feathers + random.between(10, 70));
  const double apart = random.uniform(0.34, 0.44);
  const double radius = random.uniform(0.25, 0.34);
  const double height = random.uniform(-0.22, -0.08);
  const Random gaze(random.next());
  draw_eye(canvas, -apart, height, radius, gaze);
  draw_eye(canvas, apart, height, radius, gaze);
  canvas.wedge(0, height + 0.2, 0.14, random.uniform(0.25, 0.4), random.chance(0.5) ? 20 : 230);
}

void draw_clutter(GrayImage& image, Random& random) {
  constexpr int kShapes = 70;
  for (int i = 0; i < kShapes; ++i) {
    // Large shapes first, so that small ones show.
    const double size = random.uniform(8, 20 + 600.0 / (i + 2));
    const Box box{random.uniform(-size, image.width), random.uniform(-size, image.height), size, size};
    Canvas canvas(image, frame_of(box, random.within(180)));
    const int gray = random.between(20, 235);
    const double thickness = random.uniform(0.1, 1);
    switch (random.below(i < kShapes / 4 ? 3 : 4)) {
      case 0:
        canvas.ellipse(0, 0, 1, thickness, gray);
        break;
      case 1:
        canvas.rectangle(0, 0, 1, thickness, gray);
        break;
      case 2:
        canvas.wedge(0, -1, thickness, 2, gray);
        break;
      default:
        canvas.ellipse(0, 0, 1, 0.9, gray / 2);
        draw_eye(canvas, 0.4, 0, 0.35, Random(random.next()));
    }
  }
}

// Uneven light, and a sensor's noise.
void weather(GrayImage& image, Random& random) {
  const double across = random.within(0.4) / image.width;
  const double down = random.within(0.4) / image.height;
  const int noise = random.between(2, 14);
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      const double light = 0.95 + across * (x - image.width / 2.0) + down * (y - image.height / 2.0);
      uint8_t& pixel = image.row(y)[x];
      pixel = std::clamp(static_cast<int>(pixel * light) + random.between(-noise, noise), 0, 255);
    }
  }
}

}  // namespace

Scene draw_owl_scene(Random random, int owls) {
  Scene scene{GrayImage(kSceneSize, random.between(60, 200)), {}};
  draw_clutter(scene.image, random);
  while (static_cast<int>(scene.boxes.size()) < owls) {
    const double size = random.uniform(30, 90);
    const Box box{random.uniform(0, kSceneSize.width - size), random.uniform(0, kSceneSize.height - size),
                  size, size};
    if (std::any_of(scene.boxes.begin(), scene.boxes.end(),
                    [&](const Box& other) { return iou(box, other) > 0; }))
      continue;
    draw_owl(Canvas(scene.image, frame_of(box, random.within(15))), random);
    scene.boxes.push_back(box);
  }
  weather(scene.image, random);
  return scene;
}

}  // namespace haarrier
