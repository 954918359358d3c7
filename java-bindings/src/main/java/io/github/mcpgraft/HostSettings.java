package io.github.mcpgraft;

/**
 * How tools relate to the host's own users.
 *
 * @param <B> the builder
 */
public abstract class HostSettings<B extends HostSettings<B>> extends SafetySettings<B> {
  HostSettings() {}
}
