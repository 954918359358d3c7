package io.github.mcpgraft.internal.mapper;

import static io.github.mcpgraft.internal.mapper.Internals.field;
import static io.github.mcpgraft.internal.mapper.Internals.isA;
import static io.github.mcpgraft.internal.mapper.Internals.items;
import static io.github.mcpgraft.internal.mapper.Internals.optionalField;
import static io.github.mcpgraft.internal.mapper.Internals.unlessItFails;

import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.Creator;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.MappedProperty;
import io.github.mcpgraft.internal.model.Outline;
import io.github.mcpgraft.internal.model.Outline.Form;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.annotation.Annotation;
import java.lang.reflect.Executable;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Reads from Jackson's deserializer for a class what that class takes. */
final class JacksonReading {
  /** Jackson's own deserializers that make something other than the value. */
  private static final String[] TRANSFORMING = {
    "BeanAsArrayBuilderDeserializer",
    "BeanAsArrayDeserializer",
    "StdConvertingDeserializer",
    "StdDelegatingDeserializer"
  };

  private final JacksonMapper jackson;
  private final Internals in;

  JacksonReading(JacksonMapper jackson) {
    this.jackson = jackson;
    in = jackson.internals;
  }

  Outline outline(JavaType type) {
    Object javaType = jackson.javaType(type.generic());
    Object root =
        unlessItFails(
            () -> in.call(jackson.streams.context(), "findRootValueDeserializer", javaType));
    if (root == null) {
      return null;
    }
    boolean tagged = isA(root, "TypeWrappedDeserializer");
    Object own =
        jackson.property != null
            ? contextual(javaType)
            : tagged ? field(root, "_deserializer") : root;
    // Jackson's trees would hold a fraction as a double.
    boolean exact = type.raw.getSimpleName().endsWith("Node");
    Outline outline =
        new Outline(
            jackson,
            isOwnCode(own) ? Form.OWN_CODE : Form.USUAL,
            jackson.streams.reader(tagged ? root : own, exact));
    boolean bean = outline.form == Form.USUAL && isA(own, "BeanDeserializerBase");
    boolean made = bean && addProperties(outline, type.raw, own);
    if (tagged && outline.form != Form.OWN_CODE) {
      return addSubtypes(outline, type.raw, field(root, "_typeDeserializer"));
    }
    return (bean && !made) || isA(own, "AbstractDeserializer", "UnsupportedTypeDeserializer")
        ? null
        : outline;
  }

  /** The deserializer for a value in a property. An unwrapped one has names of its own. */
  private Object contextual(Object javaType) {
    Object member = in.call(jackson.property, "getMember");
    return JacksonMapper.annotationsOf(member).has("JsonUnwrapped")
        ? in.call(jackson.property, "getValueDeserializer")
        : in.call(
            jackson.streams.context(),
            "findContextualValueDeserializer",
            javaType,
            jackson.property);
  }

  private boolean isOwnCode(Object deserializer) {
    if (deserializer == null) {
      return false;
    }
    if (isA(deserializer, "UntypedObjectDeserializer")) {
      // It keeps a deserializer for a kind of JSON only where the host has its own.
      return Stream.of("string", "number", "map", "list")
          .anyMatch(kind -> optionalField(deserializer, "_" + kind + "Deserializer") != null);
    }
    return !JacksonMapper.isJacksons(deserializer)
        || isA(deserializer, TRANSFORMING)
        || isOwnCode(optionalField(deserializer, "_valueDeserializer|_elementDeserializer"));
  }

