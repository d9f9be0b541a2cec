static int faulty(int *where) { return *where; }

void *faulty_address(void) { return (void *)faulty; }
