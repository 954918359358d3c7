package io.github.mcpgraft;

/**
 * Who may call, within which limits, and what is recorded.
 *
 * @param <B> the builder
 */
public abstract class SafetySettings<B extends SafetySettings<B>> extends ServerSettings<B> {
  SafetySettings() {}
}