  /** False if Jackson has no way to make the class. */
  private boolean addProperties(Outline outline, Class<?> type, Object deserializer) {
    Object maker = field(deserializer, "_valueInstantiator");
    Object build = optionalField(deserializer, "_buildMethod");
    boolean byValues = in.call(maker, "canCreateFromObjectWith");
    boolean blank = in.call(maker, "canCreateUsingDefault");
    Object creator = in.call(maker, byValues ? "getWithArgsCreator" : "getDefaultCreator");
    List<Object> parameters = items(in.call(deserializer, "creatorProperties"));
    boolean delegates = optionalField(deserializer, "_delegateDeserializer") != null;
    if (delegates || (!byValues && !blank)) {
      outline.readsFrom = delegates ? delegateClass(maker) : scalarClass(maker);
      outline.form = Form.OWN_CODE;
      // Jackson takes a lone number or text for the whole of any class with such a constructor.
      return outline.readsFrom != null && (delegates || !isWrittenAsBean(type));
    }
    if (creator == null
        || !JacksonMapper.isJacksons(maker)
        || (build != null && byValues)
        || field(deserializer, "_externalTypeIdHandler") != null
        || !items(field(deserializer, "_injectables")).isEmpty()
        || parameters.stream().anyMatch(p -> in.call(p, "getInjectableValueId") != null)) {
      outline.form = Form.OWN_CODE;
      return true;
    }
    outline.form = Form.PROPERTIES;
    Executable executable = in.call(creator, "getMember");
    List<BiFunction<Object, Object, Object>> steps = new ArrayList<>();
    for (Object settable : taken(deserializer, parameters)) {
      MappedProperty property =
          property(
              settable,
              parameters.contains(settable),
              byValues ? null : Creator.calling(executable));
      if (unwrapped(deserializer).contains(settable)) {
        property.spread = true;
        property.inner = jackson.inside(settable, openKeys(deserializer));
      }
      if (parameters.contains(settable)) {
        property.position = in.call(settable, "getCreatorIndex");
        property.type = executable.getGenericParameterTypes()[property.position];
      } else if (build != null) {
        property.position = steps.size();
        property.type = Reflect.valueType(property.member);
        steps.add((builder, value) -> in.call(settable, "setAndReturn", builder, value));
      }
      outline.properties.add(property);
    }
    if (build == null) {
      outline.constructor = executable;
      Class<?> made = in.call(field(deserializer, "_beanType"), "getRawClass");
      outline.implementation = made == type ? null : made;
    } else {
      Creator start = Creator.calling(executable);
      Method finish = Reflect.open(in.<Method>call(build, "getMember"));
      outline.creator =
          Creator.building(
              () -> start.make(null, null), steps, builder -> Reflect.invoke(finish, builder));
    }
    List<Object> ignorable = items(field(deserializer, "_ignorableProps"));
    boolean lenient =
        Internals.<Boolean>field(deserializer, "_ignoreAllUnknown")
            || !jackson.isEnabled("DeserializationFeature", "FAIL_ON_UNKNOWN_PROPERTIES");
    outline.ignores = key -> lenient || ignorable.contains(key);
    return true;
  }

  private boolean isWrittenAsBean(Class<?> type) {
    List<Executable> makers = new ArrayList<>(Arrays.asList(type.getDeclaredConstructors()));
    makers.addAll(Arrays.asList(type.getDeclaredMethods()));
    return Outline.is(jackson.shows(type), Form.PROPERTIES)
        && makers.stream()
            .noneMatch(maker -> new Annotated().add(maker.getAnnotations()).has("JsonCreator"));
  }

  private Class<?> delegateClass(Object maker) {
    return in.call(in.call(maker, "getDelegateType", jackson.readingConfig()), "getRawClass");
  }

  private Class<?> scalarClass(Object maker) {
    if (in.<Boolean>call(maker, "canCreateFromString")) {
      return String.class;
    }
    for (String number : new String[] {"Int", "Long", "Double", "BigInteger", "BigDecimal"}) {
      if (Boolean.TRUE.equals(in.optional(maker, "canCreateFrom" + number))) {
        return BigDecimal.class;
      }
    }
    return null;
  }

  /** The properties that Jackson sets under the active view, the creator's first. */
  private List<Object> taken(Object deserializer, List<Object> parameters) {
    List<Object> all = new ArrayList<>(parameters);
    for (Object settable : items(in.call(deserializer, "properties"))) {
      if (!isA(in.call(settable, "getMember"), "AnnotatedParameter")) {
        all.add(settable);
      }
    }
    all.addAll(unwrapped(deserializer));
    Set<String> seen = new HashSet<>();
    Predicate<String> open = openKeys(deserializer);
    Class<?> view = in.call(jackson.readingConfig(), "getActiveView");
    List<Object> taken = new ArrayList<>();
    for (Object settable : all) {
      String name = in.call(settable, "getName");
      if (seen.add(name)
          && open.test(name)
          && !Boolean.TRUE.equals(in.optional(settable, "isIgnorable"))
          && (view == null || in.<Boolean>call(settable, "visibleInView", view))) {
        taken.add(settable);
      }
    }
    return taken;
  }

