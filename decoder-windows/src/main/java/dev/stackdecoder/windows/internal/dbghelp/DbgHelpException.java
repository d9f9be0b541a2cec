package dev.stackdecoder.windows.internal.dbghelp;

/** Says why dbghelp cannot be used. */
public final class DbgHelpException extends Exception {
  /** The step that failed. */
  public enum Kind {
    DLL_MISSING,
    FUNCTION_MISSING,
    INITIALIZATION_FAILED
  }

  private final Kind kind;

  DbgHelpException(Kind kind, String message) {
    super(message);
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }
}
