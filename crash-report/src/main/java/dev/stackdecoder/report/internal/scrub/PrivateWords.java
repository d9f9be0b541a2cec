package dev.stackdecoder.report.internal.scrub;

import static dev.stackdecoder.report.internal.scrub.Scrubber.REMOVED;

import java.util.BitSet;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The users, hosts and secrets that one part of a log gives away, to be removed from the rest. */
final class PrivateWords {
  static final String USER = "user";
  static final String HOST = "host";

  private static final int MAX_WORDS = 64;
  private static final int MIN_NAME_LENGTH = 3;
  private static final int MIN_SECRET_LENGTH = 6;
  private static final int MAX_SECRET_LENGTH = 4096;

  /** Names that identify nobody, and whose removal would damage other parts of a log. */
  private static final Set<String> COMMON =
      Set.of(USER, HOST, "root", "java", "app", "lib", "bin", "tmp", "home", "users", "localhost");

  private static final Set<String> USER_SETTINGS =
      Set.of("USER", "USERNAME", "LOGNAME", "user.name");
  private static final Set<String> HOST_SETTINGS = Set.of("HOSTNAME", "COMPUTERNAME");

  private static final Pattern FOLDER = Pattern.compile("(?<=[/\\\\])[^/\\\\:;]++(?=[/\\\\])");

  private final PrivateFolders folders = new PrivateFolders();

  private final Set<LiteralSearch> names = new TreeSet<>();
  private final Set<LiteralSearch> secrets = new TreeSet<>();

  void learnSetting(String name, String value) {
    if (USER_SETTINGS.contains(name)) {
      learnUser(value);
    } else if (HOST_SETTINGS.contains(name)) {
      learnName(value);
    } else if (Secrets.isSecretName(name) && !name.equals("PWD") && !name.equals("OLDPWD")) {
      learnSecret(value);
    }
  }

  private void learnSecret(String value) {
    boolean distinctive =
        value.length() >= MIN_SECRET_LENGTH && value.length() <= MAX_SECRET_LENGTH;
    if (distinctive && !REMOVED.contains(value) && secrets.size() < MAX_WORDS) {
      secrets.add(new LiteralSearch(value));
    }
  }

  /** Learns the users whose home folders a text names. */
  void learnOwners(String text) {
    PrivateFolders.owners(text).forEach(this::learnUser);
  }

  void learnUser(String name) {
    if (learnName(name)) {
      folders.addUser(name);
    }
  }

  boolean learnName(String name) {
    boolean distinctive =
        name.length() >= MIN_NAME_LENGTH
            && name.length() <= 255
            && !COMMON.contains(name.toLowerCase(Locale.ROOT))
            && !REMOVED.contains(name)
            && names.size() < MAX_WORDS;
    if (distinctive) {
      names.add(new LiteralSearch(name));
    }
    return distinctive;
  }

  /** A file keeps its name even if a password is the same word, since frames refer to it. */
  String inPath(String path) {
    String clean = folders.scrub(Secrets.inPath(path));
    return secrets.isEmpty()
        ? clean
        : FOLDER
            .matcher(clean)
            .replaceAll(folder -> Matcher.quoteReplacement(withoutSecrets(folder.group())));
  }

  /** For messages and thread names. */
  String inFreeText(String text) {
    String result = folders.scrub(Secrets.inText(withoutSecrets(text)));
    for (LiteralSearch name : names) {
      result = withoutWord(result, name);
    }
    return result;
  }

  /** All are found before any is replaced, since secrets may overlap. */
  private String withoutSecrets(String text) {
    BitSet covered = new BitSet();
    for (LiteralSearch secret : secrets) {
      int length = secret.length();
      for (int at = secret.nextIn(text, 0); at >= 0; at = secret.nextIn(text, at + length)) {
        covered.set(at, at + length);
      }
    }
    StringBuilder result = new StringBuilder();
    int copied = 0;
    for (int at = covered.nextSetBit(0); at >= 0; at = covered.nextSetBit(copied)) {
      result.append(text, copied, at).append(REMOVED);
      copied = covered.nextClearBit(at);
    }
    return result.append(text, copied, text.length()).toString();
  }

  private static String withoutWord(String text, LiteralSearch word) {
    StringBuilder result = new StringBuilder();
    int copied = 0;
    for (int at = word.nextIn(text, 0); at >= 0; at = word.nextIn(text, at + word.length())) {
      int end = at + word.length();
      // After a slash it is part of a path, and paths are rewritten alike in every line.
      boolean starts = at == 0 || !continuesWord(text.charAt(at - 1), "/\\.");
      if (starts && (end == text.length() || !continuesWord(text.charAt(end), "/\\"))) {
        result.append(text, copied, at).append(REMOVED);
        copied = end;
      }
    }
    return result.append(text, copied, text.length()).toString();
  }

  private static boolean continuesWord(char c, String joiners) {
    return Character.isLetterOrDigit(c) || joiners.indexOf(c) >= 0;
  }
}
