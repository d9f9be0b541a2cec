/* Built with -DHIDDEN=name, so that builds of equal size differ in nothing but one name. */
static __attribute__((noinline)) int HIDDEN(int value) { return value * 3 + 1; }

void *hidden_address(void) { return (void *)HIDDEN; }

int exported(int value) { return value + 42; }
