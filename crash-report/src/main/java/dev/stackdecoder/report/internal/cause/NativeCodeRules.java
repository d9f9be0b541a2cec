package dev.stackdecoder.report.internal.cause;

import static dev.stackdecoder.report.internal.cause.Cause.Confidence.CERTAIN;
import static dev.stackdecoder.report.internal.cause.Cause.Confidence.LIKELY;
import static dev.stackdecoder.report.internal.cause.Cause.Confidence.POSSIBLE;
import static dev.stackdecoder.report.internal.explain.Summary.size;
import static java.util.Objects.requireNonNullElse;

import dev.stackdecoder.report.internal.explain.FaultMeaning;
import dev.stackdecoder.report.internal.explain.NameList;
import dev.stackdecoder.report.internal.explain.ShortStack;
import dev.stackdecoder.report.internal.explain.Signature;
import dev.stackdecoder.report.internal.model.Failure;
import dev.stackdecoder.report.internal.model.MachineState;
import dev.stackdecoder.report.internal.model.StackFrame;
import dev.stackdecoder.report.internal.model.ThreadStack;
import dev.stackdecoder.report.internal.model.Topic;
import dev.stackdecoder.report.internal.resolve.ReportFrame;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Deaths that native libraries bring about, or that their use from Java does. */
final class NativeCodeRules {
  private static final NameList ALLOCATOR = new NameList("allocator");
  private static final NameList THROWING = new NameList("throwing");
  private static final NameList ASSERTING = new NameList("asserting");
  private static final NameList EXITING = new NameList("exiting");
  private static final NameList JNI = new NameList("jni");

  private NativeCodeRules() {}

  static @Nullable Cause stackOverflow(Symptoms symptoms) {
    boolean unclean = symptoms.failure.kind() == Failure.Kind.UNCLEAN_END;
    if (unclean
        ? !"stack-overflow".equals(symptoms.failure.name())
        : !FaultMeaning.isStackOverflow(symptoms.crash)) {
      return null;
    }
    MachineState.Range stack = symptoms.crash.machine().stackBounds();
    List<String> deepest = Signature.recursingFunction(symptoms.report);
    return new Cause("stack-overflow", CERTAIN, "Native code used up the thread's stack")
        .because(
            "The fault is at the end of the thread's stack"
                + (stack == null ? "" : " of " + size(stack.end() - stack.start())))
        .then(
            "Look for endless recursion or a huge local array in "
                + (deepest.isEmpty() ? "the native code" : deepest.get(deepest.size() - 1)),
            "If the depth is needed, raise the stack's size, as with -Xss"
                + (stack == null ? 8 : Math.max(8, (stack.end() - stack.start()) >> 18))
                + "m");
  }

  static @Nullable Cause uncaughtException(Symptoms symptoms) {
    String function = symptoms.find(THROWING);
    boolean said =
        symptoms
            .message()
            .matches("(?s).*(terminate called|terminating (with|due to) uncaught|panicked at).*");
    boolean raised = symptoms.signal().equals("EXCEPTION_UNCAUGHT_CXX_EXCEPTION");
    boolean fromRuntime =
        isAbort(symptoms)
            && symptoms.nativeFrames.stream()
                .anyMatch(frame -> String.valueOf(frame.module()).matches("lib(std)?c\\+\\+.*"));
    if (!said && !raised && !((function != null && !symptoms.isBadPointer()) || fromRuntime)) {
      return null;
    }
    boolean rust = (function + symptoms.message()).contains("panic");
    return new Cause(
            "uncaught-exception",
            said || raised || function != null ? CERTAIN : LIKELY,
            (rust ? "Rust code panicked" : "C++ code threw an exception")
                + ", and nothing caught it before Java")
        .because(
            said
                ? symptoms.message()
                : raised
                    ? "Windows reports an uncaught C++ exception"
                    : function != null
                        ? function + " is on the stack"
                        : "The C++ runtime ended the process",
            thrower(symptoms))
        .then(
            said ? "" : lastWords(),
            symptoms.javaFrames.isEmpty()
                ? ""
                : "Check the arguments that "
                    + symptoms.yourCode()
                    + " passes to "
                    + symptoms.javaMethod(),
            rust
                ? "If the library is yours, wrap each JNI function in std::panic::catch_unwind"
                : "If the library is yours, catch in each JNI function and call ThrowNew");
  }

