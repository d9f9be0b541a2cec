package dev.stackdecoder.demangle.internal.msvc;

import java.util.List;

/** A piece of a parsed name. Back-references share nodes. */
sealed interface Node {
  int CONST = 1;
  int VOLATILE = 2;
  int RESTRICT = 4;
  int UNALIGNED = 8;

  /** Stands for an optional part that is absent. */
  Node NONE = new Text("");

  record Text(String text) implements Node {}

  record Joined(String separator, List<Node> parts) implements Node {}

  record Qualified(Node type, int qualifiers) implements Node {}

  /** A pointer or reference; one to a member has an owner. */
  record Pointer(String sigil, int qualifiers, Node owner, Node target) implements Node {}

  record Array(String dimensions, Node element) implements Node {}

  /** The trailer is what follows the parameters, such as {@code " const &"}. */
  record Function(Node result, String convention, Node parameters, String trailer)
      implements Node {}

  /** A whole declaration; the keywords are such as {@code "public: static "}. */
  record Symbol(String keywords, Node type, Node name) implements Node {}

  /** Text and nodes, one after the other. */
  static Node around(String before, Node node, String after) {
    return concat(new Text(before), node, new Text(after));
  }

  static Node concat(Node... parts) {
    return new Joined("", List.of(parts));
  }

  static Node qualified(Node type, int qualifiers) {
    if (qualifiers == 0) {
      return type;
    }
    if (type instanceof Pointer p) {
      return new Pointer(p.sigil(), p.qualifiers() | qualifiers, p.owner(), p.target());
    }
    return type instanceof Qualified q
        ? new Qualified(q.type(), q.qualifiers() | qualifiers)
        : new Qualified(type, qualifiers);
  }
}
