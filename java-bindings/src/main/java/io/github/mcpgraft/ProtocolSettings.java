package io.github.mcpgraft;

/**
 * What the server says of itself, and its resources and prompts.
 *
 * @param <B> the builder
 */
public abstract class ProtocolSettings<B extends ProtocolSettings<B>> extends ExposureSettings<B> {
  ProtocolSettings() {}
}
