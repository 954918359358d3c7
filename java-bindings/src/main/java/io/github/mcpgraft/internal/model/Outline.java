package io.github.mcpgraft.internal.model;

import java.lang.reflect.Executable;
import java.lang.reflect.Member;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/** A mapper's answer about one class, in one direction. JSON is maps, lists and scalars. */
public final class Outline {
  /** How the mapper treats the class. */
  public enum Form {
    /** As its library always treats such a scalar, list or map. */
    USUAL,
    /** Property by property. */
    PROPERTIES,
    /** With code that only the mapper can run, such as the host's serializer. */
    OWN_CODE,
    /** Through a filter that it gets only with a response, so that nobody can say what is shown. */
    UNKNOWN_FILTER
  }

  /** Where the name of a value's subtype stands. */
  public enum TagPlace {
    /** As its first property. */
    PROPERTY,
    /** As the key of an object around it. */
    WRAPPER_OBJECT,
    /** As the first item of a list around it. */
    WRAPPER_ARRAY
  }

  /** The mapper that answered. */
  public final HostMapper mapper;

  /** How it treats the class. */
  public Form form;

  /** Runs the mapper: from a value to JSON, or from JSON to a value. */
  public final Function<Object, Object> run;

  /** The properties, as far as they are known. */
  public final List<MappedProperty> properties = new ArrayList<>();

  /** The application is not known to use this mapper; its library is merely there. */
  public boolean assumed;

  /** The mapper is a Gson, whose settings say whether a field needs {@code @Expose}. */
  public boolean weighsExpose;

  /** The member whose value stands for the whole object, or null. */
  public Member valueMember;

  /** Null if the class has no type tag. */
  public TagPlace tagPlace;

  /** The tag's property. */
  public String tagName;

  /** Gives the tag of a value that is written. */
  public Function<Object, String> tagOf;

  /** The classes that can be read, by their tags. */
  public final Map<String, Class<?>> subtypes = new LinkedHashMap<>(0);

  /** The mapper would load whichever class a tag names, so it must not see a caller's tags. */
  public boolean tagsNameClasses;

  /** The class that is made in place of the declared one, or null. */
  public Class<?> implementation;

  /** The constructor or static factory that the mapper calls, or null. */
  public Executable constructor;

  /** What makes an object, where no constructor does. */
  public Creator creator;

  /** The class of the one value that the mapper's own code reads, if it is known. */
  public Class<?> readsFrom;

  /** Whether the mapper passes over a key that it does not take. */
  public Predicate<String> ignores = key -> false;

  /** An answer that lists no properties yet. */
  public Outline(HostMapper mapper, Form form, Function<Object, Object> run) {
    this.mapper = mapper;
    this.form = form;
    this.run = run;
  }

  /** Whether there is an answer, and it has this form. */
  public static boolean is(Outline outline, Form form) {
    return outline != null && outline.form == form;
  }
}
