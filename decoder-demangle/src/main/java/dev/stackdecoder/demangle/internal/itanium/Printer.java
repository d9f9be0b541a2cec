package dev.stackdecoder.demangle.internal.itanium;

import dev.stackdecoder.demangle.internal.itanium.Bindings.Scope;
import dev.stackdecoder.demangle.internal.itanium.Node.Kind;
import dev.stackdecoder.demangle.internal.text.Budget;
import dev.stackdecoder.demangle.internal.text.Output;
import org.jspecify.annotations.Nullable;

/** Prints names, lists and expressions. {@link TypePrinter} prints declarators. */
final class Printer {
  final Output out = new Output();
  final Budget budget = new Budget();
  final Bindings bindings = new Bindings(budget);
  private final TypePrinter types = new TypePrinter(this);

  /** The template whose name is being printed; a conversion operator's type refers to it. */
  private @Nullable Node template;

  /** Where the last list ended, if empty packs were dropped from its end. */
  private int endOfTrimmedList = -1;

  private Printer() {}

  static String text(Node tree) {
    Printer printer = new Printer();
    printer.print(tree);
    return printer.out.toString();
  }

  void print(Node node) {
    budget.enter();
    Node[] parts = node.parts;
    switch (node.kind) {
      case NAME, WORD, STRUCTOR, MODULE -> out.add(node.text);
      case SCOPED, LOCAL -> {
        print(parts[0]);
        out.add("::");
        print(parts[1]);
      }
      case TAGGED -> {
        print(parts[0]);
        out.add(node.text);
      }
      case TEMPLATE -> template(node);
      case FORM, PRIMARY -> form(node);
      case LIST, PACK -> list(parts);
      case ENCODING -> encoding(parts[0], parts[1]);
      case CONVERSION -> conversion(parts[0]);
      case LAMBDA -> lambda(node);
      case DECLARATION -> print(parts[0]);
      case EXPANSION -> expansion(parts[0]);
      case PACK_SIZE -> out.add(Integer.toString(bindings.packSize(parts[0])));
      case FOLD -> {
        int outer = bindings.packIndex;
        bindings.packIndex = Bindings.WHOLE_PACK;
        form(node);
        bindings.packIndex = outer;
      }
      case PARAMETER -> parameter(node);
      default -> {
        if (types.before(node, 0)) {
          types.after(node, false);
        }
      }
    }
    budget.leave();
  }

  private void form(Node form) {
    int part = 0;
    for (int i = 0; i < form.text.length(); i++) {
      char c = form.text.charAt(i);
      switch (c) {
        case '@' -> print(form.parts[part++]);
        case '$' -> operand(form.parts[part++]);
        default -> out.add(c);
      }
    }
  }

  private void operand(Node node) {
    if (node.kind == Kind.NAME || node.kind == Kind.SCOPED || node.kind == Kind.PRIMARY) {
      print(node);
    } else {
      out.add('(');
      print(node);
      out.add(')');
    }
  }

  /** As in c++filt, an empty pack keeps its comma unless nothing follows it. */
  private void list(Node[] items) {
    int end = out.length();
    for (int i = 0; i < items.length; i++) {
      if (i > 0) {
        out.add(", ");
      }
      int start = out.length();
      print(items[i]);
      if (out.length() > start) {
        end = out.length();
      }
    }
    if (out.length() > end) {
      out.truncate(end);
      endOfTrimmedList = end;
    }
  }

  private void template(Node node) {
    Node outer = template;
    template = node;
    print(node.parts[0]);
    template = outer;
    out.add(out.last() == '<' ? " <" : "<");
    list(node.parts[1].parts);
    out.add(out.last() == '>' && out.length() != endOfTrimmedList ? " >" : ">");
  }

  private void encoding(Node name, Node type) {
    Scope outer = bindings.scope;
    Node entity = name.entity();
    if (entity.kind == Kind.TEMPLATE) {
      bindings.enter(entity);
    }
    Scope inner = bindings.scope;
    types.before(type, 0);
    bindings.scope = outer;
    print(name);
    bindings.scope = inner;
    types.after(type, false);
    bindings.scope = outer;
  }

  private void conversion(Node type) {
    Scope outer = bindings.scope;
    if (template != null) {
      bindings.enter(template);
    }
    out.add("operator ");
    print(type);
    bindings.scope = outer;
  }

  private void lambda(Node lambda) {
    Node outer = bindings.lambda;
    bindings.lambda = lambda;
    out.add("{lambda");
    Node[] declarations = lambda.parts[0].parts;
    for (int i = 0; i < declarations.length; i++) {
      out.add(i == 0 ? "<" : ", ");
      print(declarations[i]);
      out.add(' ').add(declarations[i].text + i);
    }
    out.add(declarations.length > 0 ? ">(" : "(");
    print(lambda.parts[1]);
    out.add(")#" + lambda.number + "}");
    bindings.lambda = outer;
  }

  private void parameter(Node parameter) {
    if (bindings.lambda == null) {
      Scope outer = bindings.scope;
      print(bindings.resolve(parameter));
      bindings.scope = outer;
      return;
    }
    Node[] declarations = bindings.lambda.parts[0].parts;
    int index = parameter.number;
    out.add(index < declarations.length ? declarations[index].text + index : "auto:" + (index + 1));
  }

  private void expansion(Node pattern) {
    int length = bindings.packLength(pattern);
    if (length < 0) {
      operand(pattern);
      out.add("...");
      return;
    }
    int outer = bindings.packIndex;
    for (int i = 0; i < length; i++) {
      if (i > 0) {
        out.add(", ");
      }
      bindings.packIndex = i;
      print(pattern);
    }
    bindings.packIndex = outer;
  }
}
