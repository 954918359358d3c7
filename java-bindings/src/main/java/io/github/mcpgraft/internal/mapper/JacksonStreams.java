package io.github.mcpgraft.internal.mapper;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.SmallJson;
import java.io.StringWriter;
import java.util.Collections;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Runs Jackson's serializers and deserializers. Each value gets a stream of its own, so that
 * nothing that the host's code leaves there reaches another.
 */
final class JacksonStreams {
  private static final String SET_CURRENT = "assignCurrentValue|setCurrentValue";
  private static final int USUAL_LENGTH = 32;

  private final JacksonMapper jackson;
  private final Internals in;

  /** What opens the streams: in Jackson 2 the mapper's factory, and in 3 the mapper. */
  private final Object factory;

  private final NamedMethod createProvider;
  private final NamedMethod createGenerator;
  private final NamedMethod startObject;
  private final NamedMethod endObject;
  private final NamedMethod createParser;
  private final NamedMethod createContext;
  private final NamedMethod nextToken;
  private final NamedMethod nextValue;
  private final NamedMethod closeGenerator = new NamedMethod("close");
  private final NamedMethod closeParser = new NamedMethod("close");

  JacksonStreams(JacksonMapper jackson) {
    this.jackson = jackson;
    in = jackson.internals;
    Object mapper = jackson.mapper;
    factory = in.has(mapper, "getFactory") ? in.call(mapper, "getFactory") : mapper;
    createProvider = in.method("_serializerProvider|_serializationContext");
    createGenerator = in.method("createGenerator");
    startObject = in.method("writeStartObject");
    endObject = in.method("writeEndObject");
    createParser = in.method("createParser");
    createContext = in.method("createDeserializationContext");
    nextToken = in.method("nextToken");
    nextValue = in.method("nextValue");
  }

  /** A provider serves one thread at a time. */
  Object provider() {
    return createProvider.call(jackson.mapper, jackson.writingConfig());
  }

  /** Has a serializer write a value, with its type tag if there is a tagger. */
  Function<Object, Object> writer(Object serializer, Object tagger) {
    boolean members = in.call(serializer, "isUnwrappingSerializer");
    NamedMethod write = new NamedMethod(tagger == null ? "serialize" : "serializeWithType");
    return value -> {
      StringWriter text = new StringWriter(USUAL_LENGTH);
      Object out = open(text, members);
      if (tagger == null) {
        write.call(serializer, value, out, provider());
      } else {
        write.call(serializer, value, out, provider(), tagger);
      }
      return finish(out, text, members);
    };
  }

  /** Has a property's writer write its members from a bean, with the method of this name. */
  Function<Object, Map<String, Object>> memberWriter(Object writer, String method) {
    NamedMethod write = new NamedMethod(method);
    NamedMethod setCurrent = new NamedMethod(SET_CURRENT);
    return bean -> {
      StringWriter text = new StringWriter(USUAL_LENGTH);
      Object out = open(text, true);
      // A masking serializer often looks at the bean to decide.
      tell(setCurrent, out, bean);
      write.call(writer, bean, out, provider());
      Object written = finish(out, text, true);
      return written instanceof Map
          ? Json.asObject(written)
          : Collections.singletonMap(in.call(writer, "getName"), written);
    };
  }

  private Object open(StringWriter text, boolean members) {
    Object out = createGenerator.call(factory, text);
    if (members) {
      startObject.call(out);
    }
    return out;
  }

  private Object finish(Object out, StringWriter text, boolean members) {
    if (members) {
      endObject.call(out);
    }
    closeGenerator.call(out);
    try {
      return SmallJson.read(text.toString());
    } catch (IllegalArgumentException notJson) {
      // As when a serializer writes nothing. A bare object has no form, so it is named as withheld.
      return new Object();
    }
  }

  /** Tells a generator or parser which bean it is in. Before 2.5, neither could be asked. */
  private static void tell(NamedMethod setCurrent, Object stream, Object bean) {
    if (setCurrent.isIn(stream, bean)) {
      setCurrent.call(stream, bean);
    }
  }

  /** A context for finding deserializers. */
  Object context() {
    return context(createParser.call(factory, ""), false);
  }

  /** A context serves one thread at a time. */
  private Object context(Object parser, boolean exact) {
    Object config = jackson.readingConfig();
    if (exact) {
      Object decimals = jackson.constant("DeserializationFeature", "USE_BIG_DECIMAL_FOR_FLOATS");
      config = in.call(config, "with", decimals);
    }
    return createContext.isIn(jackson.mapper, parser, config)
        ? createContext.call(jackson.mapper, parser, config)
        : in.call(jackson.mapper, "_deserializationContext", config, parser);
  }

  /** Has a deserializer read a value; if {@code exact}, with no fraction as a double. */
  Function<Object, Object> reader(Object deserializer, boolean exact) {
    NamedMethod read = new NamedMethod("deserialize");
    return json -> {
      Object parser = createParser.call(factory, SmallJson.text(json));
      try {
        nextToken.call(parser);
        return read.call(deserializer, parser, context(parser, exact));
      } finally {
        closeParser.call(parser);
      }
    };
  }

  /**
   * Has a property read its value as it would inside a bean, at which its deserializer may look.
   * The function takes the bean and the JSON.
   */
  BiFunction<Object, Object, Object> memberReader(Object settable, boolean sets) {
    String opening = "{" + SmallJson.text(in.call(settable, "getName")) + ":";
    NamedMethod read = new NamedMethod(sets ? "deserializeAndSet" : "deserialize");
    NamedMethod setCurrent = new NamedMethod(SET_CURRENT);
    return (bean, json) -> {
      Object parser = createParser.call(factory, opening + SmallJson.text(json) + "}");
      try {
        nextToken.call(parser);
        tell(setCurrent, parser, bean);
        nextValue.call(parser);
        Object context = context(parser, false);
        return sets
            ? read.call(settable, parser, context, bean)
            : read.call(settable, parser, context);
      } finally {
        closeParser.call(parser);
      }
    };
  }
}
