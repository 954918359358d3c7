package io.github.mcpgraft;

/**
 * Finds a stored entity by its id.
 *
 * @param <K> the id's type
 */
@FunctionalInterface
public interface Lookup<K> {
  /** The entity, or an {@code Optional} of it; null or empty if there is none. */
  Object find(K id) throws Exception;
}
