package dev.stackdecoder.process.internal;

import dev.stackdecoder.process.internal.VmStructs.Unknown;

/** What a stack walk has to know of HotSpot's generated code. */
final class CodeCache {
  private static final int FREE_SEGMENT = 0xff;

  private final VmStructs vm;
  private final long low;
  private final long high;
  private final long interpreter;
  private final int interpreterSize;

  /** Where Java code returns to when native code has called it. */
  final long callStubReturn;

  CodeCache(VmStructs vm) throws Unknown {
    this.vm = vm;
    low = vm.word(vm.of("CodeCache::_low_bound"));
    high = vm.word(vm.of("CodeCache::_high_bound"));
    long queue = vm.word(vm.of("AbstractInterpreter::_code"));
    interpreter = vm.word(queue + vm.of("StubQueue::_stub_buffer"));
    interpreterSize = vm.integer(queue + vm.of("StubQueue::_buffer_limit"));
    callStubReturn = vm.word(vm.of("StubRoutines::_call_stub_return_address"));
  }

  boolean contains(long pc) {
    return pc >= low && pc < high;
  }

  boolean isInterpreter(long pc) {
    return pc >= interpreter && pc < interpreter + interpreterSize;
  }

  /** The words that the code at an address has on the stack; 0 if HotSpot does not say. */
  int frameWords(long pc) throws Unknown {
    long heaps = vm.word(vm.of("CodeCache::_heaps"));
    long array = vm.word(heaps + vm.of("GrowableArray<int>::_data"));
    int count = vm.integer(heaps + vm.of("GrowableArrayBase::_len"));
    for (int i = 0; i < count; i++) {
      long heap = vm.word(array + (long) i * Long.BYTES);
      long space = heap + vm.of("CodeHeap::_memory");
      long start = vm.word(space + vm.of("VirtualSpace::_low"));
      if (pc >= start && pc < vm.word(space + vm.of("VirtualSpace::_high"))) {
        return frameWords(heap, start, pc);
      }
    }
    return 0;
  }

  /** A heap's map has a byte for each segment: how far to step back towards its block's start. */
  private int frameWords(long heap, long start, long pc) throws Unknown {
    int shift = vm.integer(heap + vm.of("CodeHeap::_log2_segment_size"));
    long map = vm.word(heap + vm.of("CodeHeap::_segmap") + vm.of("VirtualSpace::_low"));
    long segment = (pc - start) >>> shift;
    for (int step = vm.unsignedByte(map + segment);
        step > 0;
        step = vm.unsignedByte(map + segment)) {
      segment -= step;
      if (step == FREE_SEGMENT || segment < 0) {
        return 0;
      }
    }
    return vm.integer(
        start + (segment << shift) + vm.of("HeapBlock") + vm.of("CodeBlob::_frame_size"));
  }
}
