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

#ifdef POPPED
// The epilog as GCC describes it, with a load moved behind the pop.
int fourth(int *where, volatile char *scratch);
__asm__(
    ".text; .type fourth, @function; fourth: .cfi_startproc;"
    "push %rbp; .cfi_def_cfa_offset 16; .cfi_offset rbp, -16;"
    "pop %rbp; .cfi_def_cfa_offset 8; mov (%rdi), %eax; ret;"
    ".cfi_endproc; .size fourth, .-fourth");
#else
FRAME int fourth(int *where, volatile char *scratch) {
  *where = scratch[0];  // fourth
  return sink;
}
#endif

FRAME int third(int *where) {
#ifdef ALLOCA
  volatile char *scratch = __builtin_alloca(sink);
#else
  volatile char scratch[BUFFER];
#endif
  scratch[0] = 1;
  return fourth(where, scratch) + scratch[0];  // third
}

#ifdef RECURSIVE
// HotSpot sees only the callers of the one with a frame pointer.
int odd(int *where, int depth);
FRAME __attribute__((optimize("no-omit-frame-pointer"))) int even(int *where, int depth) {
  return sink = depth ? odd(where, depth - 1) : third(where);
}
FRAME int odd(int *where, int depth) { return sink = even(where, depth); }
#define third(where) even(where, 2)
#endif

FRAME int second(int *where) {
  int kept = sink;
  int also = sink;
  return third(where) * kept + also;  // second
}

ENTRY int Java_Bugs_poke(void *env, void *class, long long address) {
  return second((int *)address) + 1;  // first
}
