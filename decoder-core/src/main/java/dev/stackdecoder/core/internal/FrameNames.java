package dev.stackdecoder.core.internal;

import com.github.benmanes.caffeine.cache.Cache;
import dev.stackdecoder.core.internal.index.Hit;
import dev.stackdecoder.core.internal.index.Index;
import dev.stackdecoder.core.internal.index.Name;
import dev.stackdecoder.demangle.internal.SymbolName;
import dev.stackdecoder.internal.DecodedFrame.FunctionName;
import dev.stackdecoder.spi.UnitSink.NameKind;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Decides what a function is called, from its debug information and its symbols, and remembers. */
final class FrameNames {
  private static final AtomicInteger SERIALS = new AtomicInteger();
  private static final int INLINED = -1;

  private final int serial = SERIALS.incrementAndGet();
  private final Index index;
  private final Cache<Key, Object> cache;
  private final boolean demangle;

  /** A real function's names, and whether its offsets count from its symbol or from its piece. */
  record Function(FunctionName name, boolean countsFromSymbol) {}

  /** Methods are written out because a record's own are slow until they are compiled. */
  record Key(int serial, int name, int symbols) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key that
          && serial == that.serial
          && name == that.name
          && symbols == that.symbols;
    }

    @Override
    public int hashCode() {
      return (serial * 0x9e3779b9 + symbols) * 0x01000193 + name;
    }
  }

  FrameNames(Index index, Cache<Key, Object> cache, boolean demangle) {
    this.index = index;
    this.cache = cache;
    this.demangle = demangle;
  }

  @Nullable String inlined(int name) {
    if (name == Name.NONE) {
      return null;
    }
    Key key = new Key(serial, name, INLINED);
    if (cache.getIfPresent(key) instanceof String known) {
      return known;
    }
    String text = index.name(name);
    text = demangle && Name.kind(name) == NameKind.LINKAGE ? SymbolName.of(text).function() : text;
    cache.put(key, text);
    return text;
  }

  /** The real function of a hit that has been moved out of its inlined calls. */
  @Nullable Function function(Hit hit) {
    if (hit.name() == Name.NONE && hit.symbols() == 0) {
      return null;
    }
    boolean sameStart = hit.symbolStart() == hit.pieceStart();
    Key key = new Key(serial, hit.name(), 2 * hit.symbols() + (sameStart ? 1 : 0));
    if (cache.getIfPresent(key) instanceof Function known) {
      return known;
    }
    Function function = choose(hit.name(), index.symbols(hit.symbols()), sameStart);
    cache.put(key, function);
    return function;
  }

  private Function choose(int name, List<Index.Symbol> aliases, boolean sameStart) {
    if (name == Name.NONE) {
      Index.Symbol first = aliases.get(0);
      return new Function(named(first.source(), first.name(), first.name()), true);
    }
    String text = index.name(name);
    NameKind kind = Name.kind(name);
    String symbol = aliasOf(text, aliases, sameStart);
    String source = index.debugSource();
    FunctionName chosen =
        switch (kind) {
          case LINKAGE -> named(source, text, symbol != null ? symbol : text);
          case QUALIFIED ->
              symbol != null ? named(source, symbol, symbol) : shown(source, text, null);
          case DISPLAY -> shown(source, text, symbol);
        };
    return new Function(chosen, symbol != null);
  }

  /**
   * The symbol of the function that debug information calls {@code name}. One that starts elsewhere
   * must have that very name, or it is a label inside the function or a neighbour without a size.
   */
  private static @Nullable String aliasOf(
      String name, List<Index.Symbol> aliases, boolean sameStart) {
    for (Index.Symbol alias : aliases) {
      if (alias.name().equals(name) || alias.name().startsWith(name + ".")) {
        return alias.name();
      }
    }
    if (!sameStart || aliases.isEmpty()) {
      return null;
    }
    if (aliases.size() > 1) {
      // Identical functions were folded into one, and the lines are those of the one described.
      String unqualified = name.replaceFirst("<.*", "").replaceFirst(".*::", "");
      for (Index.Symbol alias : aliases) {
        if (alias.name().contains(unqualified.length() + unqualified)
            || alias.name().startsWith("?" + unqualified + "@")) {
          return alias.name();
        }
      }
    }
    return aliases.get(0).name();
  }

  private FunctionName named(String source, String linkageName, String symbol) {
    SymbolName name = SymbolName.of(linkageName);
    String clone =
        symbol.equals(linkageName) ? name.cloneSuffix() : SymbolName.of(symbol).cloneSuffix();
    return demangle
        ? new FunctionName(source, name.function(), symbol, clone, name.javaMethod())
        : new FunctionName(
            source, clone == null ? linkageName : symbol, symbol, null, name.javaMethod());
  }

  private FunctionName shown(String source, String text, @Nullable String symbol) {
    return new FunctionName(
        source,
        demangle || symbol == null ? text : symbol,
        symbol,
        null,
        SymbolName.of(text).javaMethod());
  }
}
