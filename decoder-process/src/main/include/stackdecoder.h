/*
 * The functions that dev.stackdecoder.process.EntryPoints gives out. There is nothing to link:
 * your Java code passes you their addresses, which are valid until it closes the EntryPoints.
 *
 * Any thread may call them, whether or not the JVM knows it. They run Java code, so never call
 * them from a signal handler, inside a JNI critical region, or while the JVM shuts down.
 *
 * Text is UTF-8. Unless `length` is 0 the buffer always ends with a NUL, and is never cut inside a
 * character.
 */
#ifndef STACKDECODER_H
#define STACKDECODER_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Success is never 0. */
enum stackdecoder_status {
  /* No name is known, an argument is NULL, or the thread could not enter the JVM. */
  STACKDECODER_FAILED = 0,
  STACKDECODER_OK = 1,
  /* The buffer holds as much of the name as fits. */
  STACKDECODER_TRUNCATED = 2
};

/* Writes the name of the function that holds an address, and the distance from its start.
 * `offset` may be NULL. */
typedef int (*stackdecoder_decode_fn)(const void *address, char *buffer, size_t length,
                                      size_t *offset);

/* Writes a C++, Rust or JNI name in readable form. It fails for a name that is not mangled. */
typedef int (*stackdecoder_demangle_fn)(const char *name, char *buffer, size_t length);

#ifdef __cplusplus
}
#endif

#endif
