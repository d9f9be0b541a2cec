package dev.stackdecoder.demangle.internal.msvc;

import dev.stackdecoder.demangle.internal.msvc.Node.Array;
import dev.stackdecoder.demangle.internal.msvc.Node.Function;
import dev.stackdecoder.demangle.internal.msvc.Node.Joined;
import dev.stackdecoder.demangle.internal.msvc.Node.Pointer;
import dev.stackdecoder.demangle.internal.msvc.Node.Qualified;
import dev.stackdecoder.demangle.internal.msvc.Node.Symbol;
import dev.stackdecoder.demangle.internal.msvc.Node.Text;
import dev.stackdecoder.demangle.internal.text.Budget;
import dev.stackdecoder.demangle.internal.text.Output;

/** Prints a tree. A type has a half before the name that it declares, and a half after it. */
final class Printer {
  private final Output out = new Output();
  private final Budget budget = new Budget();
  private final boolean complete;

  private Printer(boolean complete) {
    this.complete = complete;
  }

  static String text(Node symbol, boolean complete) {
    Printer printer = new Printer(complete);
    printer.print(symbol);
    return printer.out.toString();
  }

  /** Each qualifier with a space before it. */
  static String qualifiers(int bits) {
    return ((bits & Node.CONST) != 0 ? " const" : "")
        + ((bits & Node.VOLATILE) != 0 ? " volatile" : "")
        + ((bits & Node.RESTRICT) != 0 ? " __restrict" : "")
        + ((bits & Node.UNALIGNED) != 0 ? " __unaligned" : "");
  }

  private void print(Node node) {
    before(node);
    after(node);
  }

  private void before(Node node) {
    budget.enter();
    if (node instanceof Text text) {
      out.add(text.text());
    } else if (node instanceof Joined joined) {
      for (int i = 0; i < joined.parts().size(); i++) {
        out.add(i > 0 ? joined.separator() : "");
        print(joined.parts().get(i));
      }
    } else if (node instanceof Qualified qualified) {
      before(qualified.type());
      out.add(qualifiers(qualified.qualifiers()));
    } else if (node instanceof Pointer pointer) {
      beforePointer(pointer);
    } else if (node instanceof Array array) {
      before(array.element());
    } else if (node instanceof Function function) {
      result(function);
      out.add(function.convention());
    } else if (node instanceof Symbol symbol) {
      symbol(symbol);
    }
    budget.leave();
  }

  private void symbol(Symbol symbol) {
    if (complete) {
      out.add(symbol.keywords());
      before(symbol.type());
      if (symbol.type() != Node.NONE) {
        separate();
      }
    }
    print(symbol.name());
    if (complete) {
      after(symbol.type());
    }
  }

  private void result(Function function) {
    if (function.result() != Node.NONE) {
      before(function.result());
      out.add(' ');
    }
  }

  private void beforePointer(Pointer pointer) {
    if (pointer.target() instanceof Function function) {
      result(function);
      out.add('(').add(function.convention()).add(' ');
    } else {
      before(pointer.target());
      separate();
      out.add((pointer.qualifiers() & Node.UNALIGNED) != 0 ? "__unaligned " : "");
      out.add(isArray(pointer.target()) ? "(" : "");
    }
    if (pointer.owner() != Node.NONE) {
      print(pointer.owner());
      out.add("::");
    }
    out.add(pointer.sigil()).add(qualifiers(pointer.qualifiers() & ~Node.UNALIGNED).strip());
  }

  private void after(Node node) {
    if (node instanceof Qualified qualified) {
      after(qualified.type());
    } else if (node instanceof Pointer pointer) {
      budget.enter();
      out.add(pointer.target() instanceof Function || isArray(pointer.target()) ? ")" : "");
      after(pointer.target());
      budget.leave();
    } else if (node instanceof Array array) {
      out.add(array.dimensions());
      after(array.element());
    } else if (node instanceof Function function) {
      budget.enter();
      out.add('(');
      print(function.parameters());
      out.add(')').add(function.trailer());
      after(function.result());
      budget.leave();
    }
  }

  private static boolean isArray(Node type) {
    return (type instanceof Qualified qualified ? qualified.type() : type) instanceof Array;
  }

  private void separate() {
    if (Character.isLetterOrDigit(out.last()) || out.last() == '>') {
      out.add(' ');
    }
  }
}
