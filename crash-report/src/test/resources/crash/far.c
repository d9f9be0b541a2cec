// The linker needs a thunk to get from one section to the other.
__attribute__((section(".far"), noinline, visibility("hidden"))) int distant(int* where) {
  return *where;
}

__attribute__((noinline)) static int nearby(int* where) {
  return distant(where) + 1;  // nearby
}

int entry(int* where) {
  return nearby(where) * 3;
}
