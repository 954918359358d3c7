package io.github.mcpgraft;

/**
 * Which methods are exposed, and how their values are shaped.
 *
 * @param <B> the builder
 */
public abstract class ExposureSettings<B extends ExposureSettings<B>> extends HostSettings<B> {
  ExposureSettings() {}
}
