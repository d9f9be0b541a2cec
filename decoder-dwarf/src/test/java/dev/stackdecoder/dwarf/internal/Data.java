package dev.stackdecoder.dwarf.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;

/** Little-endian bytes, assembled by hand. */
final class Data {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  Data u8(int... values) {
    for (int value : values) {
      out.write(value);
    }
    return this;
  }

  Data u32(long value) {
    return u8((int) value, (int) (value >> 8), (int) (value >> 16), (int) (value >> 24));
  }

  Data u64(long... values) {
    for (long value : values) {
      u32(value).u32(value >> 32);
    }
    return this;
  }

  Data string(String text) {
    out.writeBytes(text.getBytes(UTF_8));
    return u8(0);
  }

  Data add(Data more) {
    out.writeBytes(more.bytes());
    return this;
  }

  Data repeated(int times) {
    Data all = new Data();
    for (int i = 0; i < times; i++) {
      all.add(this);
    }
    return all;
  }

  Data afterItsLength() {
    return new Data().u32(size()).add(this);
  }

  int size() {
    return out.size();
  }

  byte[] bytes() {
    return out.toByteArray();
  }
}
