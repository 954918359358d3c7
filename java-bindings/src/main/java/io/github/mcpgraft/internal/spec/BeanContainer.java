package io.github.mcpgraft.internal.spec;

import java.util.Map;

/** Where an application keeps the objects that a tool file names, such as Spring's contexts. */
public interface BeanContainer {
  /** Null if there is none. */
  Object named(String name);

  /**
   * Null if there is none.
   *
   * @throws io.github.mcpgraft.internal.model.Misuse if there are several
   */
  Object ofType(Class<?> type);

  /** The class of every bean, by its name. It is asked only after a search has failed. */
  Map<String, Class<?>> types();

  /** One of the application's own properties, or null. */
  String property(String name);
}
