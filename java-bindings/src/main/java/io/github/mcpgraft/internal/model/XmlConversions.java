package io.github.mcpgraft.internal.model;

import java.lang.reflect.Constructor;
import java.util.function.Function;
import javax.xml.datatype.DatatypeConfigurationException;
import javax.xml.datatype.DatatypeFactory;
import javax.xml.namespace.QName;

/** The values in classes that are generated from an XML schema. */
public final class XmlConversions {
  private static final String[] ELEMENTS = {
    "javax.xml.bind.JAXBElement", "jakarta.xml.bind.JAXBElement"
  };

  private XmlConversions() {}

  /** The conversion for a class, or null. It goes by names, so as not to load XML's classes. */
  static Conversion of(Class<?> type) {
    Class<?> element = Reflect.supertype(type, ELEMENTS);
    if (element != null) {
      return new Conversion(
          element.getTypeParameters()[0], value -> Reflect.call(value, "getValue"), null, null);
    }
    // One class holds dates, times and parts of dates, so only its text says exactly what it is.
    if (Reflect.is(type, "javax.xml.datatype.XMLGregorianCalendar")) {
      return Conversions.text(
          "ISO 8601 date or time", Object::toString, v -> factory().newXMLGregorianCalendar(v));
    }
    if (Reflect.is(type, "javax.xml.datatype.Duration")) {
      return Conversions.text("duration", Object::toString, v -> factory().newDuration(v));
    }
    return type.getName().equals("javax.xml.namespace.QName")
        ? Conversions.text(null, Object::toString, QName::valueOf)
        : null;
  }

  /** Makes a {@code JAXBElement} for a property with these annotations; null for any other type. */
  public static Function<Object, Object> element(
      JavaType type, Annotated annotations, String name) {
    if (Reflect.supertype(type.raw, ELEMENTS) != type.raw) {
      return null;
    }
    String namespace = annotations.text("XmlElementRef.namespace");
    String declared = annotations.text("XmlElementRef.name");
    QName qualified =
        new QName(namespace, declared == null || declared.startsWith("##") ? name : declared);
    Class<?> content = type.argument(type.raw, 0).raw;
    try {
      Constructor<?> make = type.raw.getConstructor(QName.class, Class.class, Object.class);
      return value -> Creators.create(make, qualified, content, value);
    } catch (NoSuchMethodException e) {
      throw Reflect.rethrow(e);
    }
  }

  private static DatatypeFactory factory() {
    try {
      return DatatypeFactory.newInstance();
    } catch (DatatypeConfigurationException e) {
      throw Reflect.rethrow(e);
    }
  }
}
