#include <gmock/gmock.h>

#include "io/file.h"
#include "support/files.h"
#include "train/checkpoint_format.h"

namespace haarrier {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr size_t kHeadSize = 24;

// A checkpoint of two stages with a window of 8x8, cut down to three negatives.
std::string fixture() { return read_file(test::source_dir() / "tests/train/data/version1.checkpoint"); }

TEST(Checkpoint, VersionOneKeepsOpening) {
  const Checkpoint read = parse_checkpoint(fixture());
  EXPECT_EQ(read.state.cascade.window, (Size{8, 8}));
  EXPECT_EQ(read.state.cascade.stages.size(), 2);
  EXPECT_EQ(read.state.negatives.size(), 3);
  EXPECT_EQ(read.state.false_alarms.size(), 4);
  EXPECT_EQ(read.state.shortlist.size(), 5);
  EXPECT_EQ(encode_checkpoint(read.fingerprint, read.state), fixture());
}

TEST(Checkpoint, NoCutOrChangedByteGoesUnnoticed) {
  const std::string whole = fixture();
  for (size_t i = 0; i < whole.size(); ++i) {
    std::string changed = whole;
    changed[i] ^= 1;
    EXPECT_THROW(parse_checkpoint(changed), Error) << i;
    EXPECT_THROW(parse_checkpoint(whole.substr(0, i)), Error) << i;
  }
  std::string newer = whole;
  newer[kHeadSize - 4] = 2;
  EXPECT_THAT([&] { parse_checkpoint(newer); }, ThrowsMessage<Error>(HasSubstr("another version")));
}

TEST(Checkpoint, ABodyThatLoadsIsConsistent) {
  const std::string whole = fixture();
  Random random(1);
  int loaded = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string body = whole.substr(kHeadSize, whole.size() - kHeadSize - 4);
    const size_t place = random.below(body.size());
    body[place] = static_cast<char>(random.next());
    Checkpoint read;
    try {
      read = parse_checkpoint_body(body);
    } catch (const Error&) {
      continue;
    }
    ++loaded;
    EXPECT_NO_THROW(read.state.cascade.validate());
    EXPECT_LE(read.state.live_negatives, read.state.negatives.size());
  }
  EXPECT_GT(loaded, 100);
  EXPECT_LT(loaded, 2900);
}

TEST(Fingerprint, FollowsTheDataAndEveryOptionThatShapesTheModel) {
  const auto print = [](LazyScene scene, const TrainOptions& options) {
    return fingerprint_of(pointers_to({&scene, 1}), options);
  };
  const LazyScene scene{.size = {9, 9}, .boxes = {{1, 1, 4, 4}}, .checksum = 7};
  const Fingerprint usual = print(scene, {});
  const std::vector<TrainOptions> others = {{.window = Size{9, 9}},
                                            {.features = FeatureSet::lbp},
                                            {.effort = Effort::fast},
                                            {.mirror = false},
                                            {.depth = 2},
                                            {.augmentation = 2},
                                            {.most_stages = 3},
                                            {.refiner = false},
                                            {.min_score = 0},
                                            {.seed = 2}};
  for (const TrainOptions& options : others) EXPECT_NE(print(scene, options).options, usual.options);
  EXPECT_EQ(print(scene, {.threads = 3, .memory = 1 << 30}).options, usual.options);

  std::vector<LazyScene> changed(4, scene);
  changed[0].checksum = 8;
  changed[1].boxes[0].x = 1.5;
  changed[2].is_background = true;
  std::swap(changed[3].boxes, changed[3].ignored);
  for (const LazyScene& other : changed) EXPECT_NE(print(other, {}).data, usual.data);
}

}  // namespace
}  // namespace haarrier
