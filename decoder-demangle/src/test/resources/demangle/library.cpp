// Instantiates the parts of the standard library with the hardest names.
#include <algorithm>
#include <functional>
#include <future>
#include <map>
#include <ranges>
#include <string>
#include <variant>
#include <vector>

int use(std::vector<std::string> words) {
  std::map<std::string, std::variant<int, std::string>> table;
  std::ranges::sort(words, {}, &std::string::size);
  for (const std::string &word : words) table.emplace(word, 1);
  std::function<int(int)> bound = std::bind(std::plus<>(), std::placeholders::_1, 2);
  auto shared = std::make_shared<std::tuple<int, char>>(1, 'c');
  return std::visit([](const auto &value) { return int(sizeof value); }, table["a"]) +
         std::apply([](auto... parts) { return (parts + ...); }, *shared) +
         std::async(bound, 1).get();
}
