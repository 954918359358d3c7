package io.github.mcpgraft.internal.mapper;

import static io.github.mcpgraft.internal.mapper.Internals.field;
import static io.github.mcpgraft.internal.mapper.Internals.items;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.SmallJson;
import io.github.mcpgraft.internal.model.Accessor;
import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.HostMapper;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.MappedProperty;
import io.github.mcpgraft.internal.model.Outline;
import io.github.mcpgraft.internal.model.Outline.Form;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.annotation.Annotation;
import java.lang.reflect.Array;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Proxy;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;

/** What fastjson 1 and 2 share. Each has its own objects for a class's writer and reader. */
abstract class FastjsonMapper implements HostMapper {
  /** What these attributes do is in the library's list of properties. */
  private static final List<String> FORESEEN =
      Arrays.asList(
          ("alphabetic alternateNames asm deserialize ignores includes name naming ordinal orders"
                  + " required serialize skipTransient typeKey")
              .split(" "));

  /** The features that change which properties are written, or what stands for one. */
  private static final String RESHAPING =
      "BeanToArray|FieldBased|Ignore(Empty|ErrorGetter|NonFieldGetter|NoneSerializable)"
          + "|NotWrite(DefaultValue|EmptyArray)|WriteClassName|WriteBooleanAsNumber";

  final Internals in = new Internals();

  /** The library's {@code JSON} class. */
  final Class<?> json;

  /** The filters and features that the web layer writes with. */
  final List<Object> filters = new ArrayList<>();

  final List<Object> features = new ArrayList<>();

  FastjsonMapper(Class<?> json) {
    this.json = json;
  }

  /** The library's writer for a class, or null. */
  abstract Object writer(Class<?> type);

  /** The library's reader for a type, or null. */
  abstract Object reader(Type type);

  /** The objects that describe a writer's properties; null if it is not a bean's. */
  abstract List<Object> written(Object writer);

  /** Whether filters are attached to a bean's writer. */
  abstract boolean isFiltered(Object writer, Class<?> type);

  /** The objects that describe a reader's properties; null if it is not a bean's. */
  abstract List<Object> read(Object reader);

  /** Writes a value through these filters. */
  abstract String write(Object value, List<Object> through);

  /** Reads a value. */
  abstract Object parse(String text, Type type);

  /** The name of the interface for a filter that is asked before a property is read. */
  abstract String preFilter();

  @Override
  public boolean understands(Annotation annotation) {
    // Version 2 reads the annotations of version 1, but not their serializers.
    return annotation.annotationType().getName().startsWith(json.getPackage().getName() + ".");
  }

  @Override
  public Outline shows(Class<?> type) {
    Object writer = writer(type);
    if (writer == null) {
      return null;
    }
    List<Object> fields = type.isEnum() || Reflect.isPlatform(type) ? null : written(writer);
    Form form = fields != null ? Form.PROPERTIES : isHosts(writer) ? Form.OWN_CODE : Form.USUAL;
    Outline outline = new Outline(this, form, value -> SmallJson.read(write(value, filters)));
    boolean reshaped = fields == null && Kind.builtIn(type) == Kind.MAP && !filters.isEmpty();
    for (Object info : items(fields)) {
      MappedProperty property = property(info);
      boolean own = holds(Reflect.valueType(property.member), held -> isHosts(writer(held)));
      if (own || !isForeseen(property, info, "deserialize.*|parseFeatures")) {
        property.writer =
            bean -> Json.asObject(SmallJson.read(write(bean, only(bean, property.name))));
      }
      reshaped |= property.annotations.says(true, "JSONField.value");
      property.spread = property.annotations.says(true, "JSONField.unwrapped");
      outline.properties.add(property);
    }
    if (fields != null) {
      reshaped |=
          !filters.isEmpty()
              || isFiltered(writer, type)
              || features.stream().anyMatch(feature -> feature.toString().matches(RESHAPING))
              || !isForeseen(classAnnotations(type), "deserialize.*|parseFeatures|builder");
    }
    outline.form = reshaped ? Form.OWN_CODE : outline.form;
    return outline;
  }

