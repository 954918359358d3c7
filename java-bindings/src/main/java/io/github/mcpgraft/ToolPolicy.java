package io.github.mcpgraft;

/**
 * Who may call a tool, and within which limits.
 *
 * @param <B> the builder
 */
public abstract class ToolPolicy<B extends ToolPolicy<B>> extends ToolSettings<B> {
  ToolPolicy() {}
}
