package dev.stackdecoder.core.internal.index;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class SortedStartsTest {
  @Property(seed = "1", tries = 500)
  void findsWhatAScanFinds(@ForAll Set<Long> starts, @ForAll long other) {
    long[] sorted = starts.stream().mapToLong(Long::longValue).sorted().toArray();
    ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES * sorted.length);
    bytes.asLongBuffer().put(sorted);
    SortedStarts table = new SortedStarts(bytes, 0, sorted.length);
    for (long near : Arrays.copyOf(sorted, sorted.length + 1)) {
      for (long address : new long[] {near - 1, near, near + 1, other}) {
        assertThat(table.floor(address) + 1L)
            .isEqualTo(Arrays.stream(sorted).filter(start -> start <= address).count());
      }
    }
  }
}
