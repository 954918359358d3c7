package io.github.mcpgraft.internal.mapper;

import static io.github.mcpgraft.internal.mapper.Internals.field;
import static io.github.mcpgraft.internal.mapper.Internals.isA;
import static io.github.mcpgraft.internal.mapper.Internals.items;
import static io.github.mcpgraft.internal.mapper.Internals.optionalField;
import static io.github.mcpgraft.internal.mapper.Internals.unlessItFails;

import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.MappedProperty;
import io.github.mcpgraft.internal.model.Outline;
import io.github.mcpgraft.internal.model.Outline.Form;
import io.github.mcpgraft.internal.model.Outline.TagPlace;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.annotation.Annotation;
import java.lang.reflect.Member;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;

/** Reads from Jackson's serializer for a class what that class shows. */
final class JacksonWriting {
  /** What these do is in the serializer's answers. Any other is left to Jackson to carry out. */
  private static final List<String> FORESEEN =
      Arrays.asList(
          ("JacksonAnnotation JacksonAnnotationsInside JacksonInject JsonAlias JsonAnyGetter"
                  + " JsonAnySetter JsonDeserialize JsonFilter JsonGetter JsonIgnore"
                  + " JsonIgnoreProperties JsonIncludeProperties JsonManagedReference JsonMerge"
                  + " JsonProperty JsonPropertyDescription JsonSetter JsonUnwrapped JsonView")
              .split(" "));

  /** Jackson's own serializers that write something other than the value. */
  private static final String[] TRANSFORMING = {
    "BeanAsArraySerializer",
    "JacksonSerializableSerializer",
    "NullSerializer",
    "RawSerializer",
    "SerializableSerializer",
    "StdConvertingSerializer",
    "StdDelegatingSerializer"
  };

  private final JacksonMapper jackson;
  private final Internals in;

  JacksonWriting(JacksonMapper jackson) {
    this.jackson = jackson;
    in = jackson.internals;
  }

  Outline outline(Class<?> type) {
    Object whole = serializer(type, jackson.property);
    if (whole == null
        || (isA(whole, "UnknownSerializer")
            && jackson.isEnabled("SerializationFeature", "FAIL_ON_EMPTY_BEANS"))) {
      return null;
    }
    Object renaming =
        jackson.property == null ? null : optionalField(jackson.property, "_nameTransformer");
    Object serializer = renaming == null ? whole : in.call(whole, "unwrappingSerializer", renaming);
    Object tagger = renaming == null ? tagger(type) : null;
    Form form = isOwnCode(serializer, type) ? Form.OWN_CODE : Form.USUAL;
    Outline outline = new Outline(jackson, form, jackson.streams.writer(serializer, tagger));
    if (isA(serializer, "BeanSerializerBase", "UnknownSerializer")) {
      outline.form = form == Form.USUAL ? Form.PROPERTIES : form;
      addTag(outline, tagger);
    }
    if (isA(serializer, "BeanSerializerBase")) {
      addProperties(outline, serializer);
    } else if (isA(serializer, "JsonValueSerializer")) {
      Object accessor = field(serializer, "_accessor|_accessorMethod");
      boolean plain =
          tagger == null
              && (accessor instanceof Member
                  || !JacksonMapper.annotationsOf(accessor).has("JsonSerialize", "JsonFormat"));
      if (plain) {
        outline.valueMember =
            accessor instanceof Member ? (Member) accessor : in.call(accessor, "getMember");
      } else {
        outline.form = Form.OWN_CODE;
      }
    } else if (!items(optionalField(serializer, "_ignoredEntries")).isEmpty()
        || optionalField(serializer, "_includedEntries") != null) {
      outline.form = Form.OWN_CODE;
    }
    Object filter = optionalField(serializer, "_propertyFilterId|_filterId");
    if (filter != null) {
      outline.form = knowsFilter(filter) ? Form.OWN_CODE : Form.UNKNOWN_FILTER;
    }
    return outline;
  }

  private Object serializer(Class<?> type, Object property) {
    String finder = "findPrimaryPropertySerializer|findValueSerializer";
    return unlessItFails(
        () -> in.call(jackson.streams.provider(), finder, jackson.javaType(type), property));
  }

