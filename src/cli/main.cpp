#include <fmt/core.h>

int main() { fmt::print("haarrier {}\n", HAARRIER_VERSION); }
