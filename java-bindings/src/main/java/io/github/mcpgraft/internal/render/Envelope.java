package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.internal.model.Accessor;
import io.github.mcpgraft.internal.model.Bean;
import io.github.mcpgraft.internal.model.Choices;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.model.Names;
import io.github.mcpgraft.internal.model.Property;
import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.model.TypeModel;
import io.github.mcpgraft.internal.spec.EnvelopeSpec;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** A class that wraps a result with a code and a message, as a team has declared it. */
public final class Envelope implements Wrapper {
  public static final List<String> CODES =
      Arrays.asList(
          "code",
          "status",
          "success",
          "ok",
          "errcode",
          "errorcode",
          "errno",
          "resultcode",
          "retcode",
          "statuscode");
  public static final List<String> MESSAGES =
      Arrays.asList("msg", "message", "errmsg", "errormsg", "errormessage", "resultmsg", "retmsg");
  public static final List<String> PAYLOADS =
      Arrays.asList("data", "result", "content", "rows", "obj", "payload", "body");

  final EnvelopeSpec spec;

  private final Class<?> type;
  private final Map<String, Accessor> getters = new HashMap<>();

  private final Map<Selection, Selection> wholes = new ConcurrentHashMap<>();

  /** The folded names of a bean's properties that lie beside its data. */
  final Set<String> besideNames = new HashSet<>();

  /** A declaration for a class and its subclasses. */
  public Envelope(Class<?> type, EnvelopeSpec spec) {
    this.type = type;
    this.spec = spec;
  }

  /** Whether a class looks like an envelope. This only ever asks for a declaration. */
  public static boolean resembles(Class<?> type, TypeModel types) {
    List<String> names = new ArrayList<>();
    List<String> factories = new ArrayList<>();
    for (Property property : types.bean(type).properties) {
      names.add(property.javaName);
    }
    for (Method method : type.getMethods()) {
      if (Modifier.isStatic(method.getModifiers())
          && type.isAssignableFrom(method.getReturnType())) {
        factories.add(method.getName());
      }
    }
    return resembles(names, factories, Map.class.isAssignableFrom(type));
  }

  /** Whether a class with these properties and static factories looks like an envelope. */
  public static boolean resembles(
      Collection<String> properties, Collection<String> factories, boolean isMap) {
    List<String> names = new ArrayList<>();
    for (String property : properties) {
      names.add(Names.fold(property));
    }
    boolean fails =
        !Collections.disjoint(factories, Arrays.asList("error", "fail", "failed", "failure"));
    boolean coded = !Collections.disjoint(names, CODES) && !Collections.disjoint(names, MESSAGES);
    if (isMap) {
      return fails;
    }
    return coded && !names.contains("id") && (fails || !Collections.disjoint(names, PAYLOADS));
  }

  /** Finds the members that the declaration names. */
  void link(TypeModel types) {
    if (spec.code == null && spec.total == null) {
      throw new Misuse(
          "say how it tells success, with okWhen(...), or that it is a page, with page(...).");
    }
    Bean bean = Map.class.isAssignableFrom(type) ? null : types.bean(type);
    for (String name : Arrays.asList(spec.code, spec.message, spec.data, spec.total)) {
      if (name != null && bean != null) {
        Property property = bean.property(name);
        if (property == null || property.source() == null) {
          throw new Misuse(bean.lacks(name));
        }
        getters.put(name, Accessor.reading(property.source()));
      }
    }
    if (bean != null && spec.data != null) {
      bean.properties.forEach(property -> besideNames.add(Names.fold(property.javaName)));
      besideNames.removeIf(this::isDeclared);
    }
  }

  private boolean isDeclared(String folded) {
    return Stream.of(spec.code, spec.message, spec.data, spec.total)
        .anyMatch(name -> name != null && Names.fold(name).equals(folded));
  }

  /**
   * The allow-list for the whole envelope, if that for its data names a value beside it; else null.
   */
  Selection beside(Object envelope, Selection outputs) {
    if (!outputs.closed || spec.data == null) {
      return null;
    }
    for (Object key : envelope instanceof Map ? ((Map<?, ?>) envelope).keySet() : besideNames) {
      String name = key instanceof String ? Names.fold((String) key) : "";
      Selection node = outputs.children.get(name);
      if (node != null && node.named && !isDeclared(name)) {
        return wholes.computeIfAbsent(outputs, this::around);
      }
    }
    return null;
  }

  /** Each name holds both for the data and for what lies beside it. */
  private Selection around(Selection outputs) {
    Selection whole = new Selection();
    whole.allow(
        spec.total == null ? new String[] {spec.data} : new String[] {spec.data, spec.total});
    Selection inside = whole.at(spec.data);
    Selection spelledOut = outputs.children.get(Names.fold(spec.data));
    inside.closed = true;
    inside.children.putAll(
        (spelledOut != null && spelledOut.closed ? spelledOut : outputs).children);
    outputs.children.forEach(
        (name, node) -> {
          if (!isDeclared(name)) {
            whole.children.put(name, node);
          }
        });
    return whole;
  }

  private Object member(Object envelope, String name) {
    if (name == null) {
      return null;
    }
    return envelope instanceof Map
        ? ((Map<?, ?>) envelope).get(name)
        : getters.get(name).get(envelope);
  }

  /** The message, if it is text: any other object's {@code toString()} may print a secret. */
  String messageOf(Object envelope) {
    Object text = member(envelope, spec.message);
    return text instanceof String && !((String) text).isEmpty() ? (String) text : null;
  }

  @Override
  public Object open(Object envelope) {
    Object actual = member(envelope, spec.code);
    if (spec.code != null && (actual == null || !spec.okCodes.contains(Choices.code(actual)))) {
      boolean printable =
          actual == null || actual instanceof Enum || Reflect.isPlatform(actual.getClass());
      String text = messageOf(envelope);
      String reason =
          String.format(
              "%s (%s%s)",
              text == null ? "The call failed" : text, spec.code, printable ? " " + actual : "");
      throw Failures.reported(reason);
    }
    Object payload = member(envelope, spec.data);
    if (spec.total != null) {
      Object count = member(envelope, spec.total);
      return Page.enveloped(payload, count instanceof Number ? ((Number) count).longValue() : -1);
    }
    if (envelope instanceof Map) {
      // Such envelopes take further payload under any key.
      Map<Object, Object> rest = new LinkedHashMap<>((Map<?, ?>) envelope);
      rest.keySet().removeAll(Arrays.asList(spec.code, spec.message));
      if (rest.size() > (rest.containsKey(spec.data) ? 1 : 0)) {
        return new Outcome(payload, rest, null);
      }
    } else if (spec.data == null) {
      return new Outcome(envelope, null, null);
    }
    return payload != null ? payload : new Outcome(null, null, messageOf(envelope));
  }

  @Override
  public JavaType payload(JavaType declared, TypeModel types) {
    if (declared.is(Map.class)) {
      return JavaType.of(spec.total == null ? Object.class : List.class);
    }
    return spec.data == null ? null : types.bean(type).property(spec.data).typeOut(declared);
  }

  /** A success that is not opened further. */
  static final class Outcome {
    final Object payload;

    /** The payload with what lay beside it, for tools that do not restrict their rows; or null. */
    final Object everything;

    final String message;

    Outcome(Object payload, Object everything, String message) {
      this.payload = payload;
      this.everything = everything;
      this.message = message;
    }
  }
}
