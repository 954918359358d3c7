package io.github.mcpgraft.internal.model;

import java.lang.reflect.Member;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Function;

/** What a mapper says of one property, in one direction. */
public final class MappedProperty {
  /** The name in JSON. */
  public final String name;

  /** The getter, setter or field; null for a creator's parameter, or if it is made up. */
  public final Member member;

  /** The annotations as the mapper has gathered them, with those of mix-ins. */
  public final Annotated annotations = new Annotated();

  /** Further names under which it is read. */
  public final List<String> aliases = new ArrayList<>(0);

  /** The name in Java, where neither the member nor a field gives it; else null. */
  public String javaName;

  /** Its place among the creator's values, or -1. */
  public int position = -1;

  /** The type that it takes, where its member does not tell. */
  public Type type;

  /** The mapper for its value, where the property changes how that is treated; else null. */
  public HostMapper inner;

  /** Has the mapper write it, from its bean to any number of members; null if we can. */
  public Function<Object, Map<String, Object>> writer;

  /** Has the mapper read its value from JSON; null if we can. */
  public Function<Object, Object> reader;

  /** Sets it, where that takes more than its member; else null. */
  public BiConsumer<Object, Object> setter;

  /** Tells from the bean and the value that the mapper leaves it out; null if it never does. */
  public BiPredicate<Object, Object> omits;

  /** The members of its value stand among its bean's own. */
  public boolean spread;

  /** Its number is written as a string. */
  public boolean quoted;

  /** A plain property. */
  public MappedProperty(String name, Member member) {
    this.name = name;
    this.member = member;
  }
}
