// Enough inlined library code to compare two symbolicators on.
#include <algorithm>
#include <vector>

namespace words {

struct Counter {
  std::vector<int> lengths;
  void add(const char* word);
  int median();
};

void Counter::add(const char* word) {
  int length = 0;
  while (word[length] != 0) length++;
  lengths.push_back(length);
}

int Counter::median() {
  std::sort(lengths.begin(), lengths.end());
  return lengths.at(lengths.size() / 2);
}

}  // namespace words
