package dev.stackdecoder.demangle.internal.itanium;

import java.util.List;

/** A piece of a parsed name. Substitutions share nodes, so a small tree can print a long text. */
final class Node {
  static final int CONST = 1;
  static final int VOLATILE = 2;
  static final int RESTRICT = 4;
  static final int LVALUE_THIS = 8;
  static final int RVALUE_THIS = 16;
  static final int EXPLICIT_THIS = 32;

  private static final Node[] NO_PARTS = {};

  /** Stands for an optional part that is absent. */
  static final Node NONE = word("");

  /** What a node is, and what its text, number and parts hold. */
  enum Kind {
    /** An identifier. */
    NAME,
    /** Fixed text: a built-in type, an operator's name, an abbreviation. */
    WORD,
    /** Text in which each {@code @} is the next part, and each {@code $} that as an operand. */
    FORM,
    /** A form that needs no parentheses as an operand. */
    PRIMARY,
    /** Scope and member. */
    SCOPED,
    /** The enclosing function and the entity in it. */
    LOCAL,
    /** Name and argument list. */
    TEMPLATE,
    /** A name and its ABI tag or module, which is the text. */
    TAGGED,
    /** A constructor's or destructor's name, which is the text. */
    STRUCTOR,
    /** A conversion operator and its type. */
    CONVERSION,
    /** The name of a C++20 module, which is the text. */
    MODULE,
    /** Template parameter declarations and parameter types; the number counts from 1. */
    LAMBDA,
    /** A declared template parameter: the text is its name's prefix, the part its kind. */
    DECLARATION,
    /** A function's name and type. */
    ENCODING,
    /** Parts separated by commas. */
    LIST,
    /** A list that is one template argument. */
    PACK,
    /** The pattern of a pack expansion. */
    EXPANSION,
    /** {@code sizeof...} of a pack, or of a list of arguments. */
    PACK_SIZE,
    /** A form in which packs are printed whole. */
    FOLD,
    /** The number is the index of a template parameter. */
    PARAMETER,
    /** A type, with qualifier bits in the number. */
    QUALIFIED,
    /** A type and a vendor's or C's qualifier that follows it. */
    SUFFIXED,
    POINTER,
    LVALUE_REFERENCE,
    RVALUE_REFERENCE,
    /** Member type and class. */
    MEMBER_POINTER,
    /** Element type and dimension. */
    ARRAY,
    /** Result, parameter list and exception specification, with qualifier bits in the number. */
    FUNCTION
  }

  final Kind kind;
  final String text;
  final int number;
  final Node[] parts;

  Node(Kind kind, String text, int number, Node... parts) {
    this.kind = kind;
    this.text = text;
    this.number = number;
    this.parts = parts;
  }

  static Node of(Kind kind, Node... parts) {
    return new Node(kind, "", 0, parts);
  }

  static Node of(Kind kind, List<Node> parts) {
    return new Node(kind, "", 0, parts.toArray(NO_PARTS));
  }

  static Node leaf(Kind kind, String text) {
    return new Node(kind, text, 0, NO_PARTS);
  }

  static Node word(String text) {
    return leaf(Kind.WORD, text);
  }

  static Node form(String pattern, Node... parts) {
    return new Node(Kind.FORM, pattern, 0, parts);
  }

  /** The last part of a local name, or else this name. */
  Node entity() {
    Node name = this;
    while (name.kind == Kind.LOCAL) {
      name = name.parts[1];
    }
    return name;
  }
}
