package dev.stackdecoder.demangle.internal.rust;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stackdecoder.demangle.internal.rust.Node.Kind;
import dev.stackdecoder.demangle.internal.text.BadName;
import dev.stackdecoder.demangle.internal.text.Budget;
import dev.stackdecoder.demangle.internal.text.Input;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** Parses a v0 name. */
final class Parser {
  /** By their letters, from a to z. */
  private static final String[] BASIC_TYPES =
      "i8,bool,char,f64,str,f32,,u8,isize,usize,,i32,u32,i128,u128,_,,,i16,u16,(),...,,i64,u64,!"
          .split(",", -1);

  private final Input in;
  private final Budget budget = new Budget();
  private final int origin;

  /** Finished nodes by where they start, which is what a back-reference gives. */
  private final Node[] parsed;

  Parser(Input in, int length) {
    this.in = in;
    this.origin = in.position();
    this.parsed = new Node[length];
  }

  Node symbol() {
    Node path = path();
    if (Input.isUpper(in.peek())) {
      path(); // the crate that instantiated it
    }
    if (!in.atEnd() && in.peek() != '.' && in.peek() != '$') {
      throw new BadName();
    }
    return path;
  }

  private int begin() {
    budget.enter();
    return in.position();
  }

  private Node finish(int start, Node node) {
    budget.leave();
    parsed[start] = node;
    return node;
  }

  private Node backReference() {
    long offset = base62();
    if (offset < 0 || offset >= parsed.length - origin || parsed[origin + (int) offset] == null) {
      throw new BadName();
    }
    return parsed[origin + (int) offset];
  }

  private Node path() {
    int start = begin();
    Node path =
        switch (in.next()) {
          case 'C' -> {
            long disambiguator = optionalNumber('s');
            yield new Node(Kind.CRATE, identifier(), disambiguator, List.of());
          }
          case 'M' -> Node.form("<@>", implementedType());
          case 'X' -> Node.form("<@ as @>", implementedType(), path());
          case 'Y' -> Node.form("<@ as @>", type(), path());
          case 'N' -> nested();
          case 'I' -> Node.of(Kind.GENERIC, "", path(), arguments());
          case 'B' -> backReference();
          default -> throw new BadName();
        };
    return finish(start, path);
  }

  /** The path of the impl block itself is not shown. */
  private Node implementedType() {
    optionalNumber('s');
    path();
    return type();
  }

  private Node nested() {
    char namespace = in.next();
    Node parent = path();
    long disambiguator = optionalNumber('s');
    String name = identifier();
    if (Input.isUpper(namespace)) {
      String kind =
          namespace == 'C' ? "closure" : namespace == 'S' ? "shim" : String.valueOf(namespace);
      name = "{" + kind + (name.isEmpty() ? "" : ":" + name) + "#" + disambiguator + "}";
    } else if (!Input.isLower(namespace)) {
      throw new BadName();
    }
    return name.isEmpty() ? parent : Node.of(Kind.NESTED, name, parent);
  }

  private Node arguments() {
    List<Node> arguments = new ArrayList<>();
    while (!in.accept('E')) {
      arguments.add(in.accept('L') ? lifetime() : in.accept('K') ? constant() : type());
    }
    return Node.list(", ", arguments);
  }

  private Node lifetime() {
    return new Node(Kind.LIFETIME, "", base62(), List.of());
  }

  private Node type() {
    if ("CMXYNIB".indexOf(in.peek()) >= 0) {
      return path();
    }
    int start = begin();
    char tag = in.next();
    Node type =
        switch (tag) {
          case 'A' -> Node.form("[@; @]", type(), constant());
          case 'S' -> Node.form("[@]", type());
          case 'T' -> tuple(arguments());
          case 'R', 'Q' -> {
            String rest = tag == 'Q' ? "mut @" : "@";
            yield in.accept("L_") || !in.accept('L')
                ? Node.form("&" + rest, type())
                : Node.form("&@ " + rest, lifetime(), type());
          }
          case 'P' -> Node.form("*const @", type());
          case 'O' -> Node.form("*mut @", type());
          case 'F' -> binder(optionalNumber('G'), signature());
          case 'D' -> traitObject();
          case 'W' -> Node.form("@ is @", type(), pattern());
          default -> basicType(tag);
        };
    return finish(start, type);
  }

  private static Node basicType(char tag) {
    if (!Input.isLower(tag) || BASIC_TYPES[tag - 'a'].isEmpty()) {
      throw new BadName();
    }
    return Node.word(BASIC_TYPES[tag - 'a']);
  }

  private static Node tuple(Node elements) {
    return Node.form(elements.parts().size() == 1 ? "(@,)" : "(@)", elements);
  }

  private static Node binder(long lifetimes, Node body) {
    return lifetimes == 0 ? body : new Node(Kind.BINDER, "", lifetimes, List.of(body));
  }

