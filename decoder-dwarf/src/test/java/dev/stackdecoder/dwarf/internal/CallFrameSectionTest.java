package dev.stackdecoder.dwarf.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackdecoder.internal.Bytes;
import java.nio.ByteOrder;
import org.junit.jupiter.api.Test;

class CallFrameSectionTest {
  @Test
  void anAlignedPointerFollowsItsPadding() {
    Data common = new Data().u32(0).u8(1).string("zR").u8(1, 0x78, 15, 1, 0x50, 0, 0, 0);
    Data description = new Data().u32(24).u32(0).u64(0x100, 0x20).u32(0);
    byte[] bytes = common.afterItsLength().add(description.afterItsLength()).bytes();
    CallFrameSection section =
        CallFrameSection.ehFrame(Bytes.of("frames", bytes), ByteOrder.LITTLE_ENDIAN, 0x2000, 8);
    assertThat(section.describing(0x11f).start()).isEqualTo(0x100);
    assertThat(section.describing(0x120)).isNull();
  }
}
