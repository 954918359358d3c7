package io.github.mcpgraft.internal.cli.scan;

import io.github.mcpgraft.internal.cli.common.Progress;
import io.github.mcpgraft.internal.model.HostMapper;
import io.github.mcpgraft.internal.model.HostMethod;
import io.github.mcpgraft.internal.model.HostObject;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Outline;
import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.model.TypeModel;
import java.io.IOException;
import java.lang.annotation.Annotation;
import java.lang.annotation.AnnotationFormatError;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** An application's classes: their outlines for the model, and their code as data. */
final class Application {
  /** Whose code a package is: its first two names, or three where many teams share those two. */
  private static final Pattern OWNER =
      Pattern.compile(
          "(org/(springframework|apache|eclipse)|(io|com)/(github|gitee|google|alibaba)"
              + "|\\w\\w/(com|co|org|gov|edu))/[^/]+/|([^/]+/){1,2}");

  private static final Pattern XML_BEAN = Pattern.compile("\\sclass\\s*=\\s*[\"']([\\w.$]+)");

  final TypeModel types = new TypeModel(new NoMapper());

  final CallGraph graph = new CallGraph(this);

  /** The MyBatis mappers, by their paths. */
  final Map<String, Inputs.Entry> mapperFiles = new TreeMap<>();

  private Statements statements;
  private final Inputs inputs;
  private final Map<String, Inputs.Entry> files = new HashMap<>();
  private final OutlineLoader loader = new OutlineLoader(files::get);
  private final Set<String> own = new TreeSet<>();
  private final Map<Class<?>, List<MethodNode>> code = new HashMap<>();
  private final Map<Class<?>, List<Class<?>>> implementations = new HashMap<>();
  private final TreeSet<String> mentioned = new TreeSet<>();
  private final Set<String> xmlBeans = new HashSet<>();

  /** Own classes are those outside libraries and in their packages, or else in {@code packages}. */
  Application(Inputs inputs, List<String> packages) throws IOException {
    this.inputs = inputs;
    files.putAll(inputs.libraries);
    Progress progress = new Progress("Reading classes", inputs.direct.size());
    for (Map.Entry<String, Inputs.Entry> file : inputs.direct.entrySet()) {
      if (file.getKey().endsWith(".xml")) {
        readXml(file.getKey(), file.getValue(), true);
      } else {
        addOwn(file.getKey(), file.getValue());
      }
      progress.step();
    }
    inputs.libraryXml.forEach((path, file) -> readXml(path, file, false));
    Set<String> prefixes = new HashSet<>();
    packages.forEach(name -> prefixes.add(name.replace('.', '/').replaceFirst("/*$", "/")));
    if (packages.isEmpty()) {
      own.stream()
          .map(OWNER::matcher)
          .filter(Matcher::lookingAt)
          .forEach(m -> prefixes.add(m.group()));
    } else {
      own.removeIf(name -> prefixes.stream().noneMatch(name::startsWith));
    }
    addModules(prefixes);
    forEachOwn(
        type -> {
          if (!Modifier.isAbstract(type.getModifiers())) {
            for (Class<?> supertype : Reflect.supertypes(type)) {
              implementations.computeIfAbsent(supertype, key -> new ArrayList<>()).add(type);
            }
          }
        });
    // Nothing can be said of a class that was too damaged to load.
    own.removeIf(name -> load(name).isSynthetic());
  }

  private void addModules(Set<String> prefixes) {
    List<String> names = new ArrayList<>(inputs.libraries.keySet());
    names.removeIf(name -> own.contains(name) || prefixes.stream().noneMatch(name::startsWith));
    Progress progress = new Progress("Reading the classes of modules", names.size());
    for (String name : names) {
      addOwn(name, inputs.libraries.get(name));
      progress.step();
    }
  }

  private void addOwn(String path, Inputs.Entry file) {
    reading(
        path,
        () -> {
          ClassNode type = parse(file, ClassReader.SKIP_CODE);
          loader.add(type);
          own.add(type.name);
          files.put(type.name, file);
          mentioned.add(type.superName);
          mentioned.addAll(type.interfaces);
          mention(type.visibleAnnotations);
          type.methods.forEach(method -> mention(method.visibleAnnotations));
        });
  }

