package dev.stackdecoder.demangle.internal.text;

/** A name does not parse or is past a limit. That is routine, so there is no stack trace. */
public final class BadName extends RuntimeException {
  public BadName() {
    super(null, null, false, false);
  }
}
