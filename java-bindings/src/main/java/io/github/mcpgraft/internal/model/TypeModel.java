package io.github.mcpgraft.internal.model;

import io.github.mcpgraft.internal.bridge.NativeNames;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.lang.reflect.Type;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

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

  final ClassFiles classFiles = new ClassFiles();

  private final Function<Class<?>, Class<?>> mixIns;

  private final Map<Class<?>, Bean> beans = new ConcurrentHashMap<>();
  private final Map<Class<?>, Kind> kinds = new ConcurrentHashMap<>();
  private final Map<Class<?>, Conversion> conversions = new ConcurrentHashMap<>();

  /** A model that honours the mix-ins of the host's mapper. */
  public TypeModel(Function<Class<?>, Class<?>> mixIns) {
    this.mixIns = mixIns;
  }

  Class<?> mixIn(Class<?> type) {
    return mixIns.apply(type);
  }

  /**
   * The server's zone. The JVM's is looked up only for a date, since its rules are slow to load.
   */
  ZoneId zone() {
    if (zone == null) {
      zone = ZoneId.systemDefault();
    }
    return zone;
  }

  /** A class's properties. */
  public Bean bean(Class<?> type) {
    Bean bean = beans.get(type);
    if (bean == null) {
      beans.putIfAbsent(type, new BeanScanner(this, Proxies.userClass(type)).scan());
      bean = beans.get(type);
    }
    return bean;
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
    return new Choices(declaring, bean(declaring).valueMember);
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
    boolean settled = builtIn != null && Reflect.isPlatform(type);
    if (conversion == null && (!settled || builtIn == Kind.INSTANT || type == char[].class)) {
      conversion = Conversions.of(type);
    }
    if (conversion == null) {
      if (settled || builtIn == Kind.ENUM || type.isArray()) {
        return builtIn;
      }
      if (!Proxy.isProxyClass(type) && Reflect.isPlatform(type)) {
        return Kind.OPAQUE;
      }
      conversion = valueConversion(type, builtIn);
    }
    if (conversion == null) {
      return hostKind(type, builtIn);
    }
    conversions.put(type, conversion);
    return Kind.CONVERTED;
  }

  private Kind hostKind(Class<?> type, Kind builtIn) {
    if (builtIn == null && Reflect.is(type, MACHINERY)) {
      return Kind.OPAQUE;
    }
    Annotated annotations = builtIn == null ? bean(type).annotations : Annotated.ofClass(type);
    if (annotations.says(true, "JsonIgnoreType.value")
        || JsonRules.hasHostSerializer(annotations)) {
      return Kind.OPAQUE;
    }
    if (builtIn != null) {
      return builtIn;
    }
    for (Property property : bean(type).properties) {
      if (property.shown && !property.javaName.equals("empty")) {
        return Kind.BEAN;
      }
    }
    return Iterable.class.isAssignableFrom(type) ? Kind.LIST : Kind.BEAN;
  }

  private Conversion valueConversion(Class<?> type, Kind builtIn) {
    Member member = builtIn != null || Reflect.is(type, MACHINERY) ? null : bean(type).valueMember;
    if (member == null) {
      return null;
    }
    Type value = genericType(member);
    Executable creator =
        new Creators(this, bean(type)).fromValue(JavaType.of(type).member(value).raw);
    return new Conversion(
        value,
        NativeNames.isSecret(member.getName()) ? secret -> null : Accessor.reading(member)::get,
        creator == null ? null : simple -> Creators.create(creator, simple),
        null);
  }

  /** The type that a {@code CONVERTED} one stands for. */
  public JavaType simpler(JavaType type) {
    return type.member(conversion(type.raw).simpler);
  }

  /** The type that a property takes. */
  public JavaType typeIn(JavaType owner, Property property) {
    Executable taker = property.position >= 0 ? bean(owner.raw).creator : property.setter;
    return owner.member(
        taker == null
            ? property.field.getGenericType()
            : taker.getGenericParameterTypes()[Math.max(property.position, 0)]);
  }

  static Type genericType(Member member) {
    return member instanceof Method
        ? ((Method) member).getGenericReturnType()
        : ((Field) member).getGenericType();
  }
}
