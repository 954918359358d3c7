package io.github.mcpgraft.internal.cli.scan;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.signature.SignatureReader;
import org.objectweb.asm.signature.SignatureVisitor;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Loads outlines of an application's classes, for the model that a server uses too. An outline has
 * a class's declarations and none of its code, so nothing of the application can run. An empty
 * class stands in for each one that is not at hand.
 */
final class OutlineLoader extends ClassLoader {
  /** Starts the name of a stand-in that cannot have the real name. */
  static final String STAND_IN = "standin/";

  private static final String OBJECT = "java/lang/Object";
  private static final String TEXTS = "[Ljava/lang/String;";
  private static final int INTERFACE = Opcodes.ACC_INTERFACE | Opcodes.ACC_ABSTRACT;
  private static final Pattern JDK_CLASS =
      Pattern.compile("(?<=^|(?<![\\w/])[BCDFIJSZ]{0,255}L)java/[\\w/$]+");

  private final Function<String, Inputs.Entry> files;
  private final Map<String, byte[]> outlines = new HashMap<>();
  private final Map<String, Boolean> inThisJdk = new HashMap<>();

  // What the outlines expect of a class, which its stand-in must live up to.
  private final Set<String> superclasses = new HashSet<>();
  private final Map<String, Integer> typeParameters = new HashMap<>();
  private final Map<String, Map<String, String>> attributes = new HashMap<>();

  OutlineLoader(Function<String, Inputs.Entry> files) {
    // The JDK's classes, and nothing from this jar's class path.
    super(getSystemClassLoader().getParent());
    this.files = files;
  }

  /** Adds one of the application's own classes. All must be added before any is loaded. */
  void add(ClassNode type) {
    ClassWriter outline = header(type);
    annotate(type.visibleAnnotations, outline::visitAnnotation);
    for (FieldNode field : type.fields) {
      FieldVisitor copy =
          outline.visitField(
              field.access, field.name, loadable(field.desc), generic(field.signature), null);
      annotate(field.visibleAnnotations, copy::visitAnnotation);
    }
    boolean isInterface = (type.access & Opcodes.ACC_INTERFACE) != 0;
    for (MethodNode method : type.methods) {
      int skipped =
          Opcodes.ACC_SYNTHETIC | (isInterface ? Opcodes.ACC_STATIC | Opcodes.ACC_PRIVATE : 0);
      if ((method.access & skipped) == 0 && !method.name.startsWith("<")) {
        // These are the two kinds of method that need no code.
        int bodiless = isInterface ? Opcodes.ACC_ABSTRACT : Opcodes.ACC_NATIVE;
        add(
            outline,
            method,
            method.access & ~(Opcodes.ACC_ABSTRACT | Opcodes.ACC_STRICT) | bodiless);
      }
    }
    outlines.put(type.name, outline.toByteArray());
  }

  private void add(ClassWriter outline, MethodNode method, int access) {
    MethodVisitor copy =
        outline.visitMethod(
            access, method.name, loadable(method.desc), generic(method.signature), null);
    if (method.parameters != null) {
      method.parameters.forEach(parameter -> parameter.accept(copy));
    }
    annotate(method.visibleAnnotations, copy::visitAnnotation);
    List<AnnotationNode>[] parameters = method.visibleParameterAnnotations;
    for (int i = 0; parameters != null && i < parameters.length; i++) {
      int index = i;
      annotate(parameters[i], (type, visible) -> copy.visitParameterAnnotation(index, type, true));
    }
  }

  /** A class with no members, in a version that every JVM loads. */
  private ClassWriter header(ClassNode type) {
    ClassWriter outline = new ClassWriter(0);
    superclasses.add(loadable(type.superName));
    outline.visit(
        Opcodes.V1_8,
        type.access,
        type.name,
        generic(type.signature),
        loadable(type.superName),
        type.interfaces.stream().map(this::loadable).toArray(String[]::new));
    type.innerClasses.forEach(inner -> inner.accept(outline));
    return outline;
  }

  /** Renames the classes of a newer JDK, since only the JDK may define any under their names. */
  private String loadable(String text) {
    StringBuffer renamed = new StringBuffer();
    Matcher name = JDK_CLASS.matcher(text);
    while (name.find()) {
      boolean present =
          inThisJdk.computeIfAbsent(name.group(), key -> getResource(key + ".class") != null);
      name.appendReplacement(renamed, present ? "$0" : STAND_IN + "$0");
    }
    return name.appendTail(renamed).toString();
  }

  private String generic(String signature) {
    if (signature == null) {
      return null;
    }
    String renamed = loadable(signature);
    new SignatureReader(renamed).accept(new ArgumentCounter());
    return renamed;
  }

  /** Reflection refuses a generic type whose class has another number of type parameters. */
  private final class ArgumentCounter extends SignatureVisitor {
    private String name;
    private int count;

    ArgumentCounter() {
      super(Opcodes.ASM9);
    }

    @Override
    public void visitClassType(String type) {
      name = type;
      count = 0;
    }

