package dev.stackdecoder.demangle.internal.rust;

import dev.stackdecoder.demangle.internal.rust.Node.Kind;
import dev.stackdecoder.demangle.internal.text.BadName;
import dev.stackdecoder.demangle.internal.text.Budget;
import dev.stackdecoder.demangle.internal.text.Output;

/** Prints a v0 name. */
final class Printer {
  private final Output out = new Output();
  private final Budget budget = new Budget();
  private final boolean complete;
  private long boundLifetimes;

  private Printer(boolean complete) {
    this.complete = complete;
  }

  static String text(Node path, boolean complete) {
    Printer printer = new Printer(complete);
    printer.print(path, true);
    return printer.out.toString();
  }

  /** The path of a value has {@code ::} before its generic arguments; that of a type has not. */
  private void print(Node node, boolean value) {
    budget.enter();
    switch (node.kind()) {
      case WORD -> out.add(node.text());
      case FORM -> form(node);
      case LIST -> {
        for (int i = 0; i < node.parts().size(); i++) {
          out.add(i > 0 ? node.text() : "");
          print(node.part(i), false);
        }
      }
      case CRATE -> {
        out.add(node.text());
        if (complete) {
          out.add('[').add(Long.toHexString(node.number())).add(']');
        }
      }
      case NESTED -> {
        print(node.part(0), value);
        out.add("::").add(node.text());
      }
      case GENERIC -> {
        print(node.part(0), value);
        out.add(value ? "::<" : "<");
        print(node.part(1), false);
        out.add('>');
      }
      case BOUND_TRAIT -> {
        print(node.part(0), false);
        if (node.part(0).kind() == Kind.GENERIC) {
          out.truncate(out.length() - 1);
          out.add(", ");
        } else {
          out.add('<');
        }
        print(node.part(1), false);
        out.add('>');
      }
      case BINDER -> binder(node);
      case LIFETIME -> lifetime(node.number());
      case CONSTANT -> {
        out.add(node.text());
        if (complete) {
          out.add(": ").add(node.part(0).text());
        }
      }
    }
    budget.leave();
  }

  private void form(Node form) {
    int part = 0;
    for (int i = 0; i < form.text().length(); i++) {
      char c = form.text().charAt(i);
      if (c == '@') {
        print(form.part(part++), false);
      } else {
        out.add(c);
      }
    }
  }

  private void binder(Node binder) {
    long outer = boundLifetimes;
    for (long i = 0; i != binder.number(); i++) {
      out.add(i == 0 ? "for<" : ", ");
      boundLifetimes++;
      lifetime(1);
    }
    out.add("> ");
    print(binder.part(0), false);
    boundLifetimes = outer;
  }

  private void lifetime(long index) {
    if (index < 0 || index > boundLifetimes) {
      throw new BadName();
    }
    long depth = boundLifetimes - index;
    out.add(index == 0 ? "'_" : depth < 26 ? "'" + (char) ('a' + depth) : "'_" + depth);
  }
}
