package io.github.mcpgraft.internal.cli.scan;

import io.github.mcpgraft.internal.cli.Progress;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;

/** An application's classes, as data. None of them is ever loaded. */
final class Application {
  /** Whose code a package is: its first two names, or three where many teams share those two. */
  private static final Pattern OWNER =
      Pattern.compile(
          "(org/(springframework|apache|eclipse)|(io|com)/(github|gitee|google|alibaba)"
              + "|\\w\\w/(com|co|org|gov|edu))/[^/]+/|([^/]+/){1,2}");

  private static final Pattern XML_BEAN = Pattern.compile("\\sclass\\s*=\\s*[\"']([\\w.$]+)");
  private static final int MAX_SUPERTYPES = 64;

  private final Inputs inputs;
  private final Map<String, Inputs.Entry> files = new HashMap<>();
  private final Map<String, ClassNode> own = new TreeMap<>();
  private final Map<String, Optional<ClassNode>> whole = new HashMap<>();
  private final Map<String, List<ClassNode>> implementations = new HashMap<>();
  private final TreeSet<String> mentioned = new TreeSet<>();
  private final Set<String> xmlBeans = new HashSet<>();

  /** Own classes are those outside libraries and in their packages, or else in {@code packages}. */
  Application(Inputs inputs, List<String> packages) throws IOException {
    this.inputs = inputs;
    files.putAll(inputs.libraries);
    Progress progress = new Progress("Reading classes", inputs.direct.size());
    for (Map.Entry<String, Inputs.Entry> file : inputs.direct.entrySet()) {
      if (file.getKey().endsWith(".xml")) {
        readXml(file.getValue());
      } else {
        addOwn(file.getKey(), file.getValue());
      }
      progress.step();
    }
    Set<String> prefixes = new HashSet<>();
    packages.forEach(name -> prefixes.add(name.replace('.', '/').replaceFirst("/*$", "/")));
    if (packages.isEmpty()) {
      own.keySet().stream()
          .map(OWNER::matcher)
          .filter(Matcher::lookingAt)
          .forEach(m -> prefixes.add(m.group()));
    } else {
      own.keySet().removeIf(name -> prefixes.stream().noneMatch(name::startsWith));
    }
    addModules(prefixes);
    for (ClassNode type : own.values()) {
      if ((type.access & Opcodes.ACC_ABSTRACT) == 0) {
        for (String supertype : supertypes(new TypeName(type.name)).keySet()) {
          implementations.computeIfAbsent(supertype, name -> new ArrayList<>()).add(type);
        }
      }
    }
  }

  private void addModules(Set<String> prefixes) {
    List<String> names = new ArrayList<>(inputs.libraries.keySet());
    names.removeIf(name -> own.containsKey(name) || prefixes.stream().noneMatch(name::startsWith));
    Progress progress = new Progress("Reading the classes of modules", names.size());
    for (String name : names) {
      addOwn(name, inputs.libraries.get(name));
      progress.step();
    }
  }

  private void addOwn(String path, Inputs.Entry file) {
    parse(path, file, ClassReader.SKIP_CODE)
        .ifPresent(
            type -> {
              own.put(type.name, type);
              files.put(type.name, file);
              mentioned.add(String.valueOf(type.superName));
              mentioned.addAll(type.interfaces);
              mentioned.addAll(Marks.of(type).types());
              type.methods.forEach(method -> mentioned.addAll(Marks.of(method).types()));
            });
  }

  private void readXml(Inputs.Entry file) {
    try {
      String xml = new String(file.bytes(), StandardCharsets.ISO_8859_1);
      for (Matcher bean = XML_BEAN.matcher(xml); bean.find(); ) {
        xmlBeans.add(bean.group(1).replace('.', '/'));
      }
      if (xml.contains("springframework.org/schema/beans")) {
        mentioned.add("org/springframework/beans/");
      }
    } catch (IOException tooLarge) {
      // Data, then, and no configuration.
    }
  }

  private static Optional<ClassNode> parse(String path, Inputs.Entry file, int skipped) {
    try {
      ClassNode type = new ClassNode();
      new ClassReader(file.bytes()).accept(type, skipped);
      Soundness.check(type);
      return Optional.of(type);
    } catch (IOException | RuntimeException | StackOverflowError unreadable) {
      System.err.println(
          JavaText.comment("Skipped " + path + ", which cannot be read: " + unreadable));
      return Optional.empty();
    }
  }

  /** The application's own classes, without their code. */
  Collection<ClassNode> ownClasses() {
    return own.values();
  }

  boolean isOwn(String name) {
    return own.containsKey(name);
  }

  /** Any class in the input, with its code if that can be read; null if it is not there. */
  ClassNode find(String name) {
    Inputs.Entry file = files.get(name);
    return file == null
        ? null
        : whole
            .computeIfAbsent(name, key -> parse(name, file, ClassReader.SKIP_FRAMES))
            .orElse(own.get(name));
  }

  /** Own concrete classes that are of this type. */
  List<ClassNode> implementationsOf(String name) {
    return implementations.getOrDefault(name, Collections.emptyList());
  }

  /** Whether a library of this package is packed, extended or named in an annotation. */
  boolean uses(String packagePath) {
    return String.valueOf(mentioned.ceiling(packagePath)).startsWith(packagePath)
        || String.valueOf(inputs.libraries.ceilingKey(packagePath)).startsWith(packagePath);
  }

  boolean isWar() {
    return inputs.direct.keySet().stream().anyMatch(path -> path.contains("WEB-INF/"));
  }

  /** The text of {@code WEB-INF/web.xml}, or nothing. */
  String webXml() throws IOException {
    Inputs.Entry file = inputs.direct.get("WEB-INF/web.xml");
    return file == null ? "" : new String(file.bytes(), StandardCharsets.ISO_8859_1);
  }

  boolean isXmlBean(String name) {
    return xmlBeans.contains(name);
  }

  /** A type and all its supertypes by name, nearest first, with type variables filled in. */
  Map<String, TypeName> supertypes(TypeName type) {
    Map<String, TypeName> found = new LinkedHashMap<>();
    List<TypeName> queue = new ArrayList<>(Collections.singleton(type));
    for (int i = 0; i < queue.size() && found.size() < MAX_SUPERTYPES; i++) {
      TypeName next = queue.get(i);
      ClassNode node = isOwn(next.name) ? own.get(next.name) : find(next.name);
      if (found.putIfAbsent(next.name, next) == null && node != null) {
        queue.addAll(new Signature(node, next).supertypes);
      }
    }
    return found;
  }
}