  private Node signature() {
    String keywords = in.accept('U') ? "unsafe " : "";
    if (in.accept('K')) {
      keywords += "extern \"" + (in.accept('C') ? "C" : identifier().replace('_', '-')) + "\" ";
    }
    Node parameters = arguments();
    return in.accept('u')
        ? Node.form("@fn(@)", Node.word(keywords), parameters)
        : Node.form("@fn(@) -> @", Node.word(keywords), parameters, type());
  }

  private Node traitObject() {
    long lifetimes = optionalNumber('G');
    List<Node> traits = new ArrayList<>();
    while (!in.accept('E')) {
      Node trait = path();
      List<Node> bound = new ArrayList<>();
      while (in.accept('p')) {
        bound.add(
            Node.form("@ = @", Node.word(identifier()), in.accept('K') ? constant() : type()));
      }
      traits.add(
          bound.isEmpty() ? trait : Node.of(Kind.BOUND_TRAIT, "", trait, Node.list(", ", bound)));
    }
    Node bounds = binder(lifetimes, Node.list(" + ", traits));
    in.expect('L');
    return in.accept('_') ? Node.form("dyn @", bounds) : Node.form("dyn @ + @", bounds, lifetime());
  }

  private Node pattern() {
    int start = begin();
    Node pattern =
        switch (in.next()) {
          case 'R' -> Node.form("@..=@", constant(), constant());
          case 'N' -> Node.word("!null");
          case 'O' -> {
            List<Node> choices = new ArrayList<>();
            while (!in.accept('E')) {
              choices.add(pattern());
            }
            yield Node.list(" | ", choices);
          }
          default -> throw new BadName();
        };
    return finish(start, pattern);
  }

  private Node constant() {
    int start = begin();
    char tag = in.next();
    Node constant =
        switch (tag) {
          case 'B' -> backReference();
          case 'p' -> Node.word("_");
          case 'e' -> Node.form("*@", string());
          case 'R' -> in.accept('e') ? string() : Node.form("&@", constant());
          case 'Q' -> Node.form("&mut @", constant());
          case 'A' -> Node.form("[@]", constants(false));
          case 'T' -> tuple(constants(false));
          case 'V' -> {
            Node name = path();
            yield switch (in.next()) {
              case 'U' -> name;
              case 'T' -> Node.form("@(@)", name, constants(false));
              case 'S' -> Node.form("@ { @ }", name, constants(true));
              default -> throw new BadName();
            };
          }
          default -> Node.of(Kind.CONSTANT, scalar(tag), basicType(tag));
        };
    return finish(start, constant);
  }

  private Node constants(boolean named) {
    List<Node> values = new ArrayList<>();
    while (!in.accept('E')) {
      if (named) {
        optionalNumber('s');
      }
      values.add(named ? Node.form("@: @", Node.word(identifier()), constant()) : constant());
    }
    return Node.list(", ", values);
  }

  private String scalar(char type) {
    String sign = in.accept('n') ? "-" : "";
    String digits = hexDigits();
    if (digits.length() > 16) {
      return sign + "0x" + digits;
    }
    long value = HexFormat.fromHexDigitsToLong(digits);
    return switch (type) {
      case 'b' -> value == 0 ? "false" : "true";
      case 'c' -> "'" + escaped((int) value) + "'";
      default -> sign + Long.toUnsignedString(value);
    };
  }

  private Node string() {
    String digits = hexDigits();
    if (digits.length() % 2 != 0) {
      throw new BadName();
    }
    StringBuilder text = new StringBuilder("\"");
    for (int point : new String(HexFormat.of().parseHex(digits), UTF_8).codePoints().toArray()) {
      text.append(point == '"' ? "\\\"" : escaped(point));
    }
    return Node.word(text.append('"').toString());
  }

  private static String escaped(int point) {
    return switch (point) {
      case '\t' -> "\\t";
      case '\r' -> "\\r";
      case '\n' -> "\\n";
      default ->
          point >= ' ' && point <= '~'
              ? Character.toString(point)
              : "\\u{" + Integer.toHexString(point) + "}";
    };
  }

  private String hexDigits() {
    int start = in.position();
    while (HexFormat.isHexDigit(in.peek())) {
      in.next();
    }
    String digits = in.since(start);
    in.expect('_');
    return digits;
  }

  private String identifier() {
    boolean punycode = in.accept('u');
    int length = in.accept('0') ? 0 : in.decimal();
    in.accept('_');
    String text = in.take(length);
    return punycode ? Punycode.decode(text) : text;
  }

  private long optionalNumber(char tag) {
    return in.accept(tag) ? base62() + 1 : 0;
  }

  /** Unsigned: a crate's disambiguator takes all 64 bits. */
  private long base62() {
    if (in.accept('_')) {
      return 0;
    }
    long value = 0;
    for (char c = in.next(); c != '_'; c = in.next()) {
      int digit = Character.digit(c, 36);
      if (digit < 0 || c > 'z') {
        throw new BadName();
      }
      value = value * 62 + digit + (Input.isUpper(c) ? 26 : 0);
    }
    return value + 1;
  }
}