  private static boolean isOwnCode(Object serializer, Class<?> type) {
    boolean usualText =
        Reflect.isPlatform(type) || Reflect.startsWithAny(type.getName(), "org.joda.time.");
    return !JacksonMapper.isJacksons(serializer)
        || isA(serializer, TRANSFORMING)
        || (isA(serializer, "ToStringSerializer") && !usualText);
  }

  private Object tagger(Class<?> type) {
    Object javaType = jackson.javaType(type);
    Object provider = jackson.streams.provider();
    if (in.has(provider, "findTypeSerializer", javaType)) {
      return in.call(provider, "findTypeSerializer", javaType);
    }
    Object factory = in.call(jackson.mapper, "getSerializerFactory");
    return in.call(factory, "createTypeSerializer", jackson.writingConfig(), javaType);
  }

  private void addTag(Outline outline, Object tagger) {
    Object resolver = tagger == null ? null : in.call(tagger, "getTypeIdResolver");
    String place = resolver == null ? null : in.call(tagger, "getTypeInclusion").toString();
    if (place == null || place.equals("EXISTING_PROPERTY")) {
      return;
    }
    if (place.equals("EXTERNAL_PROPERTY")) {
      outline.form = Form.OWN_CODE;
      return;
    }
    outline.tagPlace = TagPlace.valueOf(place);
    outline.tagName = in.call(tagger, "getPropertyName");
    outline.tagOf =
        value ->
            in.has(resolver, "idFromValue", value)
                ? in.call(resolver, "idFromValue", value)
                : in.call(resolver, "idFromValue", jackson.streams.provider(), value);
  }

  private boolean knowsFilter(Object id) {
    Object provider = jackson.streams.provider();
    Object filters = in.call(provider, "getFilterProvider");
    if (filters == null) {
      return false;
    }
    String finder = "findPropertyFilter|findFilter";
    Object[] asked = {provider, id, null};
    Object[] arguments =
        in.has(filters, finder, asked)
            ? asked
            : in.has(filters, finder, id, null) ? new Object[] {id, null} : new Object[] {id};
    return unlessItFails(() -> in.call(filters, finder, arguments)) != null;
  }

  private void addProperties(Outline outline, Object serializer) {
    Object[] writers = field(serializer, "_props");
    Object[] viewable = field(serializer, "_filteredProps");
    Class<?> view = in.call(jackson.writingConfig(), "getActiveView");
    for (int i = 0; i < writers.length; i++) {
      if (view == null || viewable == null || (viewable[i] != null && isIn(view, writers[i]))) {
        outline.properties.add(property(writers[i]));
      }
    }
    Object any = optionalField(serializer, "_anyGetterWriter");
    if (any != null) {
      outline.properties.add(anyGetter(any));
    }
    Object identity = field(serializer, "_objectIdWriter");
    Object madeUp = identity == null ? null : field(identity, "propertyName");
    if (madeUp != null) {
      // Such an id counts the objects of one document. We spell out each, so it would mean nothing.
      MappedProperty id = new MappedProperty(in.call(madeUp, "getValue"), null);
      id.writer = bean -> Collections.singletonMap(id.name, new Object());
      outline.properties.add(id);
    }
    if (field(serializer, "_typeId") != null
        || (identity != null && Internals.<Boolean>field(identity, "alwaysAsId"))) {
      outline.form = Form.OWN_CODE;
    }
  }

  private boolean isIn(Class<?> view, Object writer) {
    List<Object> views = items(in.call(writer, "getViews"));
    return views.isEmpty()
        || views.stream().anyMatch(own -> ((Class<?>) own).isAssignableFrom(view));
  }

  private MappedProperty property(Object writer) {
    if (isA(writer, "AnyGetterWriter")) {
      return anyGetter(writer);
    }
    MappedProperty property = listed(in.call(writer, "getName"), in.call(writer, "getMember"));
    Object type = in.call(writer, "getType");
    Class<?> held = in.call(type, "getRawClass");
    Object assigned = in.call(writer, "getSerializer");
    Object serializer = assigned != null ? assigned : serializer(held, writer);
    Annotated annotations = property.annotations;
    Kind kind = Kind.builtIn(held);
    property.quoted =
        kind != null
            && kind.isNumber()
            && (isA(serializer, "ToStringSerializer")
                || annotations.says("STRING", "JsonFormat.shape"));
    property.spread = isA(writer, "UnwrappingBeanPropertyWriter");
    boolean plain =
        property.member != null
            && JacksonMapper.isJacksons(writer)
            && !(serializer != null && isOwnCode(serializer, held))
            && !holdsOwnCode(type, writer)
            && (!property.spread || isA(serializer, "BeanSerializerBase"))
            && areForeseen(annotations, property.quoted, holdsDates(type))
            && !jackson.isEnabled("MapperFeature", "USE_STATIC_TYPING");
    if (plain) {
      property.omits = omission(writer);
    } else {
      property.spread &= isA(serializer, "BeanSerializerBase");
      property.writer =
          jackson.streams.memberWriter(writer, "serializeAsProperty|serializeAsField");
    }
    if (property.spread
        || annotations.has("JsonIgnoreProperties", "JsonIncludeProperties", "JsonFilter")) {
      property.inner = jackson.inside(writer);
    }
    return property;
  }

