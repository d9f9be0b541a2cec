// Ways for a JVM to die. Built without frame pointers.
#include <stdexcept>
#include <stdlib.h>

#define NOINLINE __attribute__((noinline))

NOINLINE int poke(volatile int* target) { return *target = 1; }

// Its frame is larger than the stack dump in a log.
NOINLINE int wide(int* target) {
  volatile char buffer[2048];
  buffer[0] = 1;
  return poke(target) + buffer[0];
}

NOINLINE int outer(int* target) { return wide(target) + 2; }

NOINLINE int refuse(int value) {
  if (value > 0) throw std::runtime_error("refused");
  return value;
}

// A block too large for the thread's cache is checked with the allocator's lock held.
NOINLINE int free_twice() {
  void* volatile block = malloc(50000);
  void* volatile fence = malloc(50000);
  free(block);
  free(block);
  return fence != nullptr;
}

NOINLINE int descend(int depth) {
  volatile char buffer[256];
  buffer[0] = depth;
  return depth < 0 ? 0 : descend(depth + 1) + buffer[0];
}

extern "C" int Java_Victim_die(void*, void*, int way) {
  int* volatile nowhere = nullptr;
  switch (way) {
    case 0: return outer(nowhere) + 1;
    case 1: return refuse(way) + 1;
    case 2: return free_twice() + 1;
    default: return descend(0) + 1;
  }
}
