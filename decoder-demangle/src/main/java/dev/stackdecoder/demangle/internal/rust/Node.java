package dev.stackdecoder.demangle.internal.rust;

import java.util.List;

/** A path, type or constant of a v0 name. Back-references share nodes. */
record Node(Kind kind, String text, long number, List<Node> parts) {

  /** What a node is, and what its text, number and parts hold. */
  enum Kind {
    /** Fixed text. */
    WORD,
    /** Text in which each {@code @} is the next part. */
    FORM,
    /** Parts, with the text between them. */
    LIST,
    /** A crate's name and disambiguator. */
    CRATE,
    /** A parent path and the text of its child. */
    NESTED,
    /** A path and its list of generic arguments. */
    GENERIC,
    /** A trait and its list of associated types. */
    BOUND_TRAIT,
    /** The number of lifetimes that the part may refer to. */
    BINDER,
    /** A De Bruijn index; 0 is the erased lifetime. */
    LIFETIME,
    /** A constant's text and its type. */
    CONSTANT
  }

  static Node word(String text) {
    return new Node(Kind.WORD, text, 0, List.of());
  }

  static Node of(Kind kind, String text, Node... parts) {
    return new Node(kind, text, 0, List.of(parts));
  }

  static Node form(String pattern, Node... parts) {
    return of(Kind.FORM, pattern, parts);
  }

  static Node list(String separator, List<Node> items) {
    return new Node(Kind.LIST, separator, 0, items);
  }

  Node part(int index) {
    return parts.get(index);
  }
}