  private MappedProperty listed(String name, Object member) {
    Member real = member == null ? null : in.call(member, "getMember");
    MappedProperty property = new MappedProperty(name, real);
    if (real != null) {
      property.annotations.add(JacksonMapper.annotationsOf(member).toArray());
    }
    return property;
  }

  private MappedProperty anyGetter(Object writer) {
    Object accessor = field(writer, "_anyGetter|_accessor");
    MappedProperty property = listed(in.call(accessor, "getName"), accessor);
    Object serializer = field(writer, "_anySerializer|_serializer|_mapSerializer");
    property.spread = true;
    if (!areForeseen(property.annotations, false, false)
        || property.annotations.has("JsonFilter", "JsonIgnoreProperties", "JsonInclude")
        || optionalField(writer, "_inclusionChecker") != null
        || (serializer != null && !JacksonMapper.isJacksons(serializer))) {
      property.writer = jackson.streams.memberWriter(writer, "getAndSerialize");
    }
    return property;
  }

  /**
   * A serializer for the items may look at the property's annotations, so it needs the property.
   */
  private boolean holdsOwnCode(Object type, Object writer) {
    Object content = in.call(type, "getContentType");
    if (content == null) {
      return false;
    }
    Class<?> item = in.call(content, "getRawClass");
    Object serializer = serializer(item, writer);
    return (serializer != null && isOwnCode(serializer, item)) || holdsOwnCode(content, writer);
  }

  private boolean holdsDates(Object type) {
    Object content = in.call(type, "getContentType");
    Class<?> held = in.call(type, "getRawClass");
    Kind kind = Kind.builtIn(held);
    return content != null
        ? holdsDates(content)
        : (kind != null && kind.isTemporal()) || held.getName().startsWith("org.joda.time.");
  }

  private boolean areForeseen(Annotated annotations, boolean quoted, boolean dates) {
    for (Annotation annotation : annotations.only(jackson::understands).toArray()) {
      String name = annotation.annotationType().getSimpleName();
      boolean foreseen;
      if (name.equals("JsonFormat")) {
        foreseen = quoted || (dates && annotations.says("##default", "JsonFormat.locale"));
      } else if (name.equals("JsonInclude")) {
        Object content = Annotated.attribute(annotation, "content");
        foreseen = content == null || content.toString().matches("ALWAYS|NON_NULL|USE_DEFAULTS");
      } else if (name.equals("JsonSerialize")) {
        foreseen = quoted && !annotations.says(true, "JsonRawValue.value");
      } else {
        foreseen = FORESEEN.contains(name);
      }
      if (!foreseen) {
        return false;
      }
    }
    return true;
  }

  private BiPredicate<Object, Object> omission(Object writer) {
    Object suppressed = field(writer, "_suppressableValue");
    if (suppressed == null) {
      return null;
    }
    if (suppressed != field(writer, "MARKER_FOR_EMPTY")) {
      return (bean, value) -> suppressed.equals(value);
    }
    Map<Class<?>, Object> serializers = new ConcurrentHashMap<>();
    return (bean, value) -> {
      if (value instanceof String) {
        return ((String) value).isEmpty();
      }
      Object serializer =
          serializers.computeIfAbsent(value.getClass(), type -> serializer(type, writer));
      if (serializer == null || isA(serializer, "BeanSerializerBase", "UnknownSerializer")) {
        return false;
      }
      Object provider = jackson.streams.provider();
      return in.has(serializer, "isEmpty", provider, value)
          ? in.<Boolean>call(serializer, "isEmpty", provider, value)
          : in.<Boolean>call(serializer, "isEmpty", value);
    };
  }
}
