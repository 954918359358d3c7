package io.github.mcpgraft.mappers;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/**
 * The source text by which one version of a library is used. In an annotation, {@code %n} stands
 * for a new name, and {@code %p} for the name of some property.
 */
abstract class Dialect {
  /** As the folder of its jars is named, such as "jackson-2.8.8". */
  final String library;

  final List<String> onClass = new ArrayList<>();
  final List<String> onAnyProperty = new ArrayList<>();
  final List<String> onText = new ArrayList<>();
  final List<String> onNumber = new ArrayList<>();
  final List<String> onDate = new ArrayList<>();
  final List<String> onBean = new ArrayList<>();
  final List<String> onConstant = new ArrayList<>();

  /** Statements that set the mapper up, of which a host takes a few. */
  final List<String> settings = new ArrayList<>();

  /** The folders of the other libraries whose marks it mixes in. */
  final List<String> others = new ArrayList<>(Arrays.asList("marks"));

  /** Whether annotations may stand on methods too. */
  boolean annotatesMethods = true;

  Dialect(String library) {
    this.library = library;
    onAnyProperty.add("@javax.xml.bind.annotation.XmlTransient");
  }

  static Dialect of(String library) {
    if (library.startsWith("jackson")) {
      return new JacksonDialect(library);
    }
    return library.startsWith("gson") ? new GsonDialect(library) : new FastjsonDialect(library);
  }

  /** Whether the version is this one or newer. */
  boolean since(int major, int minor) {
    String[] parts = library.split("[-.]");
    int own = Integer.parseInt(parts[1]);
    return own > major || (own == major && Integer.parseInt(parts[2]) >= minor);
  }

  static void add(List<String> to, String... texts) {
    to.addAll(Arrays.asList(texts));
  }

  /** The imports, and the serializers that the annotations name. */
  abstract String prelude();

  /** The members of class {@code Host}: {@code mapper}, {@code write} and {@code read}. */
  abstract String host(String chosenSettings, boolean viewed);

  /** The annotation of a constructor that takes values, or null if the library has none. */
  String creator() {
    return null;
  }

  /** The annotation of such a constructor's parameter. */
  String parameter(String name) {
    return "";
  }

  /** Further members for a class. */
  String extras(Random random, String unique) {
    return "";
  }

  /** Whether it has views. */
  boolean hasViews() {
    return false;
  }
}