    @Override
    public void visitInnerClassType(String inner) {
      visitClassType(name + "$" + inner);
    }

    @Override
    public void visitTypeArgument() {
      typeParameters.merge(name, ++count, Math::max);
    }

    @Override
    public SignatureVisitor visitTypeArgument(char wildcard) {
      visitTypeArgument();
      return new ArgumentCounter();
    }
  }

  /**
   * Every annotation gets a stand-in of the same simple name, as the real one is often in a library
   * that is not at hand. Each attribute is an array of classes or of texts, empty unless written.
   */
  private void annotate(
      List<AnnotationNode> annotations, BiFunction<String, Boolean, AnnotationVisitor> target) {
    for (AnnotationNode annotation :
        annotations == null ? Collections.<AnnotationNode>emptyList() : annotations) {
      String name = STAND_IN + Type.getType(annotation.desc).getInternalName().replace('$', '/');
      Map<String, String> declared = attributes.computeIfAbsent(name, key -> new HashMap<>());
      AnnotationVisitor copy = target.apply("L" + name + ";", true);
      for (int i = 0; annotation.values != null && i < annotation.values.size(); i += 2) {
        String attribute = (String) annotation.values.get(i);
        Object value = annotation.values.get(i + 1);
        List<?> items = value instanceof List ? (List<?>) value : Collections.singletonList(value);
        String type =
            !items.isEmpty() && items.get(0) instanceof Type ? "[Ljava/lang/Class;" : TEXTS;
        if (!items.isEmpty()
            && attribute.matches("\\w+")
            && declared.computeIfAbsent(attribute, key -> type).equals(type)) {
          AnnotationVisitor array = copy.visitArray(attribute);
          items.forEach(item -> array.visit(null, type.equals(TEXTS) ? text(item) : item));
          array.visitEnd();
        }
      }
      copy.visitEnd();
    }
  }

  /** ASM gives an enum constant as its type and its name. */
  private static String text(Object value) {
    return value instanceof String[] ? ((String[]) value)[1] : value.toString();
  }

  Class<?> load(String className) {
    Class<?> loaded = findLoadedClass(className);
    return loaded != null ? loaded : findClass(className);
  }

  @Override
  protected Class<?> findClass(String className) {
    String name = className.replace('.', '/');
    Inputs.Entry file = files.apply(name);
    if (file != null) {
      Application.reading(
          name,
          () -> {
            byte[] own = outlines.remove(name);
            // Of a library's class, only its place in the hierarchy matters.
            define(
                className,
                own != null
                    ? own
                    : header(Application.parse(file, ClassReader.SKIP_CODE)).toByteArray());
          });
    }
    Class<?> outline = findLoadedClass(className);
    return outline != null ? outline : define(className, standIn(name));
  }

  private Class<?> define(String name, byte[] bytes) {
    return defineClass(name, bytes, 0, bytes.length);
  }

  /** It is marked as synthetic, which tells it from an outline. */
  private byte[] standIn(String name) {
    StringBuilder variables = new StringBuilder();
    for (int i = 0; i < typeParameters.getOrDefault(name, 0); i++) {
      variables.append("T" + i + ":L" + OBJECT + ";");
    }
    boolean isAnnotation = attributes.containsKey(name);
    int kind = superclasses.contains(name) ? 0 : INTERFACE;
    ClassWriter type = new ClassWriter(0);
    type.visit(
        Opcodes.V1_8,
        Opcodes.ACC_PUBLIC
            | Opcodes.ACC_SYNTHETIC
            | kind
            | (isAnnotation ? Opcodes.ACC_ANNOTATION : 0),
        name,
        variables.length() == 0 ? null : "<" + variables + ">L" + OBJECT + ";",
        OBJECT,
        isAnnotation ? new String[] {"java/lang/annotation/Annotation"} : null);
    if (isAnnotation) {
      AnnotationVisitor retention = type.visitAnnotation("Ljava/lang/annotation/Retention;", true);
      retention.visitEnum("value", "Ljava/lang/annotation/RetentionPolicy;", "RUNTIME");
      retention.visitEnd();
      attributes
          .get(name)
          .forEach(
              (attribute, array) ->
                  type.visitMethod(
                          Opcodes.ACC_PUBLIC | Opcodes.ACC_ABSTRACT,
                          attribute,
                          "()" + array,
                          null,
                          null)
                      .visitAnnotationDefault()
                      .visitArray(null)
                      .visitEnd());
    }
    return type.toByteArray();
  }

  /** The model reads the real class file, for the names of parameters and what getters read. */
  @Override
  public InputStream getResourceAsStream(String path) {
    Inputs.Entry file = files.apply(path.replaceFirst("\\.class$", ""));
    if (file == null) {
      return null;
    }
    try {
      ClassNode type = Application.parse(file, ClassReader.SKIP_FRAMES);
      type.methods.forEach(method -> method.desc = loadable(method.desc));
      ClassWriter renamed = new ClassWriter(0);
      type.accept(renamed);
      return new ByteArrayInputStream(renamed.toByteArray());
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }
}
