#pragma once
#include <span>
#include <string_view>

#include "haarrier/error.h"

namespace haarrier::cli {

/// A mistake on the command line, which ends with status 2.
class WrongCall : public Error {
 public:
  WrongCall(std::string cause, std::string fix) : Error("", std::move(cause), std::move(fix)) {}
  explicit WrongCall(const Error& error) : Error(error) {}
};

/// "did you mean ...?" with `prefix` and the nearest of `known`; `otherwise` if none is near.
std::string suggest(std::string_view word, std::span<const std::string> known, std::string_view prefix,
                    std::string otherwise);

/// The place of `word` among the values that `flag` takes. Throws WrongCall if it is none of them.
size_t find_choice(std::string_view flag, const std::string& word, std::span<const std::string> choices);

}  // namespace haarrier::cli
