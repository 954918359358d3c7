package io.github.mcpgraft.internal.model;

import java.lang.reflect.Type;
import java.util.function.Function;

/** How a class stands for another, simpler one. */
public final class Conversion {
  /** The simpler type, in terms of the class's type variables. */
  final Type simpler;

  /** Gives the simpler value, or null for none. */
  public final Function<Object, Object> out;

  /** Makes a value from the simpler one; null if callers cannot send one. */
  public final Function<Object, Object> in;

  /** The engine's name for the text's format, or null. */
  public final String format;

  /** The name of the member that gives the simpler value, if the mapper chose one; else null. */
  public String member;

  /** The class is a JSON library's tree, which that library need not be asked about. */
  public boolean holdsJson;

  /** A team's own converter. */
  public Conversion(Class<?> simpler, Function<Object, Object> out, Function<Object, Object> in) {
    this(simpler, out, in, null);
  }

  Conversion(
      Type simpler, Function<Object, Object> out, Function<Object, Object> in, String format) {

    this.simpler = simpler;

    this.out = out;
    this.in = in;
    this.format = format;
  }

  /** The simpler class of a team's own converter. */
  public Class<?> simplerClass() {
    return (Class<?>) simpler;
  }
}
