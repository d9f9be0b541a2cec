package dev.stackdecoder.hotspot.internal;

import java.util.ArrayList;
import java.util.List;

/** The code that the VM has generated: its interpreter, its stubs and compiled methods. */
final class CodeCache {
  private static final int FREE_SEGMENT = 0xff;
  private static final int MAX_HEAPS = 16;
  private static final int MAX_HOPS = 1 << 16;
  private static final int MAX_NAME_LENGTH = 256;
  private static final String NO_CODE = "a return address lies in no code of the JVM";

  /** Where Java code returns to when native code has called it. */
  final long callStubReturn;

  final long interpreter;

  private final VmStructs vm;
  private final List<Long> heaps = new ArrayList<>();
  private final long interpreterEnd;

  /**
   * One piece of generated code.
   *
   * @param frameSize its frame's bytes, with the return address; 0 or less if that varies
   */
  record Blob(long address, String name, long code, long frameSize) {
    boolean isMethod() {
      return name.equals("nmethod") || isNativeMethod();
    }

    boolean isNativeMethod() {
      return name.equals("native nmethod");
    }
  }

  CodeCache(VmStructs vm) throws VmReadException {
    this.vm = vm;
    if (vm.has("CodeCache::_heaps")) {
      long list = vm.get("CodeCache::_heaps");
      long array = vm.word(list + vm.offset("GrowableArray<int>::_data"));
      long count = vm.get(list, "GrowableArrayBase::_len", "GenericGrowableArray::_len");
      for (int i = 0; i < Math.min(count, MAX_HEAPS); i++) {
        heaps.add(vm.word(array + (long) i * Long.BYTES));
      }
    } else {
      heaps.add(vm.get("CodeCache::_heap"));
    }
    long queue = vm.get("AbstractInterpreter::_code");
    interpreter = vm.get(queue, "StubQueue::_stub_buffer");
    interpreterEnd = interpreter + vm.get(queue, "StubQueue::_buffer_limit");
    callStubReturn = vm.get("StubRoutines::_call_stub_return_address");
  }

  boolean isInterpreter(long pc) {
    return pc >= interpreter && pc < interpreterEnd;
  }

  boolean contains(long pc) throws VmReadException {
    return heapOf(pc) != 0;
  }

  private long heapOf(long pc) throws VmReadException {
    for (long heap : heaps) {
      long space = heap + vm.offset("CodeHeap::_memory");
      if (pc >= vm.get(space, "VirtualSpace::_low") && pc < vm.get(space, "VirtualSpace::_high")) {
        return heap;
      }
    }
    return 0;
  }

  /** A heap's map has a byte for each segment: how far to step back towards its block's start. */
  Blob blobAt(long pc) throws VmReadException {
    long heap = heapOf(pc);
    VmReadException.unless(heap != 0, NO_CODE);
    long start = vm.get(heap + vm.offset("CodeHeap::_memory"), "VirtualSpace::_low");
    long shift = vm.get(heap, "CodeHeap::_log2_segment_size");
    long map = vm.get(heap + vm.offset("CodeHeap::_segmap"), "VirtualSpace::_low");
    long segment = (pc - start) >>> shift;
    for (long hops = 0, step = vm.number(map + segment, 1); step > 0; hops++) {
      segment -= step;
      VmReadException.unless(step != FREE_SEGMENT && segment >= 0 && hops < MAX_HOPS, NO_CODE);
      step = vm.number(map + segment, 1);
    }
    long block = start + (segment << shift);
    VmReadException.unless(vm.get(block, "HeapBlock::Header::_used") != 0, NO_CODE);
    long blob = block + vm.sizeOf("HeapBlock");
    long code =
        vm.has("CodeBlob::_code_begin")
            ? vm.get(blob, "CodeBlob::_code_begin")
            : blob + vm.get(blob, "CodeBlob::_code_offset");
    VmReadException.unless(pc >= code && pc <= blob + vm.get(blob, "CodeBlob::_size"), NO_CODE);
    return new Blob(
        blob,
        vm.string(vm.get(blob, "CodeBlob::_name"), MAX_NAME_LENGTH),
        code,
        (long) (int) vm.get(blob, "CodeBlob::_frame_size") * Long.BYTES);
  }
}
