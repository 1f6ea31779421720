#include <gmock/gmock.h>

#include <set>

#include "base/random.h"
#include "haarrier/batch.h"
#include "haarrier/cascade_file.h"
#include "image/resize.h"
#include "image/warp.h"
#include "support/files.h"
#include "support/printing.h"

namespace haarrier {
namespace {

class RealFaces : public test::SharedDataTest {
 protected:
  static GrayImage photo(const char* name) { return read_gray(test::shared_dir() / "data/photos" / name); }
  static ObjectSearch search_for(const char* model) {
    return {Detector(load_cascade(model)), {.threads = 1}};
  }

  static GrayImage head(int person) {
    return person == 0 ? resize(GrayView(photo("astronaut-512x512.png")).crop({150, 35, 150, 170}), {75, 85})
                       : resize(GrayView(photo("portrait-320x240.jpg")).crop({100, 10, 150, 170}), {75, 85});
  }

  static void paste(GrayView patch, int left, int top, GrayImage& frame) {
    const Rect area = intersect({left, top, patch.width, patch.height}, GrayView(frame).bounds());
    for (int y = area.y; y < area.bottom() && !area.empty(); ++y)
      std::copy_n(patch.row(y - top) + area.x - left, area.width, frame.row(y) + area.x);
  }
};

TEST_F(RealFaces, KeepTheirIdentitiesWhileTheyEnterCrossAndLeave) {
  const std::array heads = {head(0), head(1)};
  for (int seed = 0; seed < 6; ++seed) {
    Random random(seed);
    Tracker tracker(search_for(seed % 2 ? "face" : "frontalface_default"));
    const int speed = random.between(4, 14);
    const std::array tops = {10, 10 + random.between(0, 40)};
    std::array<std::set<int>, 2> identities;
    for (int x = -75; x < 320; x += speed) {
      const std::array lefts = {x, 245 - x};
      GrayImage frame({320, 140}, 110);
      for (const int person : {0, 1}) paste(heads[person], lefts[person], tops[person], frame);
      const std::vector<DetectedObject> objects = tracker.update(frame);
      if (std::abs(lefts[0] - lefts[1]) < 75 || x < 40 || x > 245) continue;
      ASSERT_EQ(objects.size(), 2) << "seed " << seed << ", x " << x;
      for (const DetectedObject& object : objects) {
        const auto overlap = [&](int person) {
          return iou(object.box, {lefts[person], tops[person], 75, 85});
        };
        identities[overlap(1) > overlap(0)].insert(object.id);
      }
    }
    EXPECT_THAT(identities, testing::Each(testing::SizeIs(1))) << "seed " << seed;
    EXPECT_NE(identities[0], identities[1]);
  }
}

TEST_F(RealFaces, AreFoundAtOnceAfterACutAndGetNewIdentities) {
  Tracker tracker(search_for("face"));
  for (int i = 0; i < 6; ++i) {
    GrayImage frame({200, 140}, i < 3 ? 40 : 200);
    paste(head(i / 3), i < 3 ? 60 : 75, 20, frame);
    EXPECT_THAT(tracker.update(frame), testing::ElementsAre(testing::Field(&DetectedObject::id, 1 + i / 3)));
  }
}

TEST_F(RealFaces, AreKeptByTrackingAndMoveMoreSmoothly) {
  for (const char* model : {"face", "frontalface_default"}) {
    const ObjectSearch search = search_for(model);
    VideoScan scan(search, VideoReader(test::shared_dir() / "data/video/signer.mkv"), TrackOptions());
    double all = 0;
    double kept = 0;
    std::array<std::vector<Rect>, 2> paths;
    for (FrameResult result; scan.next(result);) {
      ASSERT_EQ(result.objects.at(0).id, 1);
      for (const DetectedObject& found : search.find(result.frame.gray)) {
        ++all;
        kept += std::ranges::any_of(result.objects,
                                    [&](const Detection& d) { return iou(d.box, found.box) > 0.6; });
        if (iou(found.box, result.objects[0].box) > 0.6) paths[0].push_back(found.box);
      }
      paths[1].push_back(result.objects[0].box);
    }
    const auto jitter = [](const std::vector<Rect>& path) {
      int sum = 0;
      for (size_t i = 2; i < path.size(); ++i) {
        for (const auto field : {&Rect::x, &Rect::y, &Rect::width})
          sum += std::abs(path[i].*field - 2 * (path[i - 1].*field) + path[i - 2].*field);
      }
      return sum;
    };
    EXPECT_EQ(paths[1].size(), 87);
    EXPECT_GE(kept / all, 0.98) << model;
    EXPECT_LT(jitter(paths[1]), 0.75 * jitter(paths[0])) << model;
  }
}

TEST_F(RealFaces, HaveTheirEyesFoundWhenSmallOrTurned) {
  const GrayImage astronaut = photo("astronaut-512x512.png");
  ObjectSearch search = search_for("frontalface_alt2");
  search.inside.push_back({"eye", Detector(load_cascade("eye"))});
  for (const auto& [scale, angle] : {std::pair{1.0, 0.0}, {0.65, 0.0}, {1.0, 45.0}}) {
    // The point between her eyes goes to the middle.
    GrayImage image({200, 200});
    warp(astronaut, turned({225, 102, 1 / scale, 0, 0, 1 / scale}, angle), image.size(), image.pixels.data());
    search.options.rotate = angle;
    const std::vector<Part> parts = search.find(image).at(0).children;
    for (const double side : {-22 * scale, 22 * scale}) {
      const double x = 100 + side * std::cos(angle / 57.3);
      const double y = 100 - side * std::sin(angle / 57.3);
      EXPECT_TRUE(std::ranges::any_of(parts,
                                      [&](const Part& part) {
                                        return std::hypot(part.box.x + part.box.width / 2.0 - x,
                                                          part.box.y + part.box.height / 2.0 - y) < 6;
                                      }))
          << "scale " << scale << ", angle " << angle;
    }
  }
}

TEST_F(RealFaces, InABatchComeInOrderPastABadFile) {
  const std::filesystem::path folder = test::shared_dir() / "data/photos";
  const std::vector paths = {folder / "astronaut-512x512.png", folder / "none.png",
                             folder / "portrait-320x240.jpg"};
  const std::vector<FileResult> results = detect_files({Detector(load_cascade("face"))}, paths);
  ASSERT_EQ(results.size(), 3);
  EXPECT_EQ(results[0].size, (Size{512, 512}));
  EXPECT_TRUE(results[1].error && !results[0].error && !results[2].error);
  EXPECT_THAT(results[2].objects, testing::SizeIs(1));
}

}  // namespace
}  // namespace haarrier