  @Override
  public Outline takes(JavaType type) {
    Type generic = type.generic();
    Object reader = reader(generic);
    if (reader == null) {
      return null;
    }
    List<Object> fields = type.raw.isEnum() || Reflect.isPlatform(type.raw) ? null : read(reader);
    Form form = fields != null ? Form.PROPERTIES : isHosts(reader) ? Form.OWN_CODE : Form.USUAL;
    Outline outline = new Outline(this, form, value -> parse(SmallJson.text(value), generic));
    if (fields == null) {
      return outline;
    }
    Annotated annotations = classAnnotations(type.raw);
    boolean creator = Arrays.stream(type.raw.getDeclaredConstructors()).anyMatch(this::isCreator);
    creator |= Arrays.stream(type.raw.getDeclaredMethods()).anyMatch(this::isCreator);
    if (creator || !isForeseen(annotations, "seri?al.*|write.*|typeName|disableReferenceDetect")) {
      outline.form = Form.OWN_CODE;
      return outline;
    }
    outline.constructor = Internals.unlessItFails(() -> Mappers.blankConstructor(type.raw));
    if (outline.constructor == null) {
      return null;
    }
    for (Object info : fields) {
      MappedProperty property = property(info);
      boolean own = holds(Reflect.valueType(property.member), held -> isHosts(reader(held)));
      Field stored = field(info, "field");
      if (property.annotations.says(true, "JSONField.unwrapped")) {
        outline.form = Form.OWN_CODE;
      }
      if (own || !isForeseen(property, info, "seri?al.*|write.*|label|jsonDirect|value")) {
        if (stored == null) {
          stored = fieldBehind(type.raw, property.member);
        }
        if (stored == null) {
          outline.form = Form.OWN_CODE;
          continue;
        }
        Accessor value = Accessor.reading(stored);
        Accessor store = Accessor.writing((Member) stored);
        // The library reads the one property into a blank bean, through its setter.
        property.reader =
            sent -> value.get(outline.run.apply(Collections.singletonMap(property.name, sent)));
        property.setter = store::set;
      }
      outline.properties.add(property);
    }
    outline.ignores = key -> true;
    return outline;
  }

  private boolean isCreator(Executable executable) {
    return new Annotated().add(executable.getAnnotations()).has("JSONCreator");
  }

  private static Field fieldBehind(Class<?> type, Member setter) {
    for (Class<?> owner : Reflect.supertypes(type)) {
      for (Field field : owner.getDeclaredFields()) {
        if (("set" + field.getName()).equalsIgnoreCase(setter.getName())) {
          return field;
        }
      }
    }
    return null;
  }

  private MappedProperty property(Object info) {
    Method method = field(info, "method");
    Field field = field(info, "field");
    MappedProperty property =
        new MappedProperty(field(info, "fieldName|name"), method != null ? method : field);
    Annotation mixedIn = in.optional(info, "getAnnotation");
    if (mixedIn != null) {
      property.annotations.add(mixedIn);
    }
    if (method != null) {
      property.annotations.add(method.getAnnotations());
    }
    if (field != null) {
      property.annotations.add(field.getAnnotations());
    }
    return property;
  }

  private Annotated classAnnotations(Class<?> type) {
    Class<?> mixIn = mixIn(type);
    return Annotated.ofClass(type).add(mixIn == null ? new Annotation[0] : mixIn.getAnnotations());
  }

  /** Whether nothing but a date's pattern changes the value of a property. */
  boolean isForeseen(MappedProperty property, Object info, String irrelevant) {
    Kind kind = Kind.builtIn(field(info, "fieldClass"));
    boolean date = kind != null && kind.isTemporal();
    return isForeseen(property.annotations, date ? irrelevant + "|format" : irrelevant);
  }

  /** Whether every attribute is as by default, but for those that are foreseen or irrelevant. */
  private static boolean isForeseen(Annotated annotations, String irrelevant) {
    for (Annotation annotation : annotations.toArray()) {
      Class<?> type = annotation.annotationType();
      for (Method attribute : type.getDeclaredMethods()) {
        String name = attribute.getName();
        if (type.getName().startsWith("com.alibaba.fastjson")
            && !FORESEEN.contains(name)
            && !name.matches(irrelevant)
            && !Objects.deepEquals(
                Annotated.attribute(annotation, name), attribute.getDefaultValue())) {
          return false;
        }
      }
    }
    return true;
  }

  private static boolean holds(Type type, Predicate<Class<?>> test) {
    if (type instanceof ParameterizedType) {
      return Arrays.stream(((ParameterizedType) type).getActualTypeArguments())
          .anyMatch(argument -> holds(argument, test));
    }
    return type instanceof Class && type != Object.class && test.test((Class<?>) type);
  }

  /** The classes that the library generates are in its packages too. */
  static boolean isHosts(Object codec) {
    return codec != null
        && (!codec.getClass().getName().startsWith("com.alibaba.fastjson")
            || Internals.isA(codec, "ToStringSerializer"));
  }

  /** The filters, with one more that lets only one property of this bean through. */
  private List<Object> only(Object bean, String name) {
    Class<?> filter = Reflect.load(preFilter(), json);
    List<Object> through = new ArrayList<>(filters);
    through.add(
        Proxy.newProxyInstance(
            filter.getClassLoader(),
            new Class<?>[] {filter},
            (proxy, method, asked) -> asked[1] != bean || name.equals(asked[2])));
    return through;
  }

  /** Objects as an array of one of the library's classes. */
  Object array(String className, List<Object> items) {
    return items.toArray((Object[]) Array.newInstance(Reflect.load(className, json), 0));
  }
}
