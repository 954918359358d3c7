package io.github.mcpgraft.conformance;

/** JSON written with single quotes, since Java 8 has no text blocks. */
public final class Quoted {
  private Quoted() {}

  /** The text with its quotes doubled. */
  public static String json(String singleQuoted) {
    return singleQuoted.replace('\'', '"');
  }
}
