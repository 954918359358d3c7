package io.github.mcpgraft;

/**
 * How a tool meets the protocol: listing, asking and tasks.
 *
 * @param <B> the builder
 */
public abstract class ToolListing<B extends ToolListing<B>> extends ToolHosting<B> {
  ToolListing() {}
}
