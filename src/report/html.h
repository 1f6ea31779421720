#pragma once
#include <fmt/format.h>

#include <string>
#include <string_view>
#include <type_traits>

namespace haarrier {

/// Not a character.
template <typename T>
concept Numeric = std::is_arithmetic_v<T> && sizeof(T) > 1;

/// Markup that is safe to put in a page. The only way to make some is `html`, whose pattern must be a
/// literal and whose values are escaped.
class Html {
 public:
  Html() = default;

  /// Fit for an element's content and for a quoted attribute.
  static std::string escape(std::string_view text);
  static std::string_view escape(const Html& markup) { return markup.text_; }
  template <Numeric Number>
  static Number escape(Number number) {
    return number;
  }

  template <typename... Values>
  using Pattern = fmt::format_string<decltype(escape(std::declval<const Values&>()))...>;

  template <typename... Values>
  friend Html html(Pattern<Values...> pattern, const Values&... values);

  Html& operator+=(const Html& more) {
    text_ += more.text_;
    return *this;
  }
  friend Html operator+(Html start, const Html& more) { return std::move(start += more); }

  bool empty() const { return text_.empty(); }
  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

template <typename... Values>
Html html(Html::Pattern<Values...> pattern, const Values&... values) {
  Html markup;
  markup.text_ = fmt::format(pattern, Html::escape(values)...);
  return markup;
}

}  // namespace haarrier
