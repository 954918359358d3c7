package io.github.mcpgraft.internal.model;

import java.lang.reflect.Member;
import java.lang.reflect.Proxy;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * All that one server knows of the host's types. Nothing here is static, so that no class loader
 * outlives its server.
 */
public final class TypeModel {

  private static final String[] MACHINERY = {
    "java.lang.Throwable",
    "java.lang.AutoCloseable",
    "java.lang.ClassLoader",
    "java.lang.Thread",
    "java.lang.annotation.Annotation",
    "java.lang.reflect.Type",
    "java.util.concurrent.Executor",
    "java.util.concurrent.Future",
    "javax.sql.CommonDataSource",
    "javax.servlet.ServletRequest",
    "javax.servlet.ServletResponse",
    "javax.servlet.http.HttpSession",
    "jakarta.servlet.ServletRequest",
    "jakarta.servlet.ServletResponse",
    "jakarta.servlet.http.HttpSession",
    "org.springframework.beans.factory.BeanFactory",
    "org.springframework.core.env.PropertyResolver",
    "org.springframework.core.io.InputStreamSource",
    "org.reactivestreams.Publisher",
    "groovy.lang.MetaClass"
  };

  /** A team's own converters, which also serve subclasses. */
  public final Map<Class<?>, Conversion> converters = new LinkedHashMap<>();

  /** The server's zone; null for the JVM's. */
  public volatile ZoneId zone;

  /** The scope of a result or an argument that no view applies to. */
  public final Scope root;

  /** The scope of what a mapper has written, where it has no further say. */
  public final Scope written = new Scope(null, false);

  final Mappers mappers;
  final ClassFiles classFiles = new ClassFiles();
  final Libraries libraries = new Libraries();
  private final Map<Class<?>, Kind> kinds = new ConcurrentHashMap<>();
  private final Map<Class<?>, Conversion> conversions = new ConcurrentHashMap<>();
  private volatile ZoneId defaultZone;

  /** All the host's mappers, as one. */
  public interface Mappers extends HostMapper {
    /** Those whose mix-ins may hide something, whether or not they decide. */
    List<HostMapper> withMixIns();
  }

  /** A model that asks these mappers. */
  public TypeModel(Mappers mappers) {
    this.mappers = mappers;
    root = new Scope(mappers, false);
  }

  /**
   * The server's zone. The JVM's is looked up only for a date, since its rules are slow to load.
   */
  public ZoneId zone() {
    if (zone == null && defaultZone == null) {
      defaultZone = ZoneId.systemDefault();
    }
    return zone != null ? zone : defaultZone;
  }

  /** The zone of a property's date: the team's, or else that of the mapper's format for dates. */
  public ZoneId propertyZone() {
    ZoneId mapped = zone == null ? mappers.formatZone() : null;
    return mapped != null ? mapped : zone();
  }

  /** The zone of a date whose pattern names none: the mapper's, unless the team has set one. */
  ZoneId patternZone() {
    ZoneId mapped = zone == null ? mappers.zone() : null;
    return mapped != null ? mapped : zone();
  }

  /** The scope under the {@code @JsonView} among a method's or parameter's annotations, if any. */
  public Scope viewOf(Annotated annotations) {
    List<Object> views = annotations.values("JsonView.value");
    if (views.size() > 1) {
      throw new Misuse("its @JsonView names " + views.size() + " classes. Give it one.");
    }
    return views.isEmpty() ? root : viewed((Class<?>) views.get(0), null);
  }

  /** The scope under a view and a provider of filters, of which either may be null. */
  public Scope viewed(Class<?> view, Object filters) {
    if (filters != null) {
      // Controllers make their filters anew for each response, so nothing can be kept.
      return new Scope(mappers.viewed(view, filters), true);
    }
    return view == null
        ? root
        : root.kept(Arrays.asList("view", view), () -> new Scope(mappers.viewed(view, null), true));
  }

  /** A class's properties, as results have them. */
  public Bean bean(Class<?> type) {
    return bean(type, root);
  }

  /** The same, in a scope. */
  public Bean bean(Class<?> type, Scope scope) {
    return described(type, scope, true);
  }

  /** A class's properties, as arguments have them. */
  public Bean beanIn(Class<?> type, Scope scope) {
    return described(type, scope, false);
  }

