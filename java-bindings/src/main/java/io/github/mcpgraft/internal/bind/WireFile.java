package io.github.mcpgraft.internal.bind;

/** A file among the values of an endpoint's request. */
final class WireFile {
  /** What the caller wrote for it, by which the engine finds it. */
  final String argument;

  WireFile(String argument) {
    this.argument = argument;
  }
}
