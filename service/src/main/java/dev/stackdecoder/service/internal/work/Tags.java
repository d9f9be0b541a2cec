package dev.stackdecoder.service.internal.work;

import dev.stackdecoder.report.internal.scrub.Scrubber;
import dev.stackdecoder.service.internal.store.ColumnText;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The tags of an upload or a filter, each as {@code KEY=VALUE}. */
public final class Tags {
  private static final int MAX_COUNT = 32;
  private static final int MAX_KEY_LENGTH = 64;
  private static final int MAX_VALUE_LENGTH = 200;

  private Tags() {}

  /** Refuses what is no tag or too much, and passes over blank ones. */
  public static List<String> checked(List<String> given) {
    List<String> tags =
        given.stream().filter(tag -> !tag.isBlank()).map(String::strip).distinct().toList();
    if (tags.size() > MAX_COUNT) {
      throw new Problem(400, "there may be at most " + MAX_COUNT + " tags");
    }
    for (String tag : tags) {
      if (tag.indexOf('=') < 1 || tag.chars().anyMatch(Character::isISOControl)) {
        throw new Problem(400, "a tag is KEY=VALUE, on one line");
      }
      if (key(tag).codePoints().count() > MAX_KEY_LENGTH
          || value(tag).codePoints().count() > MAX_VALUE_LENGTH) {
        throw new Problem(
            400,
            "a tag's key may have "
                + MAX_KEY_LENGTH
                + " characters, and its value "
                + MAX_VALUE_LENGTH);
      }
    }
    return tags;
  }

  /** Of several values for one key, the last counts. */
  static List<String> scrubbed(List<String> tags, Scrubber scrubber) {
    tags.forEach(tag -> scrubber.learnPath(value(tag)));
    Map<String, String> byKey = new LinkedHashMap<>();
    for (String tag : tags) {
      String key = scrubber.message(key(tag));
      byKey.put(key, ColumnText.of(key + "=" + scrubber.fact(key(tag), value(tag))));
    }
    return byKey.values().stream().filter(tag -> tag.contains("=")).distinct().toList();
  }

  static String key(String tag) {
    return tag.substring(0, tag.indexOf('='));
  }

  static String value(String tag) {
    return tag.substring(tag.indexOf('=') + 1);
  }
}