  static @Nullable Cause allocatorCorruption(Symptoms symptoms) {
    boolean said =
        symptoms.signal().equals("STATUS_HEAP_CORRUPTION")
            || symptoms
                .message()
                .matches(
                    "(?s).*((free|malloc|realloc|munmap_chunk|malloc_consolidate)\\(\\): |double free|corrupted (size|double-linked)|pointer being freed|Scudo ERROR).*");
    String function =
        symptoms.isBadPointer() || isAbort(symptoms) ? symptoms.find(ALLOCATOR) : null;
    // glibc prints its complaints about the heap through this, and few others.
    boolean complained =
        isAbort(symptoms)
            && symptoms.message().isEmpty()
            && symptoms.find(ASSERTING) == null
            && symptoms.nativeFrames.stream()
                .anyMatch(frame -> Symptoms.function(frame).contains("libc_message"));
    if (!said && function == null && !complained) {
      return null;
    }
    List<String> libraries = symptoms.thirdPartyLibraries();
    return new Cause(
            "allocator-corruption",
            said || "malloc_printerr".equals(function) ? CERTAIN : LIKELY,
            "Native code freed memory twice, or wrote outside a block; the allocator noticed only later")
        .because(
            said
                ? symptoms.message().isEmpty()
                    ? "Windows found its heap damaged"
                    : symptoms.message()
                : function != null
                    ? "It failed inside " + function
                    : "The C library ended the process with a complaint",
            libraries.isEmpty()
                ? ""
                : "Native libraries that could have done it: " + JvmRules.some(libraries))
        .then(
            "Look first for a native object that is closed twice or used after close, near "
                + symptoms.yourCode(),
            switch (symptoms.os()) {
              case WINDOWS ->
                  "To stop at the first bad write, turn on page heap with: gflags /p /enable java.exe /full";
              case MACOS ->
                  "To stop at the first bad write, run with DYLD_INSERT_LIBRARIES=/usr/lib/libgmalloc.dylib";
              default -> "To make it fail sooner, run with MALLOC_PERTURB_=165";
            },
            "If the library is yours, build it with -fsanitize=address");
  }

  static @Nullable Cause assertionFailed(Symptoms symptoms) {
    if (symptoms
        .message()
        .matches(
            "(?s).*(stack smashing detected|buffer overflow detected|stack buffer overflow).*")) {
      return new Cause(
              "assertion-failed",
              CERTAIN,
              "Native code overran a buffer, and the C library's check ended the process")
          .because(symptoms.message(), thrower(symptoms))
          .then(
              symptoms.javaFrames.isEmpty()
                  ? ""
                  : "Look for an overlong string or array that "
                      + symptoms.yourCode()
                      + " passes to "
                      + symptoms.javaMethod(),
              "Report it to the library's makers. If it is yours, build it with -fsanitize=address");
    }
    boolean asserted =
        symptoms.failure.kind() == Failure.Kind.SIGNAL
            && (symptoms.message().contains("Assertion") || symptoms.find(ASSERTING) != null);
    if (!asserted
        && (!isAbort(symptoms)
            || uncaughtException(symptoms) != null
            || allocatorCorruption(symptoms) != null)) {
      return null;
    }
    return new Cause(
            "assertion-failed",
            asserted ? CERTAIN : LIKELY,
            asserted
                ? "A native library's own check failed, and it ended the process"
                : "Native code ended the process on purpose, with abort()")
        .because(
            symptoms.message().isEmpty()
                ? (asserted ? "assert" : "abort") + " is on the stack"
                : symptoms.message(),
            thrower(symptoms))
        .then(
            symptoms.message().isEmpty() ? lastWords() : "",
            symptoms.javaFrames.isEmpty()
                ? "Report its message to the library's makers"
                : "Check the arguments that "
                    + symptoms.yourCode()
                    + " passes to "
                    + symptoms.javaMethod()
                    + " against that message");
  }

  private static boolean isAbort(Symptoms symptoms) {
    // HotSpot aborts too, after any crash, so a stack that is cut before its caller says nothing.
    ThreadStack thread = symptoms.crash.crashedThread();
    boolean cut = thread.cut() != null && symptoms.applicationFrame() == null;
    // A system that names the handler's abort does not say which signal the handler ran for.
    boolean handled =
        !thread.frames().isEmpty() && thread.frames().get(0).equals(StackFrame.Stub.MISSING);
    return EnvironmentRules.signalSent(symptoms) == null
        && !cut
        && (!handled || symptoms.has("abort"))
        && !symptoms.has("os::abort")
        && (symptoms.signal().equals("SIGABRT")
            || (!symptoms.signal().isEmpty() && symptoms.topFunction().equals("abort")));
  }

