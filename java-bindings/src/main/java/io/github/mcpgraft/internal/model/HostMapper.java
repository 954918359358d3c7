package io.github.mcpgraft.internal.model;

import java.lang.annotation.Annotation;
import java.time.ZoneId;

/** The host's JSON library, which is asked what a class shows and takes. */
public interface HostMapper {
  /** How it writes a class; null if it cannot, and the class is then a plain JavaBean. */
  Outline shows(Class<?> type);

  /** How it reads a type; null if it cannot, and the class is then a plain JavaBean. */
  Outline takes(JavaType type);

  /** Whether its answers already allow for an annotation. */
  boolean understands(Annotation annotation);

  /** The zone in which it writes and reads a date's pattern; null for the JVM's. */
  default ZoneId zone() {
    return null;
  }

  /** The zone of its format for dates that have no pattern; null unless the host has set one. */
  default ZoneId formatZone() {
    return null;
  }

  /** The mapper under one of Jackson's views and filter providers, of which either may be null. */
  default HostMapper viewed(Class<?> view, Object filters) {
    return null;
  }

  /** The class whose annotations stand in for those of this one, or null. */
  default Class<?> mixIn(Class<?> type) {
    return null;
  }
}
