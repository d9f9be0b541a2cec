/* Prints addresses in itself, in a library that it loads and in libc, and waits for its input. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

static int wait_for_input(void) { return getchar(); }

int main(int count, char **arguments) {
  void *library = count > 1 ? dlopen(arguments[1], RTLD_NOW) : NULL;
  printf("%lx %lx %lx\n", (unsigned long)wait_for_input, (unsigned long)qsort,
         library ? (unsigned long)dlsym(library, "exported") : 0);
  fflush(stdout);
  return wait_for_input() == EOF ? 0 : 1;
}
