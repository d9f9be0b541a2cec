// Tests find a line by the comment at its end.
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define ENTRY extern "C" __attribute__((visibility("default")))
#define FRAME __attribute__((noinline, noipa))

#ifdef ANOTHER_BUILD
ENTRY FRAME int padding(int value) { return value * value * 7 + getpid(); }
#endif

namespace demo {

static inline void store(int* where, int value) {
  *where = value;  // store
}

FRAME static int poke(int* where, int value) {
  int doubled = value * 2;
  if (doubled >= 0) {
    store(where, doubled);  // poke
  }
  return doubled;
}

FRAME int hidden(int* where, int value) {
  return poke(where, value + 1) + 1;  // hidden
}

FRAME int dispatch(int (*callback)(int)) {
  int result = callback(1);  // dispatch
  return result * 3;
}

char buffer[4096];

FRAME int readHeader(const char* from, long size) {
  memcpy(buffer, from, size);
  return buffer[1];
}

FRAME int readBody(const char* from, long size) {
  memcpy(buffer + 8, from, size);
  return buffer[9];
}

}  // namespace demo

ENTRY int Java_Bugs_poke(void*, void*, long long address) {
#ifdef RETURN_TO
  static_cast<volatile long*>(__builtin_frame_address(0))[1] = RETURN_TO;
  return 0;
#endif
  return demo::hidden(reinterpret_cast<int*>(address), 20) + 1;  // entry
}

ENTRY int Java_Bugs_call(void*, void*, long long address) {
  return demo::dispatch(reinterpret_cast<int (*)(int)>(address)) + 1;
}

ENTRY int Java_Bugs_header(void*, void*, long long address) {
  return demo::readHeader(reinterpret_cast<char*>(address), 100) + 1;
}

ENTRY int Java_Bugs_body(void*, void*, long long address) {
  return demo::readBody(reinterpret_cast<char*>(address), 100) + 1;
}

ENTRY int Java_Bugs_truncated(void*, void*) {
  int file = open("table.db", O_RDWR | O_CREAT, 0600);
  int failed = ftruncate(file, 65536);
  char* table = static_cast<char*>(mmap(nullptr, 65536, PROT_READ, MAP_SHARED, file, 0));
  failed |= ftruncate(file, 0);
  return table[8192] + failed;
}
