package dev.stackdecoder.report.internal.parse;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.stackdecoder.report.internal.model.Crash;

/** A crash that was read from text. */
public record ParsedLog(Crash crash, LogText text, FramePositions positions) {
  /** Whether it is in our own text form, whatever format the crash was first read from. */
  public boolean isRecorded() {
    return ReportFormat.RECORDED.recognises(text.raw());
  }

  /** The text as it came, or in UTF-8 if it was UTF-16. */
  public byte[] bytes() {
    return text.raw().getBytes(ISO_8859_1);
  }
}
