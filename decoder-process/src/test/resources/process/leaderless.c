#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

static void *outlive(void *main_thread) {
  pthread_join((pthread_t) main_thread, NULL);
  puts("alone");
  fflush(stdout);
  sleep(60);
  return NULL;
}

int main(void) {
  pthread_t other;
  pthread_create(&other, NULL, outlive, (void *) pthread_self());
  pthread_exit(NULL);
}
