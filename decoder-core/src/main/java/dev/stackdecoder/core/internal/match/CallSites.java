package dev.stackdecoder.core.internal.match;

import dev.stackdecoder.internal.Cpu;
import dev.stackdecoder.spi.Image;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Looks for a call instruction before each return address.
 *
 * @param found how many distinct addresses have one
 * @param missed those that have none
 */
public record CallSites(int found, Set<Long> missed) {
  private static final int MAX_X86_CALL = 7;

  /** {@code mov $15, %rax; syscall}. */
  private static final int[] X86_64_SIGRETURN = {0x48, 0xc7, 0xc0, 0x0f, 0, 0, 0, 0x0f, 0x05};

  /** {@code mov x8, #139; svc #0}. */
  private static final int[] AARCH64_SIGRETURN = {0x68, 0x11, 0x80, 0xd2, 0x01, 0, 0, 0xd4};

  /** What the instruction before an address is. */
  enum Before {
    CALL,
    OTHER,
    UNKNOWN
  }

  static CallSites check(Image image, Evidence evidence, long bias) {
    Set<Long> seen = new HashSet<>();
    Set<Long> missed = new LinkedHashSet<>();
    int found = 0;
    for (Evidence.Site site : evidence.frames()) {
      if (site.returnAddress() && seen.add(site.address())) {
        Before before = before(image, site.address() + bias);
        if (before == Before.CALL) {
          found++;
        } else if (before == Before.OTHER) {
          missed.add(site.address());
        }
      }
    }
    return new CallSites(found, missed);
  }

  /**
   * How many further words of the stack dump follow a call. A few in a hundred would in any file,
   * so they count only where they are at least half of the words that point into the module's code.
   */
  static int inStackDump(Image image, Evidence evidence, long bias) {
    Set<Long> words = new HashSet<>(evidence.stackPointers());
    for (Evidence.Site site : evidence.frames()) {
      words.remove(site.address());
    }
    int found = 0;
    for (long word : words) {
      found += before(image, word + bias) == Before.CALL ? 1 : 0;
    }
    return 2 * found >= words.size() ? found : 0;
  }

  /** Whether the code shows that a virtual address cannot be a return address. */
  public static boolean followsNoCall(Image image, long address) {
    return before(image, address) == Before.OTHER;
  }

  /** The bytes of Linux's call to rt_sigreturn. A signal handler returns there, after no call. */
  public static int[] signalReturn(Cpu cpu) {
    return (cpu == Cpu.AARCH64 ? AARCH64_SIGRETURN : X86_64_SIGRETURN).clone();
  }

  /** Where the call before a virtual address leads, if the instruction itself says. */
  public static @Nullable Long directTarget(Image image, long address) {
    int[] code = image.code(address - 5, 5);
    if ((code[1] | code[2] | code[3] | code[4]) < 0) {
      return null;
    }
    int word = code[1] | code[2] << 8 | code[3] << 16 | code[4] << 24;
    Cpu cpu = Cpu.of(image);
    if ((cpu == Cpu.X86 || cpu == Cpu.X86_64) && code[0] == 0xe8) {
      return address + word;
    } else if (cpu == Cpu.AARCH64 && (word & 0xfc000000) == 0x94000000) {
      return address - 4 + (word << 6 >> 4);
    }
    return null;
  }

  static Before before(Image image, long address) {
    if (!image.contents().contains(Image.Content.CODE)) {
      return Before.UNKNOWN;
    }
    return switch (Cpu.of(image)) {
      case X86, X86_64 -> x86(image, address);
      case AARCH64 -> aarch64(image.code(address - 4, 4));
      default -> Before.UNKNOWN;
    };
  }

  private static Before x86(Image image, long address) {
    int[] code = image.code(address - MAX_X86_CALL, MAX_X86_CALL);
    int end = code.length;
    if (code[end - 5] == 0xe8) {
      return Before.CALL;
    }
    for (int length = 2; length <= MAX_X86_CALL; length++) {
      int at = end - length;
      int modRm = code[at + 1];
      if (code[at] == 0xff
          && (modRm >> 3 & 7) == 2
          && length == indirectCallLength(modRm, length > 2 ? code[at + 2] : 0)) {
        return Before.CALL;
      }
    }
    boolean trampoline =
        Arrays.equals(image.code(address, X86_64_SIGRETURN.length), X86_64_SIGRETURN);
    return trampoline || code[end - 2] < 0 ? Before.UNKNOWN : Before.OTHER;
  }

  /** The length of opcode FF /2, by the ModR/M and SIB tables of Intel's manual. */
  private static int indirectCallLength(int modRm, int sib) {
    int mod = modRm >> 6;
    int rm = modRm & 7;
    if (mod == 3) {
      return 2;
    }
    int length = rm == 4 ? 3 : 2;
    if (mod == 0) {
      return length + (rm == 5 || (rm == 4 && (sib & 7) == 5) ? 4 : 0);
    }
    return length + (mod == 1 ? 1 : 4);
  }

  private static Before aarch64(int[] code) {
    if ((code[0] | code[1] | code[2] | code[3]) < 0) {
      return Before.UNKNOWN;
    }
    int word = code[0] | code[1] << 8 | code[2] << 16 | code[3] << 24;
    boolean bl = (word & 0xfc000000) == 0x94000000;
    // BLR, and its forms with pointer authentication.
    boolean blr = (word & 0xfefff000) == 0xd63f0000;
    return bl || blr ? Before.CALL : Before.OTHER;
  }
}
