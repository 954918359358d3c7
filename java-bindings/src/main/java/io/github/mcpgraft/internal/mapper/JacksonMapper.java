package io.github.mcpgraft.internal.mapper;

import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.HostMapper;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Outline;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.text.DateFormat;
import java.time.ZoneId;
import java.util.Map;
import java.util.TimeZone;
import java.util.function.Predicate;

/** An {@code ObjectMapper} of Jackson 2.2 to 3, under a view or inside one property if need be. */
final class JacksonMapper implements HostMapper {
  static final String[] CLASSES = {
    "com.fasterxml.jackson.databind.ObjectMapper", "tools.jackson.databind.ObjectMapper"
  };

  /** The modules that Spring registers when it finds them. Others change what a class shows. */
  private static final String USUAL_MODULES = "(Jdk8|JavaTime|Joda|ParameterNames|Kotlin)Module";

  final Internals internals;
  final Object mapper;

  /** The active view, or null. */
  final Class<?> view;

  /** Jackson's own object for the property that holds the value, or null. */
  final Object property;

  /** The keys that reach an unwrapped value, past the objects around it. */
  final Predicate<String> reaches;

  /** Runs its serializers and deserializers. */
  final JacksonStreams streams;

  private final Object filters;
  private final String databind;
  private final NamedMethod getWritingConfig;
  private final NamedMethod getReadingConfig;

  JacksonMapper(Object mapper) {
    this(new Internals(), mapper, null, null, null, key -> true);
  }

  private JacksonMapper(
      Internals internals,
      Object mapper,
      Class<?> view,
      Object filters,
      Object property,
      Predicate<String> reaches) {
    this.internals = internals;
    this.mapper = mapper;
    this.view = view;
    this.filters = filters;
    this.property = property;
    this.reaches = reaches;
    getWritingConfig = internals.method("getSerializationConfig|serializationConfig");
    getReadingConfig = internals.method("getDeserializationConfig|deserializationConfig");
    streams = new JacksonStreams(this);
    databind = Reflect.supertype(mapper.getClass(), CLASSES).getName().replace("ObjectMapper", "");
  }

  /** A mapper as Spring would set it up. */
  static JacksonMapper byDefault(Class<?> type) {
    JacksonMapper jackson = new JacksonMapper(Mappers.create(type));
    if (type.getName().equals(CLASSES[0])) {
      Internals internals = jackson.internals;
      Object unviewed = jackson.constant("MapperFeature", "DEFAULT_VIEW_INCLUSION");
      internals.call(jackson.mapper, "configure", unviewed, false);
      // The shared ones would keep the host's classes after it has been undeployed.
      internals.call(jackson.mapper, "setTypeFactory", jackson.create("type.TypeFactory"));
      internals.call(
          jackson.mapper,
          "setAnnotationIntrospector",
          jackson.create("introspect.JacksonAnnotationIntrospector"));
      Object modules = internals.call(type, "findModules", type.getClassLoader());
      for (Object module : Internals.items(modules)) {
        if (module.getClass().getSimpleName().matches(USUAL_MODULES)) {
          internals.call(jackson.mapper, "registerModule", module);
        }
      }
    }
    return jackson;
  }

  private Object create(String className) {
    return Mappers.create(Reflect.load(databind + className, mapper.getClass()));
  }

  @Override
  public Outline shows(Class<?> type) {
    return new JacksonWriting(this).outline(type);
  }

  @Override
  public Outline takes(JavaType type) {
    return new JacksonReading(this).outline(type);
  }

  /** Jackson lets a caller set a back reference, and so move a row to another parent. We do not. */
  @Override
  public boolean understands(Annotation annotation) {
    String name = annotation.annotationType().getName();
    return Reflect.startsWithAny(name, "com.fasterxml.jackson.annotation.", databind)
        && !name.endsWith(".JsonBackReference");
  }

  @Override
  public ZoneId zone() {
    return internals.<TimeZone>call(writingConfig(), "getTimeZone").toZoneId();
  }

  @Override
  public ZoneId formatZone() {
    DateFormat format = internals.call(readingConfig(), "getDateFormat");
    TimeZone zone = format.getCalendar() == null ? null : format.getCalendar().getTimeZone();
    if (Internals.isA(format, "StdDateFormat")) {
      zone = Internals.field(format, "_timezone");
    }
    return zone == null ? null : zone.toZoneId();
  }

  @Override
  public HostMapper viewed(Class<?> activeView, Object filterProvider) {
    return new JacksonMapper(internals, mapper, activeView, filterProvider, null, key -> true);
  }

  @Override
  public Class<?> mixIn(Class<?> type) {
    return internals.call(writingConfig(), "findMixInClassFor", type);
  }

  /** This mapper for the value of one property. */
  JacksonMapper inside(Object holder) {
    return inside(holder, key -> true);
  }

  /** The same for an unwrapped value, which gets only these keys. */
  JacksonMapper inside(Object holder, Predicate<String> keys) {
    return new JacksonMapper(internals, mapper, view, filters, holder, keys);
  }

  Object writingConfig() {
    Object config = inView(getWritingConfig.call(mapper));
    return filters == null ? config : internals.call(config, "withFilters", filters);
  }

  Object readingConfig() {
    return inView(getReadingConfig.call(mapper));
  }

  private Object inView(Object config) {
    return view == null ? config : internals.call(config, "withView", view);
  }

  Object javaType(Type type) {
    return internals.call(mapper, "constructType", type);
  }

  Object constant(String features, String name) {
    return Internals.field(Reflect.load(databind + features, mapper.getClass()), name);
  }

  boolean isEnabled(String features, String name) {
    return internals.call(mapper, "isEnabled", constant(features, name));
  }

  /** The annotations that Jackson has gathered for one of its members, which may be null. */
  static Annotated annotationsOf(Object member) {
    Object gathered = member == null ? null : Internals.field(member, "_annotations");
    Map<?, Annotation> byClass =
        gathered == null ? null : Internals.field(gathered, "_annotations");
    return byClass == null
        ? new Annotated()
        : new Annotated().add(byClass.values().toArray(new Annotation[0]));
  }

  /** Whether an object is Jackson's or a well-known module's, and so does nothing unforeseen. */
  static boolean isJacksons(Object object) {
    return Reflect.startsWithAny(
        object.getClass().getName(),
        "com.fasterxml.jackson.",
        "tools.jackson.",
        "org.openapitools.jackson.");
  }
}