  private static String thrower(Symptoms symptoms) {
    ReportFrame frame = symptoms.applicationFrame();
    return frame == null ? "" : "It came from " + frame.module();
  }

  private static String lastWords() {
    return "Read the last lines of the process's standard error, which may say what was wrong";
  }

  static @Nullable Cause nativeExit(Symptoms symptoms) {
    ReportFrame caller = symptoms.applicationFrame();
    // A library that calls System.exit through JNI has the VM above it.
    boolean throughVm =
        symptoms.nativeFrames.stream()
            .takeWhile(frame -> !frame.equals(caller))
            .anyMatch(frame -> frame.moduleName() != null && frame.moduleName().isVm());
    if (symptoms.failure.kind() != Failure.Kind.UNCLEAN_END
        || !String.valueOf(symptoms.failure.name()).startsWith("exit ")
        || caller == null
        || throughVm) {
      return null;
    }
    return new Cause("native-exit", CERTAIN, "A native library ended the process with exit()")
        .because(
            "The "
                + symptoms.failure.name()
                + " came from "
                + ShortStack.innermost(caller)
                + ", and no shutdown hook ran")
        .then(
            lastWords(),
            "Look for a setting or an error handler with which "
                + caller.module()
                + " reports errors instead of exiting");
  }

  static @Nullable Cause crashAtExit(Symptoms symptoms) {
    String function = symptoms.find(EXITING);
    boolean exiting =
        symptoms.crash.text(Topic.VM_STATE).contains("shutting down")
            || symptoms.crash.text(Topic.VM_OPERATION).matches("Exit|Halt");
    if (symptoms.signal().isEmpty()
        || (!exiting && function == null)
        || EnvironmentRules.signalSent(symptoms) != null) {
      return null;
    }
    ReportFrame frame = symptoms.applicationFrame();
    String library = frame == null ? "each native library" : String.valueOf(frame.module());
    return new Cause(
            "crash-at-exit",
            LIKELY,
            "The JVM was already exiting, and a native library crashed while it was being torn down")
        .because(
            exiting
                ? "The JVM's state is: " + symptoms.crash.text(Topic.VM_STATE)
                : function + " is on the stack")
        .then(
            "Before System.exit, stop the threads that use " + library + ", and close its objects",
            "The application's work was done by then, so the harm may be only the exit status");
  }

  static @Nullable Cause badForeignCall(Symptoms symptoms) {
    Library binding = symptoms.nativeLibrary("foreign");
    binding = binding != null ? binding : symptoms.javaLibrary("foreign");
    if (binding == null || !symptoms.isBadPointer() || symptoms.javaLibrary("handles") != null) {
      return null;
    }
    return new Cause(
            "bad-foreign-call",
            LIKELY,
            "A C function that was called through " + binding.name() + " got a bad pointer")
        .because(
            "It crashed in " + symptoms.top() + ", under a call through " + binding.name(),
            symptoms.access())
        .then(
            symptoms.isNearNull()
                ? "In "
                    + symptoms.yourCode()
                    + ", look for a null, or a number where C expects a pointer"
                : "In "
                    + symptoms.yourCode()
                    + ", look for memory that was freed, closed or garbage-collected before the call, or is too short",
            "Compare the Java declaration with the C header: each parameter, the sizes of long and size_t, and each structure's fields");
  }

