namespace demo {

// The compiler inlines this into poke, so it has no frame of its own.
static inline void store(int* where, int value) {
  *where = value;
}

// Java passes an address that it got wrong.
__attribute__((noinline)) int poke(int* where, int value) {
  int doubled = value * 2;
  if (doubled >= 0) {
    store(where + 4, doubled);
  }
  return doubled;
}

}  // namespace demo

// A static function that only the debug file has a name for.
__attribute__((noinline)) static int hidden(int* where, int value) {
  return demo::poke(where, value + 1) + 1;
}

extern "C" __attribute__((visibility("default")))
int Java_Crash_poke(void* env, void* type, long long address, int value) {
  return hidden(reinterpret_cast<int*>(address), value) + 1;
}
