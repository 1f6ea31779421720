#include <bit>
#include <cmath>

#include "haarrier/cascade_file.h"
#include "io/cascade/checkpoint.h"
#include "io/file.h"
#include "io/helpers.h"
#include "support/files.h"
#include "support/random_inputs.h"

namespace haarrier {
namespace {

namespace fs = std::filesystem;
using io_test::storable_cascade;

class CascadeWriting : public testing::Test {
 protected:
  Cascade reloaded(const Cascade& cascade, const char* name, CascadeFormat format = {}) const {
    save_cascade(cascade, dir / name, format);
    return load_cascade(dir / name, cascade.window);
  }

  test::TempDir dir;
  Random random{1};
};

TEST_F(CascadeWriting, RandomCascadesSurviveEveryFormatThatHoldsThem) {
  for (int i = 0; i < 24; ++i) {
    const auto kind = static_cast<FeatureKind>(i % 3);
    const bool haar = kind == FeatureKind::haar;
    Cascade cascade = storable_cascade(random, {kind, i % 4 + 1, haar && i % 2 == 1});
    SCOPED_TRACE(i);
    EXPECT_TRUE(cascade.branches() || reloaded(cascade, "checkpoint", CascadeFormat::checkpoint) == cascade);
    EXPECT_TRUE(!haar || reloaded(cascade, "stages", CascadeFormat::stages) == cascade);
    if (random.chance(0.5)) cascade.extras = test::random_extras(random, cascade.window);
    for (const char* name : {"a.xml", "a.yml", "a.json", "a.XML.gz", "a.yaml.gz", "a.json.gz"}) {
      EXPECT_TRUE(reloaded(cascade, name) == cascade) << name;
      EXPECT_TRUE(!haar || reloaded(cascade, name, CascadeFormat::old) == cascade) << name;
    }
  }
}

TEST_F(CascadeWriting, EveryFloatComesBackExactly) {
  Cascade cascade = storable_cascade(random);
  std::vector<Tree>& trees = cascade.stages.back().trees;
  // The first is misread by way of a double, if written in its shortest form.
  for (const float rare : {std::bit_cast<float>(0x15ae43fd), 1e-45F, 3.4028235e38F, 1e15F, 1e16F, INFINITY}) {
    trees.push_back({{{.threshold = rare}}, {0, 1}});
  }
  while (trees.size() < 3000) {
    const auto any = std::bit_cast<float>(static_cast<uint32_t>(random.next()));
    if (std::isfinite(any)) trees.push_back({{{.threshold = any}}, {-any, any}});
  }
  for (const char* name : {"a.xml", "a.yml", "a.json"})
    EXPECT_TRUE(reloaded(cascade, name) == cascade) << name;
}

TEST_F(CascadeWriting, GivesTheSameBytesAsVersion1) {
  const fs::path fixture = test::source_dir() / "tests/io/data/version1.xml";
  save_cascade(load_cascade(fixture), dir / "a.xml");
  EXPECT_EQ(read_file(dir / "a.xml"), read_file(fixture));
}

TEST_F(CascadeWriting, StumpsWithSwappedLinksKeepTheirMeaning) {
  Cascade cascade = storable_cascade(random, {.most_nodes = 1});
  cascade.stages[0].trees[0] = {{{0, -1, 0}}, {10, 20}};
  EXPECT_EQ(reloaded(cascade, "a.xml").stages[0].trees[0], (Tree{{{0, 0, -1}}, {20, 10}}));
}

TEST_F(CascadeWriting, RefusesToLoseMeaningAndWritesNothing) {
  const fs::path path = dir / "a.xml";
  const Cascade branching = storable_cascade(random, {.branches = true});
  EXPECT_ERROR(save_cascade(branching, path, CascadeFormat::current), "cannot hold stages that branch");
  EXPECT_ERROR(save_cascade(branching, path, CascadeFormat::checkpoint), "cannot hold stages that branch");
  EXPECT_ERROR(save_cascade(storable_cascade(random, {FeatureKind::lbp}), path, CascadeFormat::old), "LBP");
  EXPECT_ERROR(save_cascade(storable_cascade(random, {FeatureKind::hog}), path, CascadeFormat::stages),
               "HOG");

  Cascade cascade = storable_cascade(random);
  EXPECT_ERROR(save_cascade(cascade, dir / "a.txt"), "end the name with .xml");
  cascade.features[0].parts[2] = {{0, 0, 1, 1}, 1e-8F};
  EXPECT_ERROR(save_cascade(cascade, path, CascadeFormat::checkpoint), "pool");
  EXPECT_ERROR(save_cascade(cascade, path, CascadeFormat::old), "drops a third rectangle");
  cascade.features[0].parts[2] = {};
  cascade.extras = Extras{};
  EXPECT_ERROR(save_cascade(cascade, path, CascadeFormat::checkpoint), "scoring");
  EXPECT_ERROR(save_cascade(cascade, path, CascadeFormat::stages), "scoring");
  cascade.features.pop_back();
  EXPECT_ERROR(save_cascade(cascade, path), "it uses feature");
  EXPECT_TRUE(fs::is_empty(dir.path()));
}

TEST_F(CascadeWriting, FoldersLoseStaleStagesAndKeepEverythingElse) {
  const Cascade cascade = storable_cascade(random);
  const std::vector stale = {dir.write("c/stage9.xml", ""),
                             dir.write("s/8/AdaBoostCARTHaarClassifier.txt", "").parent_path(),
                             dir.write("s/9/AdaBoostCARTHaarClassifier.txt", "")};
  const std::vector kept = {dir.write("c/stage9.xml.bak", ""), dir.write("c/stage09.xml", ""),
                            dir.write("s/9/notes.txt", "")};
  dir.write("c/cascade.xml", "another model");
  EXPECT_ERROR(save_cascade(cascade, dir / "c", CascadeFormat::checkpoint), "no part of a checkpoint");
  dir.write("c/params.xml", "");
  EXPECT_ERROR(save_cascade(cascade, dir / "c", CascadeFormat::stages), "already holds a checkpoint");
  save_cascade(cascade, dir / "c", CascadeFormat::checkpoint);
  save_cascade(cascade, dir / "s", CascadeFormat::stages);
  for (const fs::path& path : stale) EXPECT_FALSE(fs::exists(path)) << path;
  for (const fs::path& path : kept) EXPECT_TRUE(fs::exists(path)) << path;
  EXPECT_EQ(load_cascade(dir / "c/cascade.xml"), cascade);
}

TEST_F(CascadeWriting, AStageDirectoryTakesItsWindowFromTheCallerOrATwin) {
  const std::string stage = "1\n1\n2\n2 0 6 9 0 -1\n5 0 3 9 0 2\nhaar_x2\n1.5e-01 -1 0\n3 4 \n0.5\n";
  dir.write("data/0/AdaBoostCARTHaarClassifier.txt", stage);
  EXPECT_ERROR(load_cascade(dir / "data"),
               "--window WxH with the size it was trained at; the smallest that fits is 8x9");
  EXPECT_ERROR(load_cascade(dir / "data", Size{8, 8}), "needs a window of 8x9");
  const Cascade cascade = load_cascade(dir / "data", Size{10, 11});
  EXPECT_EQ(cascade.stages[0], (Stage{{{{{0, 0, -1, 0.15F}}, {4, 3}}}, 0.5}));
  save_cascade(cascade, dir / "data.xml");
  EXPECT_EQ(load_cascade(dir / "data/"), cascade);
  dir.write("data/1/AdaBoostCARTHaarClassifier.txt", stage.substr(0, 22));
  EXPECT_ERROR(load_cascade(dir / "data"), "Classifier.txt:5: the file is cut off");
}

TEST_F(CascadeWriting, ACheckpointsThreeBarWeightComesFromTheBestEvidence) {
  constexpr int kThreeBars = 3647;
  CheckpointParams params{.window = {12, 12}, .boost_type = "RAB", .min_hit_rate = 0.9, .max_depth = 2};
  const auto weight_with = [&](float threshold) {
    write_checkpoint_params(dir.path(), params);
    write_checkpoint_stage(dir.path(), 0, params.kind, {{{{{kThreeBars, 0, -1, threshold}}, {0, 1}}}});
    return load_cascade(dir.path()).features[0].parts[1].weight;
  };
  EXPECT_EQ(weight_with(-0.1F), 2);
  EXPECT_EQ(weight_with(0.1F), 3);
  save_cascade(load_cascade(dir.path()), dir / "cascade.xml");
  EXPECT_EQ(weight_with(-0.1F), 3);
  params.three_bar_weight = 2;
  EXPECT_EQ(weight_with(0.1F), 2);
  EXPECT_EQ(read_checkpoint_params(dir.path()), params);
  EXPECT_ERROR(read_checkpoint_stage(dir.path(), 0, params.kind, kThreeBars),
               "stage0.xml:7: stage 0, tree 0");
}

}  // namespace
}  // namespace haarrier
