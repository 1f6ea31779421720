#include <gtest/gtest.h>

#include "base/random.h"
#include "fuzz/targets.h"
#include "io/file.h"
#include "support/files.h"

namespace haarrier::test {
namespace {

template <typename Check>
void for_each_input(const Check& check) {
  for (const FuzzTarget& target : fuzz_targets()) {
    for (const auto& file :
         std::filesystem::directory_iterator(source_dir() / "tests/fuzz/inputs" / target.name)) {
      SCOPED_TRACE(file.path().native());
      check(target, file.path().filename().native(), read_file(file));
    }
  }
}

// Inputs named good-* are seeds. The others are what the fuzzer found, by the outcome that is right.
TEST(KeptInputs, LoadOrAreRefusedAsTheirNamesSay) {
  for_each_input([](const FuzzTarget& target, const std::string& name, const std::string& bytes) {
    EXPECT_EQ(target.run(bytes), !name.starts_with("refused-"));
  });
}

TEST(KeptInputs, BreakNoPromiseWhenDamaged) {
  for_each_input([](const FuzzTarget& target, const std::string& name, const std::string& bytes) {
    if (!name.starts_with("good-")) return;
    Random random(bytes.size());
    const auto place = [&] { return random.below(static_cast<int>(bytes.size())); };
    for (int round = 0; round < 40; ++round) {
      std::string damaged = bytes;
      damaged[place()] = bytes[place()];
      if (round % 4 == 0) damaged.resize(place());
      EXPECT_NO_THROW(target.run(damaged)) << "round " << round;
    }
  });
}

}  // namespace
}  // namespace haarrier::test
