#include <fmt/format.h>

#include <cstdlib>

#include "haarrier/cascade_file.h"
#include "io/cascade/stock.h"
#include "io/file.h"
#include "io/helpers.h"
#include "io/storage/gzip.h"
#include "model/rewrite.h"
#include "support/files.h"

namespace haarrier {
namespace {

std::string fixture() { return read_file(test::source_dir() / "tests/io/data/version1.xml"); }

Extras fixture_extras() {
  Network judge{{}, 0.125, {0.5}, {2, -1}};
  for (int i = 0; i < Refiner::kInputsPerCell; ++i) judge.weights.push_back(static_cast<int8_t>(8 * i - 128));
  Network fitter = judge;
  fitter.outputs = {1, 2, 3, 4, 5, 6, 7, 8};
  return {{1.5, -2, 0.25, 0.75}, 0.5, 2, Refiner{{1, 1}, 6, 0.25, judge, fitter}, 1};
}

Cascade fixture_cascade() {
  return {
      FeatureKind::haar,
      {8, 6},
      {{{{{{0, 0, 8, 6}, -1}, {{4, 0, 4, 6}, 2}}}}, {{{{{2, 0, 2, 2}, -1}, {{2, 0, 1, 2}, 2}}}, true}},
      {{{{{{0, 0, -1, 0.125}}, {-1, 1}}}, -0.5, -1}, {{{{{1, 0, -1, -0.1F}}, {0.3F, -0.7F}}}, 0.75, 0, true}},
      fixture_extras()};
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

/// An old-format cascade whose stage i has the threshold i and the given parent and next.
Cascade linked(const std::vector<std::pair<int, int>>& links) {
  std::string text = "%YAML:1.0\nold:\n size: [4, 4]\n stages:\n";
  for (size_t i = 0; i < links.size(); ++i) {
    text += " - { trees: [[{ feature: { rects: [[0,0,2,2,-1], [0,0,1,2,2], [0,0,1,1,1e-8]] }, ";
    text += fmt::format("threshold:{0}, left_node:7, left_val:1, right_val:2 }}]], stage_threshold:{0}, ", i);
    text += fmt::format("parent:{}, next:{} }}\n", links[i].first, links[i].second);
  }
  return parse_cascade(text);
}

std::vector<int> parents(const Cascade& cascade) {
  std::vector<int> found(cascade.stages.size());
  for (size_t i = 0; i < found.size(); ++i) found[i] = cascade.stages[i].parent;
  return found;
}

TEST(CascadeReading, Version1KeepsOpeningAndLaterVersionsAreRefused) {
  EXPECT_EQ(parse_cascade(fixture()), fixture_cascade());
  EXPECT_ERROR(parse_cascade(replaced(fixture(), "<version>1", "<version>2")), "upgrade haarrier");
}

// Repeats are recognised by their text where they can be, and otherwise by their values.
TEST(CascadeReading, RepeatedTreesMeanTheSameHoweverTheyAreSpelt) {
  const auto read = [](const std::vector<std::vector<std::string>>& stages) {
    std::string text = "%YAML:1.0\nc: {stageType: BOOST, featureType: HAAR, width: 4, height: 4, stages: [";
    for (const std::vector<std::string>& leaves : stages) {
      text += "{weakClassifiers: [";
      for (const std::string& leaf : leaves)
        text += "{internalNodes: [0,-1,0,0], leafValues: [0, " + leaf + "]},";
      text += "]},";
    }
    return parse_cascade(text + "], features: [{rects: [[0,0,2,2,-1], [0,0,1,2,2]]}]}");
  };
  const Cascade plain = read({{"1"}, {"1", "2"}, {"1", "2", "3"}});
  EXPECT_TRUE(plain.stages[2].chained);
  EXPECT_EQ(plain.stages[2].trees.size(), 1);
  EXPECT_EQ(read({{"1"}, {"1.", "2"}, {"1", "2.", "3"}}), plain);
  EXPECT_EQ(unfold_chains(read({{"1"}, {"1", "2"}, {"1", "2.", "3"}})), unfold_chains(plain));
  EXPECT_EQ(unfold_chains(read({{"1"}, {"1.", "2"}, {"1.", "2", "3"}})), unfold_chains(plain));
  // Only the parent's own tree comes again, which is no chain.
  EXPECT_FALSE(read({{"1"}, {"1", "2"}, {"2", "3"}}).stages[2].chained);
  EXPECT_ERROR(read({{"1"}, {"1", "2"}, {"1", "2", "3, 4"}}), "stage 2, tree 2");
}

TEST(CascadeReading, TakesXmlAsPeopleSaveIt) {
  const std::string text = fixture();
  for (const std::string& variant :
       {"\uFEFF\n<!---- \xe9 -- <html> ---->\n" + text.substr(text.find("<opencv")), gzip(text),
        replaced(text, "0 -1 1 -0.1", "0 <!-- a --> -1\r\n1 <!-- b --> -1.0000000149011612e-001"),
        replaced(text, "0 0 8 6 -1.0", "0. -0 010 0x6 -1."),
        replaced(text, "4 0 4 6 2.0", "3.6 .4 +4 6 .2E+01"), replaced(text, "HAAR", "\n\"HAAR\" "),
        replaced(text, "<tilted>0</tilted>", "<unknown/>"), replaced(text, "0 -1 1 -0.1", "-1 9 1 -0.1")}) {
    EXPECT_EQ(parse_cascade(variant), fixture_cascade()) << variant;
  }
}

TEST(CascadeReading, TakesYamlAsOtherProgramsSaveIt) {
  const std::string text = R"(# Saved again.
"any name": !!opencv-cascade-classifier
  features:
  - rects:
    - - 0
      - 0
      - 8
      - 6
      - -1
    - [ 4, 0, # halfway
        4, 6, 2. ]
  -
    { tilted:1, rects:[[2,0,2,2,-1], [2,0,1,2,2]] }
  featureType: 'HAAR'  # not LBP
  haarrier: {"version": 1, /* JSON */ "scoring": {"slope": 1.5, "offset": -2, "minScore": "0.25"}}
  height: 6
  nothing:
  stageType: BOOST
  stages:
  - stageThreshold: -.5
    weakClassifiers:
    - {internalNodes: [0, -1, 0, 0.125], leafValues: [-1, 1]}
  - stageThreshold: 0.75
    weakClassifiers:
    - {internalNodes: [0, -1, 0, 0.125], leafValues: [-1, 1]}
    - {internalNodes: [0, -1, 1, -0.1], leafValues: [0.3, -0.7]}
  width: 8
...
)";
  Cascade expected = fixture_cascade();
  expected.extras = Extras{{1.5, -2, 0.25}};
  EXPECT_EQ(parse_cascade(text), expected);
  EXPECT_ERROR(parse_cascade(replaced(text, "  height", " height")), "cascade:16: this line is out of place");
}

TEST(CascadeReading, ErrorsGiveTheLineAndTheCause) {
  const std::string cases[][3] = {
      {"BOOST", "boost", "a.xml:4: stageType is \"boost\""},
      {"HAAR", "SURF", "a.xml:5: featureType is \"SURF\""},
      {"<width>8</width>", "", "a.xml:3: \"width\" is missing"},
      {"</height>", "</hight>", "a.xml:6: Start-end tags mismatch"},
      {"<stageThreshold>0.75", "<stageThreshold>0,75", "a.xml:50: \"0,75\" is not one number"},
      {"<stageThreshold>0.75", "<stageThreshold>.Nan", "a.xml:48: stage 1: its threshold is not a number"},
      {"0.3 ", "\n0.3x ", "a.xml:54: \"0.3x\" is not a number"},
      {"0 -1 1 -0.1", "0 -1 1", "a.xml:53: internalNodes has 3 numbers"},
      {"0 -1 1 -0.1", "0 -1 2 -0.1", "a.xml:53: stage 1, tree 1: it uses feature 2"},
      {"2 0 2 2 -1.0", "2 3 2 2 -1.0", "a.xml:56: feature 1: it needs a window of 4x7"},
      {"4 0 4 6 2.0", "4 0 4 6", "a.xml:55: this rectangle has 4 numbers"},
      {"<rects>", "<rects><_>0 0 1 1 1</_><_>0 0 1 1 1</_>", "a.xml:55: a Haar feature has at most three"},
  };
  for (const auto& edit : cases)
    EXPECT_ERROR(parse_cascade(replaced(fixture(), edit[0], edit[1]), "a.xml"), edit[2]);
}

TEST(CascadeReading, NamesWhatAFileIsInstead) {
  std::string nested_xml;
  for (int i = 0; i < 1000; ++i) nested_xml.insert(0, "<a>").append("</a>");
  const std::string cases[][2] = {
      {" \n", "is empty"},
      {"\n<!DOCTYPE html>\n<html></html>", "web page"},
      {"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"},
      {fixture().substr(0, 700), "cut off"},
      {R"({"cascade": {"stages": [{"x": [1, 2)", "cut off"},
      {gzip(fixture()).substr(0, 200), "cut off"},
      {"cat.jpg 1 0 0 5 5", "is not a cascade"},
      {"<annotation><size/></annotation>", "is not a cascade"},
      {"<opencv_storage><stage0><weakClassifiers/></stage0></opencv_storage>", "name the folder"},
      {"{a:" + std::string(100'000, '['), "nested more than"},
      {nested_xml, "nested more than"},
  };
  for (const auto& file : cases) EXPECT_ERROR(parse_cascade(file[0]), file[1]);
}

TEST(CascadeReading, GzipUnpacksOnlyUpToALimit) {
  const std::string text(1 << 20, ' ');
  EXPECT_TRUE(gunzip(gzip(text), text.size()) == text);
  EXPECT_THROW(gunzip(gzip(text), text.size() - 1), Error);
}

TEST(CascadeReading, OldFormatPrefersValuesAndDropsAFaintThirdRectangle) {
  const Cascade cascade = linked({{-1, -1}});
  EXPECT_EQ(cascade.stages[0].trees[0], (Tree{{Node{}}, {1, 2}}));
  EXPECT_EQ(cascade.features[0].parts[2], WeightedRect{});
}

TEST(CascadeReading, StagesBranchOnlyWhereNextLinksSaySo) {
  EXPECT_EQ(parents(linked({{-1, -1}, {0, -1}, {0, -1}})), (std::vector{-1, 0, 1}));
  EXPECT_EQ(parents(linked({{-1, 3}, {0, 2}, {0, -1}, {-1, -1}, {1, -1}})), (std::vector{-1, 0, 0, -1, 1}));

  const Cascade without_2_and_4 = linked({{-1, -1}, {0, 3}, {0, -1}, {0, -1}, {2, -1}, {3, -1}});
  EXPECT_EQ(parents(without_2_and_4), (std::vector{-1, 0, 0, 2}));
  EXPECT_EQ(without_2_and_4.stages[3].threshold, 5);

  EXPECT_ERROR(linked({{-1, -1}, {0, 2}, {0, 1}}), "cascade:7: stage 2: its next is 1");
  EXPECT_ERROR(linked({{-1, 9}}), "its next is 9");
  EXPECT_ERROR(linked({{-1, 1}, {0, -1}}), "its next is 1");
  EXPECT_ERROR(linked({{-1, 1}, {1, -1}}), "its parent is 1");
}

TEST(CascadeReading, RepeatsInXmlKeepTheirMeaningAndTheLineNumbers) {
  const auto stage = [](std::string_view thresholds) {
    std::string text = "<_><weakClassifiers>";
    for (const char threshold : thresholds)
      text += fmt::format("\n<_><internalNodes>0 -1 0 {}</internalNodes><leafValues>1 2</leafValues></_>",
                          threshold);
    return text + "</weakClassifiers></_>";
  };
  const auto read = [](const std::string& stages) {
    return parse_cascade(
        "<opencv_storage><c><stageType>BOOST</stageType><featureType>HAAR</featureType><width>4</width>"
        "<height>4</height><stages>" +
            stages +
            "</stages><features><_><rects><_>0 0 2 2 -1</_><_>0 0 1 2 2</_>"
            "</rects></_></features></c></opencv_storage>",
        "a.xml");
  };
  const auto thresholds = [&](const std::string& stages) {
    std::string text;
    for (const Stage& whole : unfold_chains(read(stages)).stages) {
      for (const Tree& tree : whole.trees) text += fmt::format("{}", tree.nodes[0].threshold);
      text += ' ';
    }
    return text;
  };
  EXPECT_EQ(thresholds(stage("1") + stage("12") + stage("1234") + stage("34") + stage("345")),
            "1 12 1234 34 345 ");
  EXPECT_EQ(thresholds(stage("1") + "<!--" + stage("12") + "-->" + stage("123")), "1 123 ");
  EXPECT_EQ(thresholds("<!--" + stage("1") + "-->" + stage("12") + stage("123")), "12 123 ");
  EXPECT_EQ(thresholds(stage("1") + "<?x " + stage("12") + "?>" + stage("123")), "1 123 ");
  const std::string with_spare =
      replaced(stage("1"), "</weakClassifiers>", "</weakClassifiers>" + stage("12"));
  EXPECT_EQ(thresholds(with_spare + stage("123")), "1 123 ");
  EXPECT_ERROR(read(stage("1") + stage("12") + stage("123x")), "a.xml:8:");
  EXPECT_ERROR(read(stage("1") + stage("12") + replaced(stage("1234"), "0 4", "9 4")), "a.xml:8:");
}

TEST(CascadeReading, StockNamesAreFoundOrListed) {
  const test::TempDir dir;
  dir.write("haarcascades/haarcascade_teapot.xml", fixture());
  dir.write("venv/lib/python3.12/site-packages/cv2/data/lbpcascade_kettle.xml", fixture());
  setenv("HAARRIER_CASCADES", dir.path().c_str(), 1);
  setenv("VIRTUAL_ENV", (dir / "venv").c_str(), 1);
  for (const char* name :
       {"teapot", "haarcascade_teapot", "haarcascade_teapot.xml", "kettle", "lbpcascade_kettle"}) {
    EXPECT_EQ(load_cascade(name), fixture_cascade()) << name;
  }
  EXPECT_ERROR(load_cascade("taepot"), "teapot");
  EXPECT_ERROR(load_cascade("teapot.xml"), "no such file");
  unsetenv("HAARRIER_CASCADES");
  unsetenv("VIRTUAL_ENV");
  EXPECT_THAT(unknown_cascade("eye", {}).what(), testing::HasSubstr("apt-get install opencv-data"));
}

}  // namespace
}  // namespace haarrier