  static @Nullable Cause closedHandle(Symptoms symptoms) {
    if (!symptoms.isBadPointer()
        || symptoms.javaFrames.isEmpty()
        || symptoms.isInVm()
        || FaultMeaning.isStackOverflow(symptoms.crash)) {
      return null;
    }
    StackFrame.Java entry = symptoms.javaFrames.get(0);
    boolean inNative = !symptoms.nativeFrames.isEmpty() || symptoms.isBadJump();
    Library library = symptoms.javaLibrary("handles");
    boolean finalizing = symptoms.threadName().matches("Finalizer|.*Cleaner.*");
    boolean releasing =
        symptoms.javaFrames.stream()
            .limit(2)
            .anyMatch(frame -> ThreadRules.RELEASING.matcher(frame.method()).matches());
    boolean jdk = entry.className().matches("(java|sun|jdk|com\\.sun)\\..*");
    if (!inNative
        || (library == null
            && (jdk || !(finalizing || releasing) || symptoms.nativeLibrary("driver") != null))) {
      return null;
    }
    // A class such as NativeDB or SSL stands for all of its library's objects.
    String type = entry.className().substring(entry.className().lastIndexOf('.') + 1);
    boolean wraps = !type.matches(".*(JNI|Native).*|[A-Z]+");
    String object =
        wraps
            ? "A " + type
            : library != null ? "An object of " + library.name() : "A native object";
    long others =
        symptoms.report.threads().stream()
            .filter(thread -> !thread.crashed() && "native".equals(thread.state()))
            .count();
    return new Cause(
            "closed-handle",
            library != null || finalizing ? LIKELY : POSSIBLE,
            object
                + " was "
                + (releasing
                    ? "freed twice, or after what it belongs to"
                    : "used after it, or what it belongs to, was closed"))
        .because(
            "It crashed under "
                + Symptoms.method(entry)
                + ", which trusts the native object to be there",
            symptoms.access(),
            ThreadRules.closer(symptoms, library),
            finalizing ? "The garbage collector was cleaning that object up" : "")
        .then(
            finalizing
                ? "Close each "
                    + (wraps ? type : "such object")
                    + " yourself, before what it belongs to, and leave none to the garbage collector"
                : "Find the close() or try-with-resources that ends before "
                    + symptoms.yourCode()
                    + " is done with the object",
            "If threads share it, make close() wait for its users"
                + (others > 0 ? "; " + others + " other threads were in native code" : ""),
            library != null && library.name().equals("RocksDB")
                ? "Run with -ea: RocksDB then checks some handles, and throws"
                : "");
  }

  static @Nullable Cause jniMisuse(Symptoms symptoms) {
    ReportFrame caller = symptoms.applicationFrame();
    boolean inVm = symptoms.isInVm() && symptoms.isBadPointer();
    // The VM's functions have no names on Windows, but a library enters it only through JNI.
    String function = symptoms.find(JNI);
    boolean underJni =
        inVm && (caller != null || (JNI.contains(symptoms.topFunction()) && function != null));
    boolean wrongThread = symptoms.message().contains("Illegal threadstate");
    boolean unattached =
        symptoms.isNearNull()
            && symptoms.isBadPointer()
            && symptoms.thread.name() == null
            && "native".equals(symptoms.thread.stateWord())
            && caller != null
            && String.valueOf(caller.bestName()).matches(".*(JNIEnv|_jobject|_jmethodID).*");
    if (!underJni && !wrongThread && !unattached) {
      return null;
    }
    String library = caller == null ? "A native library" : String.valueOf(caller.module());
    String exception = symptoms.crash.text(Topic.PENDING_EXCEPTION);
    boolean threads = wrongThread || unattached;
    return new Cause(
            "jni-misuse",
            unattached
                    || (!wrongThread
                        && !symptoms.topFunction().isEmpty()
                        && !JNI.contains(symptoms.topFunction())
                        && !symptoms.isNearNull())
                ? POSSIBLE
                : LIKELY,
            library
                + (threads
                    ? " used JNI on a thread that its JNIEnv does not belong to"
                    : " passed the JVM a null or stale reference or id"))
        .because(
            wrongThread
                ? symptoms.message()
                : unattached
                    ? "The thread is not attached to the JVM"
                    : "The JVM crashed in "
                        + requireNonNullElse(function, "a function")
                        + (caller == null
                            ? ", which the library had called"
                            : ", called by " + ShortStack.innermost(caller)),
            exception.isEmpty() ? "" : "Just before, this thread got a " + exception)
        .then(
            exception.isEmpty()
                ? ""
                : "Fix what causes that "
                    + exception
                    + ": the JNI call that threw it returned null, and the library went on",
            "Run with -Xcheck:jni, which stops at the first wrong call and says what is wrong",
            threads
                ? "Call AttachCurrentThread on each native thread, and never keep a JNIEnv for another"
                : "If the library is yours, check each JNI result, and keep references only with NewGlobalRef");
  }
}
