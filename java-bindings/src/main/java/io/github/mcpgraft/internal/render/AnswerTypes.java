package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Names;
import io.github.mcpgraft.internal.model.Property;
import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.model.TypeModel;
import java.util.HashSet;
import java.util.Set;

/** What a handler's return type says of an endpoint's answer. */
final class AnswerTypes {
  private static final int MOST_LAYERS = 16;
  private static final String[] LATER = {
    "java.util.concurrent.Callable", "org.springframework.web.context.request.async.WebAsyncTask"
  };
  private static final String[] ONE = {
    "java.util.Optional", "org.springframework.http.HttpEntity", Published.MONO
  };

  /** The body as the mapper gets it. */
  final JavaType whole;

  /** What lies inside its envelopes and pages, and one row of that. */
  final JavaType payload;

  final JavaType row;

  /** The folded names of the envelopes' own properties. */
  final Set<String> outerNames = new HashSet<>();

  /** The body is an envelope or a page, or may be one. */
  final boolean isEnveloped;

  private final TypeModel types;

  AnswerTypes(JavaType returned, ResultRules rules, TypeModel types, Wrappers wrappers) {
    this.types = types;
    JavaType inner = returned;
    for (int layer = 0; layer < MOST_LAYERS; layer++) {
      Class<?> holder = Reflect.supertype(inner.raw, LATER);
      holder = holder != null ? holder : Reflect.supertype(inner.raw, ONE);
      JavaType next = holder != null ? inner.argument(holder, 0) : Futures.awaited(inner);
      inner = next == null ? inner : next;
    }
    Kind kind = inner.raw == void.class ? Kind.OPAQUE : types.kind(inner.raw);
    whole = kind == Kind.OPAQUE ? JavaType.of(Object.class) : inner;
    inner = whole;
    for (int layer = 0; layer < MOST_LAYERS; layer++) {
      Wrapper wrapper = wrappers.of(inner.raw);
      JavaType next =
          wrapper != null
              ? wrapper.payload(inner, types)
              : wrappers.isDeclared(inner.raw) ? null : undeclared(inner, rules.selection);
      if (next == null) {
        break;
      } else if (types.kind(inner.raw) == Kind.BEAN) {
        types.bean(inner.raw).properties.forEach(one -> outerNames.add(Names.fold(one.name)));
      }
      inner = next;
    }
    payload = inner;
    row = rules.rows != null ? JavaType.of(rules.rows) : DeclaredResult.element(inner, types);
    isEnveloped = payload != whole || types.kind(whole.raw) != Kind.BEAN;
  }

  /** What an envelope or a page holds, if the engine will know it by its keys; else null. */
  private JavaType undeclared(JavaType type, Selection outputs) {
    Kind kind = types.kind(type.raw);
    if (kind == Kind.MAP && !Reflect.isPlatform(type.raw) && Envelope.resembles(type.raw, types)) {
      return JavaType.of(Object.class);
    } else if (kind != Kind.BEAN) {
      return null;
    }
    Property rows = find(type, "rows|list|records|content|items|data");
    if (rows != null
        && types.kind(rows.sourceClass()) == Kind.LIST
        && find(type, "total|totalelements|totalcount|recordstotal|totalrows|count") != null
        && find(type, "id") == null
        && outputs.child(rows.javaName, rows.name) == null
        && (find(type, "page.*|size|current|code") != null
            || type.raw.getSimpleName().matches(".*(Page|Result|List|Table|Grid).*"))) {
      return rows.typeOut(type);
    }
    Property data = find(type, "data|result|content|rows|obj|payload|body");
    boolean isFlagged =
        data != null && find(type, "success|ok|code") != null && find(type, "id") == null;
    if (!Envelope.resembles(type.raw, types) && !(isFlagged && isGeneric(data))) {
      return null;
    }
    return data == null ? JavaType.of(Object.class) : data.typeOut(type);
  }

  private static boolean isGeneric(Property data) {
    return data.sourceClass() == Object.class;
  }

  private Property find(JavaType type, String foldedNames) {
    for (Property property : types.bean(type.raw).properties) {
      if (property.open && Names.fold(property.name).matches(foldedNames)) {
        return property;
      }
    }
    return null;
  }
}
