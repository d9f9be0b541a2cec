// Four native calls deep. BUFFER sizes a frame in the chain, and ALLOCA makes that size dynamic.
#ifdef _WIN32
#define ENTRY __declspec(dllexport)
#else
#define ENTRY __attribute__((visibility("default")))
#endif
#define FRAME __attribute__((noinline))
#ifndef BUFFER
#define BUFFER 8
#endif

volatile int sink = 3;
#ifdef _MSC_VER
void __chkstk(void) {}
#endif

FRAME int fourth(int *where, volatile char *scratch) {
  *where = scratch[0];  // fourth
  return sink;
}

FRAME int third(int *where) {
#ifdef ALLOCA
  volatile char *scratch = __builtin_alloca(sink);
#else
  volatile char scratch[BUFFER];
#endif
  scratch[0] = 1;
  return fourth(where, scratch) + scratch[0];  // third
}

FRAME int second(int *where) {
  int kept = sink;
  int also = sink;
  return third(where) * kept + also;  // second
}

ENTRY int Java_Bugs_poke(void *env, void *class, long long address) {
  return second((int *)address) + 1;  // first
}
