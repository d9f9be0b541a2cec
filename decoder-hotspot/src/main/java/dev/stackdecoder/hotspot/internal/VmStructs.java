package dev.stackdecoder.hotspot.internal;

import dev.stackdecoder.internal.FrameText;
import dev.stackdecoder.internal.Memory;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ToLongFunction;

/** The layout of the VM's own data. Fields are named as in C++: {@code Method::_constMethod}. */
public final class VmStructs {
  private static final int MAX_ENTRIES = 10_000;
  private static final int MAX_NAME_LENGTH = 512;

  final Memory memory;
  private final ToLongFunction<String> exports;
  private final Map<String, Field> fields = new HashMap<>();
  private final Map<String, Long> sizes = new HashMap<>();

  /** A field's offset, or its address if it is static. */
  private record Field(long offset, String type) {}

  /** Takes the addresses of the symbols that the VM's library exports; 0 for one that it lacks. */
  public VmStructs(Memory memory, ToLongFunction<String> exports) throws VmReadException {
    this.memory = memory;
    this.exports = exports;
    readFields();
    readTypes();
  }

  private void readFields() throws VmReadException {
    long owner = global("StructEntryTypeNameOffset");
    long name = global("StructEntryFieldNameOffset");
    long type = global("StructEntryTypeStringOffset");
    long isStatic = global("StructEntryIsStaticOffset");
    long offset = global("StructEntryOffsetOffset");
    long address = global("StructEntryAddressOffset");
    long stride = global("StructEntryArrayStride");
    long entry = global("Structs");
    for (int i = 0; i < MAX_ENTRIES && word(entry + owner) != 0; i++, entry += stride) {
      fields.put(
          name(entry + owner) + "::" + name(entry + name),
          new Field(
              word(entry + (number(entry + isStatic, 4) != 0 ? address : offset)),
              word(entry + type) == 0 ? "" : name(entry + type)));
    }
  }

  private void readTypes() throws VmReadException {
    long name = global("TypeEntryTypeNameOffset");
    long size = global("TypeEntrySizeOffset");
    long stride = global("TypeEntryArrayStride");
    long entry = global("Types");
    for (int i = 0; i < MAX_ENTRIES && word(entry + name) != 0; i++, entry += stride) {
      sizes.put(name(entry + name), word(entry + size));
    }
  }

  private long global(String name) throws VmReadException {
    long address = exports.applyAsLong("gHotSpotVM" + name);
    VmReadException.unless(address != 0, "the JVM's tables for debuggers cannot be found");
    return word(address);
  }

  private String name(long pointer) throws VmReadException {
    return string(word(pointer), MAX_NAME_LENGTH);
  }

  boolean has(String field) {
    return fields.containsKey(field);
  }

  /** The offset of the first of these fields that exists, or its address if it is static. */
  public long offset(String... names) throws VmReadException {
    return field(names).offset();
  }

  String typeOf(String name) throws VmReadException {
    return field(name).type();
  }

  public long sizeOf(String type) throws VmReadException {
    Long size = sizes.get(type);
    if (size == null) {
      throw new VmReadException("this JVM has no type " + type);
    }
    return size;
  }

  private Field field(String... names) throws VmReadException {
    for (String name : names) {
      Field field = fields.get(name);
      if (field != null) {
        return field;
      }
    }
    throw new VmReadException("this JVM has no field " + names[0]);
  }

  /** The number or pointer in the first of these fields that exists, whatever its width. */
  public long get(long object, String... names) throws VmReadException {
    Field field = field(names);
    long size = sizes.getOrDefault(field.type(), (long) Long.BYTES);
    return number(object + field.offset(), (int) Math.min(size, Long.BYTES));
  }

  /** The same for a static field. */
  public long get(String... names) throws VmReadException {
    return get(0, names);
  }

  /** The address of the value of a {@code -XX} option; 0 if this VM has none of that name. */
  long flag(String name) throws VmReadException {
    String type = has("JVMFlag::flags") ? "JVMFlag" : "Flag";
    long flag = get(type + "::flags");
    // The last entry is empty.
    for (long left = Math.min(MAX_ENTRIES, get(type + "::numFlags")); left > 1; left--) {
      if (name.equals(memory.string(get(flag, type + "::_name"), MAX_NAME_LENGTH))) {
        return word(flag + offset(type + "::_addr"));
      }
      flag += sizeOf(type);
    }
    return 0;
  }

  boolean isOn(String flag) throws VmReadException {
    long address = flag(flag);
    return address != 0 && number(address, 1) != 0;
  }

  long word(long address) throws VmReadException {
    return number(address, Long.BYTES);
  }

  /** An unsigned number of 1 to 8 bytes. */
  long number(long address, int size) throws VmReadException {
    return number(memory, address, size);
  }

  static long number(Memory memory, long address, int size) throws VmReadException {
    byte[] bytes = bytes(memory, address, size);
    long value = 0;
    for (int i = size - 1; i >= 0; i--) {
      value = value << 8 | (bytes[i] & 0xff);
    }
    return value;
  }

  static byte[] bytes(Memory memory, long address, int length) throws VmReadException {
    byte[] bytes = length < 0 ? null : memory.bytes(address, length);
    if (bytes == null) {
      throw missing(address);
    }
    return bytes;
  }

  String string(long address, int limit) throws VmReadException {
    String text = memory.string(address, limit);
    if (text == null) {
      throw missing(address);
    }
    return text;
  }

  private static VmReadException missing(long address) {
    return new VmReadException("the memory at " + FrameText.hex(address) + " is missing");
  }
}
