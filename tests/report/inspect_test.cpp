#include <gmock/gmock.h>

#include "haarrier/cascade_file.h"
#include "haarrier/image_file.h"
#include "haarrier/report.h"
#include "io/file.h"
#include "samples/demo_scenes.h"
#include "support/files.h"

namespace haarrier {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

auto says(const std::string& where, const std::string& cause) {
  return testing::FieldsAre(where, HasSubstr(cause), Not(IsEmpty()));
}

// One stump, which votes for a window whose right half is lighter than its left.
Cascade edge_finder() {
  return {.window = {20, 10},
          .features = {{.parts = {{{{0, 0, 20, 10}, -1}, {{10, 0, 10, 10}, 2}}}}},
          .stages = {{.trees = {{.nodes = {{.threshold = 0.1F}}, .leaves = {-1, 1}}}}}};
}

TEST(Inspection, IsAbandonedByAThrowFromItsCallback) {
  const auto pixels = std::make_shared<GrayImage>(Size{8, 8});
  const Dataset data{.images = std::vector<AnnotatedImage>(9, {.size = {8, 8}, .pixels = pixels})};
  int images = 0;
  const auto give_up = [&] {
    if (++images == 3) throw std::logic_error("enough");
  };
  EXPECT_THROW(inspect(data, {.threads = 1, .on_image = give_up}), std::logic_error);
  EXPECT_EQ(images, 3);
}

TEST(InspectModel, CountsItsPartsAndNamesAStageThatNothingCanPass) {
  Cascade cascade = edge_finder();
  const Tree deep{.nodes = {{.left = 1, .right = 0}, {.left = -1, .right = -2}}, .leaves = {0, 1, 2}};
  cascade.stages.push_back({.trees = {deep, deep}, .threshold = 4.5, .parent = 0, .chained = true});
  cascade.stages.push_back({.trees = {deep}, .threshold = 2.5, .parent = 1});
  const ModelSummary model = inspect(cascade);
  EXPECT_THAT(model.stage_trees, ElementsAre(1, 2, 1));
  EXPECT_EQ(model.depth, 2);
  EXPECT_THAT(model.warnings, ElementsAre(says("", "no window can pass stage 2"), says("", "few trees")));
}

TEST(InspectModel, HasNoDoubtsAboutTheBuiltInModels) {
  for (const char* name : {"face", "cat"}) EXPECT_THAT(inspect(load_cascade(name)).warnings, IsEmpty());
}

TEST(ModelPicture, IsLightWhereTheModelAsksForLight) {
  const auto dark = testing::Lt(30);
  const auto light = testing::Gt(225);
  Cascade cascade = edge_finder();
  const auto sides = [&] {
    const GrayImage picture = model_picture(cascade);
    EXPECT_EQ(picture.size(), (Size{240, 120}));
    return std::vector<int>{picture.row(60)[30], picture.row(60)[150]};
  };
  EXPECT_THAT(sides(), ElementsAre(dark, light));
  cascade.stages[0].trees[0].leaves = {1, -1};
  EXPECT_THAT(sides(), ElementsAre(light, dark));

  // The codes that go left, to the vote for an object, are those whose right-hand cell is light.
  cascade.kind = FeatureKind::lbp;
  cascade.features[0] = {.parts = {{{{0, 0, 5, 3}}}}};
  cascade.stages[0].trees[0].nodes[0].left_codes.fill(0xFFFF0000);
  EXPECT_THAT(sides(), ElementsAre(Not(testing::AnyOf(dark, light)), light));
}

TEST(Png, ReadsBackAsTheImage) {
  const test::TempDir folder;
  const GrayImage image = draw_owl_scene(Random(1), 1).image;
  EXPECT_EQ(read_gray(folder.write("gray.png", to_png(image))), image);
  EXPECT_EQ(read_rgb(folder.write("rgb.png", to_png(to_rgb(image)))), to_rgb(image));
  EXPECT_THROW(to_png(GrayView()), Error);
}

class InspectData : public testing::Test {
 protected:
  void add(const std::string& origin, const GrayImage& picture, std::vector<LabelledBox> objects) {
    write_image(folder / (origin + ".png"), picture);
    data.images.push_back({folder / (origin + ".png"), picture.size(), std::move(objects), origin});
  }
  static GrayImage scene(int seed) { return draw_owl_scene(Random(seed), 1).image; }

  test::TempDir folder;
  Annotations data;
};

TEST_F(InspectData, MeasuresACleanSetAndFindsNothingWrong) {
  add("a", scene(1), {{{0, 0, 40, 80}, "owl"}, {{100, 0, 60, 60}, "owl"}, {{0, 0, 2, 200}, "owl", true}});
  add("b", scene(2), {{{0, 0, 100, 50}, "moon"}});
  add("c", scene(3), {});
  const DataSummary summary = inspect(data);
  EXPECT_THAT((std::vector{summary.images, summary.empty_images, summary.boxes, summary.ignored}),
              ElementsAre(3, 1, 3, 1));
  EXPECT_THAT(summary.box_width, testing::FieldsAre(40, 60, 100));
  EXPECT_THAT(summary.box_shape, testing::FieldsAre(0.5, 1, 2));
  EXPECT_THAT(describe(summary),
              AllOf(HasSubstr("owl        2        1       1\n"), HasSubstr("No problems")));
}

TEST_F(InspectData, FindsEachKindOfSlip) {
  const LabelledBox good{{50, 50, 100, 100}, "owl"};
  add("clean", scene(1), {good});
  add("twice", scene(2), {good, {{51, 50, 100, 100}, "owl"}});
  add("outside", scene(3), {{{290, 50, 100, 100}, "owl"}});
  add("click", scene(4), {{{50, 50, 1, 1}, "owl"}});
  add("sliver", scene(5), {{{50, 50, 200, 40}, "owl"}});
  add("blank", GrayImage({320, 240}, 9), {good});
  add("copy", scene(1), {{good.box, "Owl "}});
  add("cut", scene(6), {good});
  folder.write("cut.png", read_file(folder / "cut.png").substr(0, 2000));

  const DataSummary summary = inspect(data);
  EXPECT_THAT(summary.problems, ElementsAre(says("cut", "cut.png")));
  EXPECT_THAT(
      summary.warnings,
      ElementsAre(says("", "separate labels"), says("twice", "twice"), says("outside", "mostly outside"),
                  says("click", "too small"), says("sliver", "much wider"), says("blank", "one grey"),
                  says("copy", "the same picture as " + (folder / "clean.png").string())));
  EXPECT_THAT(inspect(data, {.decode = false}).problems, IsEmpty());
  EXPECT_THAT(data_report(data, summary),
              AllOf(HasSubstr("<h2>1 problem</h2>"), HasSubstr("data:image/jpeg")));
}

TEST_F(InspectData, APageDoesNotGrowWithTheData) {
  add("a", scene(1), {{{50, 50, 100, 100}, "owl"}, {{50, 50, 1, 1}, "owl"}});
  data.images.resize(20'000, data.images[0]);
  const DataSummary summary = inspect(data, {.decode = false});
  EXPECT_EQ(summary.warnings.size(), 20'000);
  EXPECT_LT(describe(summary).size(), 2000);
  EXPECT_LT(data_report(data, summary).size(), 700'000);
}

TEST_F(InspectData, AnEmptySetHasAPageToo) {
  EXPECT_THAT(data_report(data, inspect(data)), HasSubstr("<dt>Images</dt><dd>0</dd>"));
}

}  // namespace
}  // namespace haarrier
