package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.model.TypeModel;
import java.util.HashSet;
import java.util.Set;

/** What a method's return type says of its result, once the wrappers are taken off. */
public final class DeclaredResult {
  private static final int MOST_LAYERS = 16;

  /** What is rendered: one value, or a list of rows. */
  public final JavaType payload;

  /** One row of the payload. */
  public final JavaType row;

  /** Whether the method gives nothing. */
  public final boolean isVoid;

  /** The folded names of the properties beside the data of its envelopes. */
  final Set<String> besideNames = new HashSet<>();

  DeclaredResult(JavaType returned, Class<?> rows, TypeModel types, Wrappers wrappers) {
    JavaType awaited = Futures.awaited(returned);
    JavaType inner = awaited == null ? returned : awaited;
    for (int layer = 0; layer < MOST_LAYERS; layer++) {
      Wrapper wrapper = wrappers.of(inner.raw);
      if (wrapper instanceof Envelope) {
        besideNames.addAll(((Envelope) wrapper).besideNames);
      }
      JavaType next = wrapper == null ? null : wrapper.payload(inner, types);
      inner = next == null ? inner : next;
    }
    Class<?> erased = inner.raw;
    isVoid = erased == void.class || erased == Void.class;
    Kind kind = types.kind(erased);
    boolean maybeEnvelope = kind == Kind.BEAN || (kind == Kind.MAP && !Reflect.isPlatform(erased));
    if (maybeEnvelope && !wrappers.isDeclared(erased) && Envelope.resembles(erased, types)) {
      String name = erased.getSimpleName();
      throw new Misuse(
          "it returns %s, which looks like an envelope, so a failure would read as success."
              + " Declare it with envelope(%s.class, e -> e.okWhen(\"code\","
              + " 200).message(\"msg\").data(\"data\")), or call notAnEnvelope(%s.class).",
          name, name, name);
    }
    if (rows != null && kind == Kind.STRING) {
      inner = JavaType.of(Object.class);
    } else if (rows != null && kind != Kind.ANY) {
      inner = kind == Kind.LIST ? JavaType.of(rows).list() : JavaType.of(rows);
    }
    payload = inner;
    row = rows != null ? JavaType.of(rows) : element(inner, types);
  }

  /** The type inside any lists and conversions. */
  static JavaType element(JavaType type, TypeModel types) {
    JavaType inner = type;
    for (int layer = 0; layer < MOST_LAYERS; layer++) {
      Kind kind = types.kind(inner.raw);
      if (kind != Kind.LIST && kind != Kind.CONVERTED) {
        break;
      }
      inner = kind == Kind.LIST ? inner.items() : types.simpler(inner);
    }
    return inner;
  }
}