  private void mention(List<AnnotationNode> annotations) {
    if (annotations != null) {
      annotations.forEach(annotation -> mentioned.add(annotation.desc.substring(1)));
    }
  }

  private void readXml(String path, Inputs.Entry file, boolean isOwn) {
    try {
      String xml = new String(file.bytes(), StandardCharsets.ISO_8859_1);
      if (xml.contains("<mapper") && xml.contains("namespace")) {
        mapperFiles.put(path, file);
      }
      for (Matcher bean = XML_BEAN.matcher(xml); isOwn && bean.find(); ) {
        xmlBeans.add(bean.group(1));
      }
      if (isOwn && xml.contains("springframework.org/schema/beans")) {
        mentioned.add("org/springframework/beans/");
      }
    } catch (IOException tooLarge) {
      // Data, then, and no configuration.
    }
  }

  static ClassNode parse(Inputs.Entry file, int skipped) throws IOException {
    ClassNode type = new ClassNode();
    new ClassReader(file.bytes()).accept(type, skipped);
    return type;
  }

  /** Work on the scanned files. */
  interface Reading {
    void run() throws IOException;
  }

  /** Damage to a class shows only when that part is used. It costs the one thing, not the scan. */
  static boolean reading(String what, Reading work) {
    try {
      work.run();
      return true;
    } catch (IOException
        | RuntimeException
        | LinkageError
        | AnnotationFormatError
        | StackOverflowError unreadable) {
      System.err.println(
          YamlText.comment("Skipped " + what + ", which cannot be read: " + unreadable));
      return false;
    }
  }

  /** Visits the application's own classes in order of name, and drops any that cannot be read. */
  void forEachOwn(Consumer<Class<?>> visitor) {
    own.removeIf(name -> !reading(name, () -> visitor.accept(load(name))));
  }

  Statements statements() {
    statements = statements == null ? new Statements(this) : statements;
    return statements;
  }

  int size() {
    return own.size();
  }

  /** The outline of one of the application's own classes, by its internal name. */
  Class<?> load(String name) {
    return loader.load(name.replace('/', '.'));
  }

  boolean isOwn(String name) {
    return own.contains(name);
  }

  boolean isOwn(Class<?> type) {
    return isOwn(Type.getInternalName(type));
  }

  /** The methods of one of its own classes, with their code; none if that cannot be read. */
  List<MethodNode> code(Class<?> type) {
    return code.computeIfAbsent(
        type,
        key -> {
          String name = Type.getInternalName(type);
          List<MethodNode> methods = new ArrayList<>();
          if (isOwn(name)) {
            reading(
                name,
                () -> methods.addAll(parse(files.get(name), ClassReader.SKIP_FRAMES).methods));
          }
          return methods;
        });
  }

  /** The methods that a class and its own supertypes declare, in the order of their files. */
  Map<HostMethod, MethodNode> methodsOf(Class<?> type) {
    HostObject object = HostObject.ofClass(types, type);
    Map<HostMethod, MethodNode> methods = new LinkedHashMap<>();
    for (Class<?> declarer : Reflect.supertypes(type)) {
      for (MethodNode node : code(declarer)) {
        for (HostMethod method : object.overloads(node.name)) {
          if (method.method.getDeclaringClass() == declarer
              && Code.descriptor(method.method).equals(node.desc)) {
            methods.put(method, node);
          }
        }
      }
    }
    return methods;
  }

  /** Own concrete classes that are of this type. */
  List<Class<?>> implementationsOf(Class<?> type) {
    return implementations.getOrDefault(type, Collections.emptyList());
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

  boolean isXmlBean(Class<?> type) {
    return xmlBeans.contains(type.getName());
  }

  /** The application's mapper cannot be asked without running it, so its classes are JavaBeans. */
  private static final class NoMapper implements TypeModel.Mappers {
    @Override
    public Outline shows(Class<?> type) {
      return null;
    }

    @Override
    public Outline takes(JavaType type) {
      return null;
    }

    @Override
    public boolean understands(Annotation annotation) {
      return false;
    }

    @Override
    public List<HostMapper> withMixIns() {
      return Collections.emptyList();
    }
  }
}
