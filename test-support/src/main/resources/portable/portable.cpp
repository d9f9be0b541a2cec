// Needs no headers or libraries, so that it builds for Windows and macOS anywhere.
#include "inline.h"

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#define JNICALL __stdcall
#else
#define EXPORT __attribute__((visibility("default")))
#define JNICALL
#endif
#define NOINLINE __attribute__((noinline))

#ifndef SEED
#define SEED 7
#endif

volatile int counter;

namespace demo {

NOINLINE int poke(int* target, int value) {
  store(target, value * SEED);  // the inlined call
  return counter + value;
}

struct Gauge {
  int total;
  NOINLINE int add(int* values, int count);
};

int Gauge::add(int* values, int count) {
  for (int i = 0; i < count; i++) {
    Box<int> box{values + i};
    total += box.exchange(i);
    if (total > 100) {
      total -= poke(values, total);
    }
  }
  return total;
}

}  // namespace demo

extern "C" EXPORT int exported(int* values, int count) {
  demo::Gauge gauge{count};
  return gauge.add(values, count) + 1;
}

static NOINLINE int hidden(int* target, int value) {
  int first = demo::poke(target, value);
  return first + demo::poke(target, first);
}

extern "C" EXPORT int JNICALL Java_Crash_crash(void*, void*, int value) {
  int* volatile nowhere = nullptr;
  return hidden(nowhere, value) + 1;
}
