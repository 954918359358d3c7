package io.github.mcpgraft.internal.mapper;

import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.CreatorDefaults;
import io.github.mcpgraft.internal.model.Creators;
import io.github.mcpgraft.internal.model.HostMapper;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.model.Outline;
import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.model.TypeModel;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Chooses the mapper that decides for a class: the application's, or else a default one of the
 * library whose annotations the class has, or of the first library that is there.
 */
public final class Mappers implements TypeModel.Mappers {
  /** Each library's main class, and the package of its annotations. */
  private static final String[][] LIBRARIES = {
    {JacksonMapper.CLASSES[1], "tools.jackson."},
    {JacksonMapper.CLASSES[0], "com.fasterxml.jackson."},
    {JacksonMapper.CLASSES[1], "com.fasterxml.jackson."},
    {Fastjson2Mapper.CLASS, "com.alibaba.fastjson2."},
    {Fastjson1Mapper.CLASS, "com.alibaba.fastjson."},
    {GsonMapper.CLASS, "com.google.gson."}
  };

  private final List<HostMapper> others = new ArrayList<>();
  private final Map<Class<?>, HostMapper> defaults = new ConcurrentHashMap<>();
  private final HostMapper protobuf = new ProtobufMapper();
  private HostMapper named;

  /** Has this mapper, or the one in this message converter, decide. */
  public void choose(Object mapper) {
    named = adapt(mapper);
    if (named == null) {
      throw new Misuse(
          "jsonMapper(...) needs an ObjectMapper, a Gson, or a FastJsonConfig, SerializeConfig or ObjectWriterProvider, but was given "
              + (mapper == null ? null : "a " + mapper.getClass().getName())
              + ".");
    }
  }

  /** Whether {@link #choose} would take an object. */
  public static boolean isMapper(Object mapper) {
    return adapt(mapper) != null;
  }

  /** Adds a Jackson mapper whose mix-ins may hide something. If it is the only one, it decides. */
  public void add(Object mapper) {
    if (!Reflect.is(mapper.getClass(), JacksonMapper.CLASSES)) {
      throw new Misuse(
          "mixInsFrom(...) needs a Jackson ObjectMapper, but was given a %s.",
          mapper.getClass().getName());
    }
    others.add(new JacksonMapper(mapper));
  }

  private static HostMapper adapt(Object mapper) {
    Class<?> type = mapper == null ? Object.class : mapper.getClass();
    if (Reflect.is(type, JacksonMapper.CLASSES)) {
      return new JacksonMapper(mapper);
    }
    if (Reflect.is(type, GsonMapper.CLASS)) {
      return new GsonMapper(mapper);
    }
    if (Internals.isA(mapper, "FastJsonConfig", "SerializeConfig", "ObjectWriterProvider")) {
      boolean second = type.getName().contains("fastjson2");
      return fastjson(
          Reflect.load(second ? Fastjson2Mapper.CLASS : Fastjson1Mapper.CLASS, type), mapper);
    }
    for (String getter : "getObjectMapper getMapper getGson getFastJsonConfig".split(" ")) {
      if (Reflect.method(type, getter) != null) {
        return adapt(Reflect.call(mapper, getter));
      }
    }
    return null;
  }

  private static HostMapper fastjson(Class<?> json, Object settings) {
    // Version 2 has a jar with the classes of version 1, which pass everything on.
    boolean first =
        json.getName().equals(Fastjson1Mapper.CLASS)
            && Internals.<String>field(json, "VERSION").startsWith("1.");
    return first
        ? new Fastjson1Mapper(json, settings)
        : new Fastjson2Mapper(Reflect.load(Fastjson2Mapper.CLASS, json), settings);
  }

  private HostMapper chosen() {
    return named != null || others.size() != 1 ? named : others.get(0);
  }

  @Override
  public List<HostMapper> withMixIns() {
    List<HostMapper> all = new ArrayList<>(others);
    if (named != null) {
      all.add(named);
    }
    return all;
  }

  @Override
  public Outline shows(Class<?> type) {
    return ask(type, chosen(), mapper -> mapper.shows(type));
  }

