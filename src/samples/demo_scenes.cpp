#include "samples/demo_scenes.h"

#include "image/painter.h"
#include "samples/backgrounds.h"
#include "samples/camera.h"

namespace haarrier {
namespace {

constexpr Size kSceneSize{320, 240};

// One unit is half of the box.
Placement frame_of(const Box& box, double degrees) { return turned(place_over(box, {2, 2}), degrees); }

void draw_eye(Painter& painter, double x, double y, double radius, Random random) {
  painter.ellipse(x, y, radius, radius, random.between(190, 255));
  const double pupil = radius * random.uniform(0.35, 0.6);
  const double across = radius * random.within(0.3);
  const double down = radius * random.within(0.3);
  painter.ellipse(x + across, y + down, pupil, pupil, random.between(0, 40));
}

void draw_owl(Painter painter, Random& random) {
  const int feathers = random.between(50, 150);
  const double ears = random.uniform(0.3, 0.55);
  painter.wedge(-0.55, -0.45, 0.28, -ears, feathers - 25);
  painter.wedge(0.55, -0.45, 0.28, -ears, feathers - 25);
  painter.ellipse(0, 0.1, random.uniform(0.85, 0.98), 0.88, feathers);
  painter.ellipse(0, 0.6, 0.5, 0.34, feathers + random.between(10, 70));
  const double apart = random.uniform(0.34, 0.44);
  const double radius = random.uniform(0.25, 0.34);
  const double height = random.uniform(-0.22, -0.08);
  const Random gaze(random.next());
  draw_eye(painter, -apart, height, radius, gaze);
  draw_eye(painter, apart, height, radius, gaze);
  const double beak = random.uniform(0.25, 0.4);
  painter.wedge(0, height + 0.2, 0.14, beak, random.chance(0.5) ? 20 : 230);
}

// Half an owl's face, here and there.
void draw_decoys(GrayImage& image, Random& random) {
  for (int i = 0; i < 8; ++i) {
    const double size = random.uniform(15, 60);
    const Box box{random.uniform(-size, image.width), random.uniform(-size, image.height), size, size};
    Painter painter(image, frame_of(box, random.within(180)));
    painter.ellipse(0, 0, 1, 0.9, random.between(50, 150));
    draw_eye(painter, 0.4, 0, 0.32, Random(random.next()));
  }
}

}  // namespace

Scene draw_owl_scene(Random random, int owls) {
  Scene scene{draw_background(kSceneSize, Random(random.next()))};
  draw_decoys(scene.image, random);
  while (static_cast<int>(scene.boxes.size()) < owls) {
    const double size = random.uniform(30, 90);
    const Box box{random.uniform(0, kSceneSize.width - size), random.uniform(0, kSceneSize.height - size),
                  size, size};
    if (std::any_of(scene.boxes.begin(), scene.boxes.end(),
                    [&](const Box& other) { return iou(box, other) > 0; }))
      continue;
    draw_owl(Painter(scene.image, frame_of(box, random.within(15))), random);
    scene.boxes.push_back(box);
  }
  photograph(scene.image, random);
  return scene;
}

}  // namespace haarrier
