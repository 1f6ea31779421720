#include "report/html.h"

#include <gmock/gmock.h>

#include "base/random.h"
#include "report/chart.h"
#include "report/facts.h"

namespace haarrier {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

static_assert(!std::is_constructible_v<Html, std::string> && !std::is_constructible_v<Html, const char*>);

TEST(Html, EscapesTextOnceAndKeepsMarkupAndNumbers) {
  const Html name = html("<b>{}</b>", std::string("<script>&'\"{}"));
  EXPECT_EQ(html(R"(<p id="{}">{}{:.1f}</p>)", "a\"b", name, 2.0).text(),
            R"(<p id="a&#34;b"><b>&#60;script&#62;&#38;&#39;&#34;{}</b>2.0</p>)");
}

TEST(Html, AnyBytesComeBackAndNoneIsMarkup) {
  for (uint64_t seed = 0; seed < 200; ++seed) {
    Random random(seed);
    std::string text(random.between(0, 40), ' ');
    for (char& c : text)
      c = random.chance(0.5) ? "<>&\"'#;{"[random.below(8)] : static_cast<char>(random.next());
    std::string escaped = html("{}", text).text();
    EXPECT_EQ(escaped.find_first_of("<>\"'"), std::string::npos);
    for (size_t at = 0; (at = escaped.find('&', at)) != std::string::npos; ++at)
      escaped.replace(at, 5, 1, static_cast<char>(std::stoi(escaped.substr(at + 2, 2))));
    EXPECT_EQ(escaped, text);
  }
}

TEST(Chart, AHundredThousandPointsTakeLittleRoomAndKeepTheirEnds) {
  Random random(1);
  std::vector<Point> points = {{0, 1}};
  for (int i = 1; i < 100'000; ++i) points.push_back({i / 1e5, random.uniform()});
  points.push_back({1, 0.25});
  Chart chart(Axis::shares("x"), Axis::shares("y"));
  chart.line(points);
  const std::string drawn = chart.draw().text();
  EXPECT_LT(drawn.size(), 12'000);
  EXPECT_THAT(drawn, testing::AllOf(HasSubstr(R"(points="0,0 )"), HasSubstr(R"( 1000,750 ")")));
}

TEST(Chart, AnAxisHoldsItsRangeWithAFewTicks) {
  for (uint64_t seed = 0; seed < 200; ++seed) {
    Random random(seed);
    const double least = std::pow(10, random.uniform(-9, 3));
    const double most = least * std::pow(10, random.uniform(0, 7));
    for (const Axis& axis : {Axis::linear("", most, false), Axis::logarithmic("", least, most, 2)}) {
      EXPECT_LE(axis.value_at(0), least);
      EXPECT_GE(axis.value_at(1), most);
      EXPECT_NEAR(axis.value_at(axis.position(most)), most, most * 1e-9);
      EXPECT_THAT(axis.ticks.size(), testing::AllOf(testing::Ge(2), testing::Le(8)));
    }
  }
}

TEST(Problems, AreGroupedByTheirFixAndTheRestAreCounted) {
  const std::vector<Problem> problems = {{"a:1", "x", "X"}, {"", "y", "Y"},    {"a:3", "x", "X"},
                                         {"a:4", "x", "X"}, {"a:5", "z", "Z"}, {"a:6", "x", "X"}};
  const std::vector<ProblemGroup> groups = group_problems(problems, 2);
  ASSERT_EQ(groups.size(), 3);
  EXPECT_THAT(groups[0].lines, ElementsAre("a:1: x", "a:3: x", "and 2 more like these"));
  EXPECT_THAT(groups[1].lines, ElementsAre("y"));
  EXPECT_THAT(groups[2].lines, ElementsAre("and 1 more"));
}

}  // namespace
}  // namespace haarrier
