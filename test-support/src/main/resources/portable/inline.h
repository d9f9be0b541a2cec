namespace demo {

static inline __attribute__((always_inline)) void store(volatile int* target, int value) {
  *target = value;  // the store
}

template <typename T>
struct Box {
  volatile T* slot;

  __attribute__((always_inline)) T exchange(T value) {
    T old = *slot;
    if (old > value) {
      store(slot + 1, old);
    }
    store(slot, value);
    return old;
  }
};

}  // namespace demo