  private Bean described(Class<?> type, Scope scope, boolean out) {
    return scope.kept(
        Arrays.asList(type, out),
        () -> new BeanDescriber(this, Proxies.userClass(type), scope, out).describe());
  }

  /**
   * Whether a class is a library's with no sign that it is meant to be sent, such as a mapper's
   * annotation. Its getters may then give anything but its value.
   */
  public boolean isForeign(Class<?> type) {
    if (!isLibrary(type) || Reflect.is(type, "com.google.protobuf.Message")) {
      return false;
    }
    Bean bean = bean(type);
    Annotated all = new Annotated().add(bean.annotations.toArray());
    bean.properties.forEach(property -> all.add(property.annotations.toArray()));
    return bean.outline == null || all.only(bean.outline.mapper::understands).isEmpty();
  }

  /** Whether a class as a whole is ignored, or has a serializer that the mapper would not run. */
  public boolean isMarkedHidden(Class<?> type) {
    return !Reflect.isPlatform(type)
        && !Reflect.is(type, MACHINERY)
        && (bean(type).annotations.says(true, "JsonIgnoreType.value")
            || HidingMarks.nameSerializer(bean(type).marks));
  }

  private boolean isLibrary(Class<?> type) {
    return !Proxy.isProxyClass(type) && libraries.holds(Proxies.userClass(type));
  }

  /** What a class is. */
  public Kind kind(Class<?> type) {
    Kind kind = kinds.get(type);
    if (kind == null) {
      kind = classify(type);
      kinds.put(type, kind);
    }
    return kind;
  }

  /** The conversion of a class whose kind is {@code CONVERTED}. */
  public Conversion conversion(Class<?> type) {
    return conversions.get(type);
  }

  /** The choices of an enum. */
  public Choices choices(Class<?> type) {
    Class<?> declaring = type.isEnum() ? type : type.getSuperclass();
    return new Choices(declaring, root.shows(declaring));
  }

  /** A team's converter for a class, or null. */
  public Conversion converter(Class<?> type) {
    for (Class<?> supertype : Reflect.supertypes(Kind.boxed(type))) {
      if (converters.containsKey(supertype)) {
        return converters.get(supertype);
      }
    }
    return null;
  }

  private Kind classify(Class<?> type) {
    Kind builtIn = Kind.builtIn(type);
    Conversion conversion = converter(type);
    boolean platform = !Proxy.isProxyClass(type) && Reflect.isPlatform(type);
    boolean settled = builtIn != null && (platform || builtIn == Kind.ENUM || type.isArray());
    if (conversion == null && (!settled || builtIn == Kind.INSTANT || type == char[].class)) {
      conversion = Conversions.of(type);
    }
    if (conversion == null && builtIn == null && (platform || isLibrary(type))) {
      conversion = LibraryConversions.of(type);
    }
    if (conversion == null) {
      if (settled) {
        return builtIn;
      }
      if (platform || (builtIn == null && Reflect.is(type, MACHINERY))) {
        return Kind.OPAQUE;
      }
      conversion = valueConversion(type);
    }
    if (conversion == null) {
      return hostKind(type, builtIn);
    }
    conversions.put(type, conversion);
    return Kind.CONVERTED;
  }

  private Kind hostKind(Class<?> type, Kind builtIn) {
    if (builtIn == null && Iterable.class.isAssignableFrom(type) && isLibrary(type)) {
      return Kind.LIST;
    }
    if (isMarkedHidden(type)) {
      return Kind.OPAQUE;
    }
    if (builtIn != null) {
      return builtIn;
    }
    for (Property property : bean(type).properties) {
      if (property.open && !property.javaName.equals("empty")) {
        return Kind.BEAN;
      }
    }
    return Iterable.class.isAssignableFrom(type) ? Kind.LIST : Kind.BEAN;
  }

  /** For a class that the mapper writes as the value of one member. */
  private Conversion valueConversion(Class<?> type) {
    Outline outline = root.shows(type);
    Member member = outline == null ? null : outline.valueMember;
    if (member == null) {
      return null;
    }
    Conversion conversion =
        new Conversion(Reflect.valueType(member), Accessor.reading(member)::get, null, null);
    conversion.member = member.getName();
    return conversion;
  }

  /** The type that a {@code CONVERTED} one stands for. */
  public JavaType simpler(JavaType type) {
    return type.member(conversion(type.raw).simpler);
  }
}
