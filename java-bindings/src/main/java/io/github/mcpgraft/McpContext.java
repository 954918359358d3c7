package io.github.mcpgraft;

/** The current call. A parameter of this type stays out of the schema. */
public interface McpContext {
  /** Who is calling. */
  Caller caller();

  /** A header of the current request, in any letter case; null if absent, and on stdio. */
  String header(String name);
}
