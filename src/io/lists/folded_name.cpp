#include "io/lists/folded_name.h"

#include <algorithm>
#include <bit>

#include "io/text.h"

namespace haarrier {
namespace {

struct Accent {
  char16_t mark;
  std::u16string_view with;
  std::u16string_view without;
};

constexpr Accent kAccents[] = {
    {u'\u0300', u"ÀÈÌÒÙàèìòù", u"AEIOUaeiou"},
    {u'\u0301', u"ÁÉÍÓÚÝáéíóúýĆćĹĺŃńŔŕŚśŹźΆΈΉΊΌΎΏάέήίόύώ", u"AEIOUYaeiouyCcLlNnRrSsZzΑΕΗΙΟΥΩαεηιουω"},
    {u'\u0302', u"ÂÊÎÔÛâêîôûĈĉĜĝĤĥĴĵŜŝŴŵŶŷ", u"AEIOUaeiouCcGgHhJjSsWwYy"},
    {u'\u0303', u"ÃÑÕãñõĨĩŨũ", u"ANOanoIiUu"},
    {u'\u0304', u"ĀāĒēĪīŌōŪū", u"AaEeIiOoUu"},
    {u'\u0306', u"ĂăĔĕĞğĬĭŎŏŬŭЙйЎў", u"AaEeGgIiOoUuИиУу"},
    {u'\u0307', u"ĊċĖėĠġİŻż", u"CcEeGgIZz"},
    {u'\u0308', u"ÄËÏÖÜäëïöüÿŸЁёЇї", u"AEIOUaeiouyYЕеІі"},
    {u'\u030A', u"ÅåŮů", u"AaUu"},
    {u'\u030B', u"ŐőŰű", u"OoUu"},
    {u'\u030C', u"ČčĎďĚěĽľŇňŘřŠšŤťŽž", u"CcDdEeLlNnRrSsTtZz"},
    {u'\u031B', u"ƠơƯư", u"OoUu"},
    {u'\u0326', u"ȘșȚț", u"SsTt"},
    {u'\u0327', u"ÇçĢģĶķĻļŅņŖŗŞşŢţ", u"CcGgKkLlNnRrSsTt"},
    {u'\u0328', u"ĄąĘęĮįŲų", u"AaEeIiUu"},
    {u'\u3099', u"がぎぐげござじずぜぞだぢづでどばびぶべぼゔゞガギグゲゴザジズゼゾダヂヅデドバビブベボヴ",
     u"かきくけこさしすせそたちつてとはひふへほうゝカキクケコサシスセソタチツテトハヒフヘホウ"},
    {u'\u309A', u"ぱぴぷぺぽパピプペポ", u"はひふへほハヒフヘホ"},
};

void append_utf8(std::string& text, unsigned letter) {
  if (letter >= 0x800) text += static_cast<char>(0xE0 | letter >> 12);
  if (letter >= 0x80) text += static_cast<char>((letter >= 0x800 ? 0x80 : 0xC0) | (letter >> 6 & 0x3F));
  text += static_cast<char>(letter >= 0x80 ? 0x80 | (letter & 0x3F) : letter);
}

void append_apart(std::string& text, char16_t letter) {
  if (const int syllable = letter - u'가'; syllable >= 0 && letter <= u'힣') {
    append_utf8(text, 0x1100 + syllable / 588);
    append_utf8(text, 0x1161 + syllable % 588 / 28);
    if (syllable % 28 != 0) append_utf8(text, 0x11A7 + syllable % 28);
    return;
  }
  for (const Accent& accent : kAccents) {
    if (const size_t at = accent.with.find(letter); at != std::u16string_view::npos) {
      append_utf8(text, accent.without[at]);
      return append_utf8(text, accent.mark);
    }
  }
  append_utf8(text, letter);
}

}  // namespace

std::string folded_name(std::string_view name) {
  if (std::ranges::all_of(name, [](unsigned char c) { return c < 0x80; }) || !is_utf8(name))
    return lower_case(name);
  std::string apart;
  for (size_t i = 0; i < name.size();) {
    const int length = std::countl_one(static_cast<unsigned char>(name[i]));
    if (length != 2 && length != 3) {
      apart += name[i++];
      continue;
    }
    unsigned letter = name[i++] & (0x7F >> length);
    for (int more = 1; more < length; ++more) letter = letter << 6 | (name[i++] & 0x3F);
    append_apart(apart, letter);
  }
  return lower_case(apart);
}

}  // namespace haarrier
