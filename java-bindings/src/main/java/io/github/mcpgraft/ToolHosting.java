package io.github.mcpgraft;

/**
 * Which of the host's own guards a tool needs.
 *
 * @param <B> the builder
 */
public abstract class ToolHosting<B extends ToolHosting<B>> extends ToolPolicy<B> {
  ToolHosting() {}
}
