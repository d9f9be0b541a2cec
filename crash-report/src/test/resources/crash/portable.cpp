namespace demo {

static inline __attribute__((always_inline)) void store(int* where, int value) {
  *where = value;  // store
}

__attribute__((noinline)) static int poke(int* where, int value) {
  int doubled = value * FACTOR;
  if (doubled >= 0) {
    store(where, doubled);  // poke
  }
  return doubled;
}

}  // namespace demo

#ifdef _WIN32
#define ENTRY extern "C" __declspec(dllexport)
#else
#define ENTRY extern "C"
#endif

ENTRY int Java_Bugs_poke(void*, void* type, long long address) {
  return demo::poke(reinterpret_cast<int*>(address), type ? 20 : 21) + 1;  // entry
}
