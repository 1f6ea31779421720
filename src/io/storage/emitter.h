#pragma once
#include <string>
#include <string_view>
#include <vector>

namespace haarrier {

enum class Syntax { xml, yaml, json };

/// The shortest text that reads back as the same value, and that OpenCV takes for a real.
std::string spell_real(float value);
std::string spell_real(double value);

/// Writes one of OpenCV's storage files. The items of a list have an empty key.
class Emitter {
 public:
  enum Layout { kLines, kOneLine };

  /// Opens the file's one entry, a map.
  Emitter(Syntax syntax, std::string_view name, std::string_view type_id = {});

  void open_map(std::string_view key = {}, Layout layout = kLines) { open(key, false, layout); }
  void open_list(std::string_view key = {}, Layout layout = kLines) { open(key, true, layout); }
  void close();

  void put(std::string_view key, int value) { put_scalar(key, std::to_string(value)); }
  void put(std::string_view key, float value) { put_scalar(key, spell_real(value)); }
  void put(std::string_view key, double value) { put_scalar(key, spell_real(value)); }
  void put_word(std::string_view key, std::string_view word);

  /// Opens a list on one line, for `add` to fill.
  void open_numbers(std::string_view key = {}) { open(key, true, kOneLine); }
  void add(int value) { add_number(std::to_string(value)); }
  void add(float value) { add_number(spell_real(value)); }

  /// Closes what is still open, and returns the file.
  std::string finish();

 private:
  struct Level {
    std::string key;
    bool is_list;
    bool one_line;
    bool empty = true;
  };

  void open(std::string_view key, bool is_list, Layout layout);
  void start_entry(std::string_view key);
  void end_xml_element(std::string_view key);
  void put_scalar(std::string_view key, std::string_view text);
  void add_number(std::string_view text);

  Syntax syntax_;
  std::string text_;
  std::vector<Level> levels_;
};

}  // namespace haarrier
