package dev.stackdecoder.service.internal.work;

/** A refusal: an HTTP status, and a sentence for the user. */
public final class Problem extends RuntimeException {
  private final int status;
  private final long retryAfterSeconds;

  public Problem(int status, String detail) {
    this(status, detail, 0);
  }

  public Problem(int status, String detail, long retryAfterSeconds) {
    super(detail, null, false, false);
    this.status = status;
    this.retryAfterSeconds = retryAfterSeconds;
  }

  public static Problem tooLarge(String what, long limit) {
    String size = limit % (1 << 20) == 0 ? (limit >> 20) + " MiB" : limit + " bytes";
    return new Problem(413, what + " is larger than the limit of " + size);
  }

  public int status() {
    return status;
  }

  public String detail() {
    return String.valueOf(getMessage());
  }

  /** 0 if waiting would not help. */
  public long retryAfterSeconds() {
    return retryAfterSeconds;
  }
}
