/* Calls the entry points from threads of its own. A failed check gives its line. */
#include <pthread.h>
#include <stdint.h>
#include <string.h>

#include "stackdecoder.h"

#define CHECK(condition) if (!(condition)) return (void *)(intptr_t)__LINE__

static stackdecoder_decode_fn decode;
static stackdecoder_demangle_fn demangle;

static void *calls(void *unused) {
  char text[64];
  size_t offset = 0;
  CHECK(decode((char *)calls + 3, text, sizeof text, &offset) == STACKDECODER_OK);
  CHECK(strcmp(text, "calls") == 0 && offset == 3);

  memset(text, 'x', sizeof text);
  CHECK(decode(calls, text, 4, NULL) == STACKDECODER_TRUNCATED && memcmp(text, "cal\0x", 5) == 0);
  CHECK(decode(calls, text, 6, NULL) == STACKDECODER_OK);
  CHECK(decode(calls, text + 8, 0, NULL) == STACKDECODER_FAILED && text[8] == 'x');
  CHECK(decode(calls, NULL, 9, NULL) == STACKDECODER_FAILED);
  CHECK(decode((void *)16, text, sizeof text, &offset) == STACKDECODER_FAILED && text[0] == 0);

  CHECK(demangle("_ZN4demo4pokeEPii", text, SIZE_MAX) == STACKDECODER_OK);
  CHECK(strcmp(text, "demo::poke(int*, int)") == 0);
  CHECK(demangle("_Z5gr\xc3\xbcnv", text, sizeof text) == STACKDECODER_OK);
  CHECK(strcmp(text, "gr\xc3\xbcn()") == 0);
  CHECK(demangle("_Z5gr\xc3\xbcnv", text, 4) == STACKDECODER_TRUNCATED && strcmp(text, "gr") == 0);
  CHECK(demangle("plain", text, sizeof text) == STACKDECODER_FAILED);
  CHECK(demangle(NULL, text, sizeof text) == STACKDECODER_FAILED);
  CHECK(demangle((char *)16, text, sizeof text) == STACKDECODER_FAILED);
  return unused;
}

int call_from_new_threads(stackdecoder_decode_fn decoder, stackdecoder_demangle_fn demangler) {
  decode = decoder;
  demangle = demangler;
  void *failed = NULL;
  for (int i = 0; i < 20 && !failed; i++) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, calls, NULL) != 0) return -1;
    pthread_join(thread, &failed);
  }
  return (int)(intptr_t)failed;
}
