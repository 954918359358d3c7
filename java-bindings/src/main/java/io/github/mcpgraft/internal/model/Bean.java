package io.github.mcpgraft.internal.model;

import io.github.mcpgraft.internal.javadoc.Javadoc;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A host's class in one direction and scope. It does not change once described. */
public final class Bean {
  /** The class. */
  public final Class<?> type;

  /** The annotations of the class, its supertypes and their mix-ins. */
  public final Annotated annotations = new Annotated();

  /** Every property, open or not, in the order of their fields. */
  public final List<Property> properties = new ArrayList<>();

  /** The mapper's answer; null for a plain JavaBean. */
  public Outline outline;

  /** The annotations of the class that the mapper did not weigh. */
  public Annotated marks;

  /** On the way in, what makes one; null if nothing can. */
  public Creator creator;

  boolean hasGetters;
  boolean hasSetters;
  private volatile Map<String, Property> byKey;

  Bean(Class<?> type) {
    this.type = type;
  }

  /** The description of the class: an annotation's, else its Javadoc; or null. */
  public String description() {
    String declared = Descriptions.of(annotations);
    return declared != null ? declared : Javadoc.ofType(type);
  }

  /** The property with this Java name, else with this JSON name, or null. */
  public Property property(String name) {
    Property inJson = null;
    for (Property property : properties) {
      if (property.javaName.equals(name)) {
        return property;
      }
      inJson = inJson == null && property.name.equals(name) ? property : inJson;
    }
    return inJson;
  }

  /** The property that the mapper's own code may have written under this key, or null. */
  public Property writtenAs(String key) {
    Map<String, Property> known = byKey;
    if (known == null) {
      known = new HashMap<>();
      for (Property property : properties) {
        known.put(Names.fold(property.javaName), property);
      }
      for (Property property : properties) {
        if (property.open) {
          known.put(property.name, property);
        }
      }
      byKey = known;
    }
    Property exact = known.get(key);
    return exact != null ? exact : known.get(Names.fold(key));
  }

  /** The end of a sentence, which says that a property is unknown and offers another. */
  public String lacks(String name) {
    List<String> names = new ArrayList<>();
    for (Property property : properties) {
      names.add(property.javaName);
    }
    return type.getSimpleName()
        + " has no property \""
        + name
        + "\". "
        + Names.suggest(name, names);
  }
}
