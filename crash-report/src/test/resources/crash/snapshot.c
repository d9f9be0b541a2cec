// For AArch64 without a C library: writes pc, sp, x29, x30 and the top of the stack from a leaf.
volatile int sink = 3;
static unsigned long state[4 + 32];

static inline __attribute__((always_inline)) void system_call(long number, long a, void *b, long c) {
  register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x2 __asm__("x2") = c;
  register void *x1 __asm__("x1") = b;
  __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2) : "memory");
}

__attribute__((noinline)) int leaf(void) {
  __asm__ volatile("adr %0, .; mov %1, sp; mov %2, x29; mov %3, x30"
                   : "=&r"(state[0]), "=&r"(state[1]), "=&r"(state[2]), "=&r"(state[3]));
  for (int i = 0; i < 32; i++) state[4 + i] = ((volatile unsigned long *)state[1])[i];
  for (int i = 0; i < 36 * 17; i++) {
    char digit = i % 17 == 16 ? '\n' : "0123456789abcdef"[state[i / 17] >> (60 - i % 17 * 4) & 15];
    system_call(64, 1, &digit, 1);
  }
  return sink;
}

__attribute__((noinline)) int dynamic(void) {
  volatile char *scratch = __builtin_alloca(sink);
  scratch[0] = 1;
  return leaf() + scratch[0];
}

__attribute__((noinline)) int outer(void) {
  int kept = sink;
  return dynamic() * kept;
}

void _start(void) { system_call(93, outer() & 0, 0, 0); }
