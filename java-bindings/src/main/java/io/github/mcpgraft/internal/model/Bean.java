package io.github.mcpgraft.internal.model;

import io.github.mcpgraft.internal.javadoc.Javadoc;
import java.lang.reflect.Executable;
import java.lang.reflect.Member;
import java.util.ArrayList;
import java.util.List;

/** A host's class, described once for both directions. It does not change once scanned. */
public final class Bean {
  /** The class. */
  public final Class<?> type;

  /** The annotations of the class, its supertypes and their mix-ins. */
  public final Annotated annotations = new Annotated();

  /** The properties, in the order of their fields. */
  public final List<Property> properties = new ArrayList<>();

  /** The constructor or static factory that makes one from properties, or null. */
  public Executable creator;

  /** The member whose value stands for the whole bean, or null. */
  Member valueMember;

  Bean(Class<?> type) {
    this.type = type;
  }

  /** The description of the class: an annotation's, else its Javadoc; or null. */
  public String description() {
    String declared = JsonRules.description(annotations);
    return declared != null ? declared : Javadoc.ofType(type);
  }

  /** The property with this Java or JSON name, or null. */
  public Property property(String name) {
    for (Property property : properties) {
      if (property.javaName.equals(name) || property.name.equals(name)) {
        return property;
      }
    }
    return null;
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