  @Override
  public Outline takes(JavaType type) {

    // A library's tree is read by that library, whichever mapper the application has.
    boolean tree = type.raw.getName().matches(".*\\.(gson|jackson\\.databind)\\..*");
    Outline outline = ask(type.raw, tree ? null : chosen(), mapper -> mapper.takes(type));
    // Without its module, a mapper would pass over a Kotlin constructor and the defaults in it.
    boolean blind =
        Outline.is(outline, Outline.Form.PROPERTIES)
            && outline.assumed
            && CreatorDefaults.isKotlin(type.raw)
            && (outline.constructor == null || outline.constructor.getParameterCount() == 0);
    return blind ? null : outline;
  }

  private Outline ask(Class<?> type, HostMapper chosen, Function<HostMapper, Outline> question) {
    HostMapper mapper = chosen != null ? chosen : byDefault(type);
    Outline outline = mapper == null ? null : question.apply(mapper);
    if (ProtobufMapper.isMessage(type) && !Outline.is(outline, Outline.Form.OWN_CODE)) {
      return question.apply(protobuf);
    }
    if (outline != null) {
      outline.assumed = chosen == null;
    }
    return outline;
  }

  /** A default mapper has no code of the host's for the platform's classes, so none is made. */
  private HostMapper byDefault(Class<?> type) {
    if (Reflect.isPlatform(type)) {
      return null;
    }
    List<String> names = annotationNames(type);
    names.add(type.getName());
    Class<?> first = null;
    for (String[] library : LIBRARIES) {
      Class<?> main = Reflect.load(library[0], type);
      if (main != null && names.stream().anyMatch(name -> name.startsWith(library[1]))) {
        return defaultOf(main);
      }
      first = first != null || library == LIBRARIES[0] ? first : main;
    }
    return first == null ? null : defaultOf(first);
  }

  private HostMapper defaultOf(Class<?> library) {
    return defaults.computeIfAbsent(
        library,
        main -> {
          if (Arrays.asList(JacksonMapper.CLASSES).contains(main.getName())) {
            return JacksonMapper.byDefault(main);
          }
          return main.getName().equals(GsonMapper.CLASS)
              ? new GsonMapper(create(main))
              : fastjson(main, null);
        });
  }

  private static List<String> annotationNames(Class<?> type) {
    Annotated all = Annotated.ofClass(type);
    for (Class<?> owner : Reflect.supertypes(type)) {
      List<AnnotatedElement> members = new ArrayList<>(Arrays.asList(owner.getDeclaredFields()));
      members.addAll(Arrays.asList(owner.getDeclaredMethods()));
      members.addAll(Arrays.asList(owner.getDeclaredConstructors()));
      members.forEach(member -> all.add(member.getAnnotations()));
    }
    List<String> names = new ArrayList<>();
    for (Annotation annotation : all.toArray()) {
      names.add(annotation.annotationType().getName());
    }
    return names;
  }

  static Object create(Class<?> type) {
    return Creators.create(Reflect.open(blankConstructor(type)));
  }

  static Constructor<?> blankConstructor(Class<?> type) {
    try {
      return type.getDeclaredConstructor();
    } catch (NoSuchMethodException e) {
      throw Reflect.rethrow(e);
    }
  }

  @Override
  public boolean understands(Annotation annotation) {
    return false;
  }

  @Override
  public ZoneId zone() {
    return chosen() == null ? null : chosen().zone();
  }

  @Override
  public ZoneId formatZone() {
    return chosen() == null ? null : chosen().formatZone();
  }

  /** Views are Jackson's, and hide what they hide whichever mapper the application has. */
  @Override
  public HostMapper viewed(Class<?> view, Object filters) {
    HostMapper jackson = chosen();
    Class<?> from = view != null ? view : filters.getClass();
    for (String name : JacksonMapper.CLASSES) {
      Class<?> main = jackson instanceof JacksonMapper ? null : Reflect.load(name, from);
      jackson = main == null ? jackson : defaultOf(main);
    }
    if (!(jackson instanceof JacksonMapper)) {
      throw new Misuse(
          "it has a @JsonView, but there is no Jackson mapper to apply it. Remove it.");
    }
    return jackson.viewed(view, filters);
  }
}
