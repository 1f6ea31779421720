#include <fmt/format.h>

#include <cstdlib>

#include "base/random.h"
#include "io/decimal.h"
#include "io/helpers.h"
#include "io/storage/document.h"

namespace haarrier {
namespace {

std::string random_digits(Random& random, int count) {
  std::string digits;
  while (count-- > 0) digits += static_cast<char>('0' + random.below(10));
  return digits;
}

TEST(Numbers, RoundAsTheCLibraryDoes) {
  Random random(1);
  for (int i = 0; i < 20'000; ++i) {
    std::string word = random.below(2) == 0 ? "-" : "";
    word += random_digits(random, 1 + random.below(12));
    if (random.below(4) > 0) word.append(".").append(random_digits(random, random.below(12)));
    if (random.below(8) == 0) word.append("e-").append(random_digits(random, 2));
    ASSERT_EQ(parse_decimal(word), std::strtod(word.c_str(), nullptr)) << word;
  }
  for (const char* word : {"", "-", ".", "+", "1e", "1.2.3", "1 ", "inf", "nan", "1e999", "0x1"})
    EXPECT_EQ(parse_decimal(word), std::nullopt) << word;
}

TEST(Numbers, OfAStoredListKeepTheirValuesInAnyMix) {
  Random random(2);
  std::string text = "010 -010 0x10 7. ";
  std::vector<double> expected = {8, -8, 16, 7};
  for (int i = 0; i < 5'000; ++i) {
    const int range = 2 << random.below(14);
    expected.push_back((static_cast<int>(random.below(2 * range)) - range) /
                       (random.below(8) == 0 ? 4.0 : 1.0));
    text += fmt::format("{}{}", expected.back(), random.below(8) == 0 ? "\n  " : " ");
  }
  const Document document("<opencv_storage><a>" + text + "</a></opencv_storage>", "a.xml");
  std::vector<double> read;
  document.first_entry().numbers(read);
  EXPECT_EQ(read, expected);
}

}  // namespace
}  // namespace haarrier