  /** The keys that neither this class nor one that it is unwrapped into passes over. */
  private Predicate<String> openKeys(Object deserializer) {
    List<Object> ignored = items(field(deserializer, "_ignorableProps"));
    Collection<?> included = optionalField(deserializer, "_includableProps");
    return jackson.reaches.and(
        key -> !ignored.contains(key) && (included == null || included.contains(key)));
  }

  private static List<Object> unwrapped(Object deserializer) {
    Object handler = field(deserializer, "_unwrappedPropertyHandler");
    return items(handler == null ? null : field(handler, "_properties"));
  }

  /** The blank creator makes a bean for deserializers to look at; it is null if there is none. */
  private MappedProperty property(Object settable, boolean parameter, Creator blank) {
    Object member = in.call(settable, "getMember");
    Member real = parameter || member == null ? null : in.call(member, "getMember");
    MappedProperty property = new MappedProperty(in.call(settable, "getName"), real);
    Annotated annotations = property.annotations.add(JacksonMapper.annotationsOf(member).toArray());
    Kind kind = Kind.builtIn(in.call(in.call(settable, "getType"), "getRawClass"));
    boolean reshaped =
        annotations.says("ARRAY", "JsonFormat.shape") && (kind == null || !kind.isTemporal());
    if (isA(settable, "MergingSettableBeanProperty") && !parameter) {
      // What is sent is merged with what the bean holds, so only then can it be read.
      property.reader = json -> json;
      property.setter = jackson.streams.memberReader(settable, true)::apply;
    } else if (isOwnCode(in.call(settable, "getValueDeserializer"))
        || reshaped
        || annotations.only(jackson::understands).has("JsonDeserialize", "JsonTypeInfo")) {
      BiFunction<Object, Object, Object> reader = jackson.streams.memberReader(settable, false);
      property.reader = json -> reader.apply(blank == null ? null : blank.make(null, null), json);
    } else if (annotations.has("JsonIgnoreProperties", "JsonIncludeProperties")) {
      property.inner = jackson.inside(settable);
    }
    if (isA(settable, "ManagedReferenceProperty") && !parameter) {
      // This also points each child back at its parent.
      property.setter = (bean, value) -> in.call(settable, "set", bean, value);
    }
    return property;
  }

  private Outline addSubtypes(Outline outline, Class<?> type, Object typeReader) {
    Object resolver = in.call(typeReader, "getTypeIdResolver");
    outline.tagsNameClasses =
        isA(resolver, "ClassNameIdResolver") && !isA(typeReader, "AsDeductionTypeDeserializer");
    Map<String, Object> named = resolver == null ? null : optionalField(resolver, "_idToType");
    if (named != null) {
      new TreeMap<>(named)
          .forEach((tag, subtype) -> outline.subtypes.put(tag, in.call(subtype, "getRawClass")));
    } else if (outline.tagsNameClasses) {
      // A caller chooses among the classes that are listed, and never names one.
      addListed(outline, type, isA(resolver, "MinimalClassNameIdResolver") ? resolver : null);
    }
    outline
        .subtypes
        .values()
        .removeIf(c -> !type.isAssignableFrom(c) || Modifier.isAbstract(c.getModifiers()));
    Object place = in.call(typeReader, "getTypeInclusion");
    outline.tagName = in.call(typeReader, "getPropertyName");
    boolean asProperty = String.valueOf(place).matches("(EXISTING_)?PROPERTY");
    if (asProperty && outline.tagName != null && !outline.subtypes.isEmpty()) {
      outline.tagPlace = Outline.TagPlace.PROPERTY;
      return outline;
    }
    outline.form = Form.OWN_CODE;
    outline.properties.clear();
    return outline.tagsNameClasses ? null : outline;
  }

  private void addListed(Outline outline, Class<?> type, Object abbreviator) {
    List<Object> classes = new ArrayList<>();
    classes.add(type);
    for (Object listed : Annotated.ofClass(type).values("JsonSubTypes.value")) {
      classes.add(Annotated.attribute((Annotation) listed, "value"));
    }
    String prefix = abbreviator == null ? null : field(abbreviator, "_basePackagePrefix");
    for (Object listed : classes) {
      String name = ((Class<?>) listed).getName();
      boolean abbreviated = prefix != null && name.startsWith(prefix);
      outline.subtypes.put(
          abbreviated ? name.substring(prefix.length() - 1) : name, (Class<?>) listed);
    }
  }
}
