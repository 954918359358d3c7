package io.github.mcpgraft.internal.javadoc;

import com.github.javaparser.JavaParser;
import com.github.javaparser.ParseResult;
import com.github.javaparser.ParserConfiguration;
import com.github.javaparser.ast.CompilationUnit;
import com.github.javaparser.ast.Node;
import com.github.javaparser.ast.body.EnumDeclaration;
import com.github.javaparser.ast.body.FieldDeclaration;
import com.github.javaparser.ast.body.MethodDeclaration;
import com.github.javaparser.ast.body.Parameter;
import com.github.javaparser.ast.body.TypeDeclaration;
import com.github.javaparser.ast.nodeTypes.NodeWithJavadoc;
import com.github.javaparser.ast.nodeTypes.NodeWithTypeParameters;
import com.github.javaparser.ast.type.Type;
import com.github.javaparser.ast.type.TypeParameter;
import com.github.javaparser.javadoc.JavadocBlockTag;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads one source file's Javadoc, under the keys that {@link Javadoc} looks up. */
public final class SourceComments {
  private final Map<String, String> comments = new TreeMap<>();

  private SourceComments() {}

  /**
   * The comments of each class in the file that has any, by its binary name.
   *
   * @throws IOException with the file and the cause, if it is not Java in this encoding
   */
  public static Map<String, Map<String, String>> read(Path file, Charset encoding)
      throws IOException {
    Map<String, Map<String, String>> classes = new TreeMap<>();
    String source = decode(file, encoding);
    if (source.contains("/**")) {
      CompilationUnit unit = parse(file, source);
      String prefix = unit.getPackageDeclaration().map(p -> p.getNameAsString() + ".").orElse("");
      unit.getTypes().forEach(type -> gather(prefix, type, classes));
    }
    return classes;
  }

  private static String decode(Path file, Charset encoding) throws IOException {
    try {
      return encoding.newDecoder().decode(ByteBuffer.wrap(Files.readAllBytes(file))).toString();
    } catch (CharacterCodingException e) {
      throw new IOException(
          file + " is not " + encoding + ". Name its encoding, as in --encoding GBK.", e);
    }
  }

  private static CompilationUnit parse(Path file, String source) throws IOException {
    ParserConfiguration anyJava =
        new ParserConfiguration()
            .setLanguageLevel(ParserConfiguration.LanguageLevel.BLEEDING_EDGE)
            .setPreprocessUnicodeEscapes(true);
    ParseResult<CompilationUnit> result = new JavaParser(anyJava).parse(source);
    // A fault inside a method's body leaves the declarations whole.
    return result
        .getResult()
        .filter(unit -> unit.getParsed() == Node.Parsedness.PARSED)
        .orElseThrow(
            () ->
                new IOException(
                    file
                        + " cannot be parsed: "
                        + result.getProblem(0).getVerboseMessage().split("\\R|, expected")[0]));
  }

  private static void gather(
      String prefix, TypeDeclaration<?> type, Map<String, Map<String, String>> classes) {
    String name = prefix + type.getNameAsString();
    SourceComments found = new SourceComments();
    found.addMembers(type);
    if (!found.comments.isEmpty()) {
      classes.put(name, found.comments);
    }
    for (Node member : type.getMembers()) {
      if (member instanceof TypeDeclaration) {
        gather(name + "$", (TypeDeclaration<?>) member, classes);
      }
    }
  }

  private void addMembers(TypeDeclaration<?> type) {
    add(Javadoc.TYPE, prose(type));
    if (type.isRecordDeclaration()) {
      for (Parameter component : type.asRecordDeclaration().getParameters()) {
        add(component.getNameAsString(), tag(type, "param", component.getNameAsString()));
      }
    }
    if (type instanceof EnumDeclaration) {
      ((EnumDeclaration) type).getEntries().forEach(c -> add(c.getNameAsString(), prose(c)));
    }
    for (FieldDeclaration field : type.getFields()) {
      if (!field.isStatic()) {
        field.getVariables().forEach(variable -> add(variable.getNameAsString(), prose(field)));
      }
    }
    type.getMethods().stream().filter(method -> !method.isPrivate()).forEach(this::addMethod);
  }

  private void addMethod(MethodDeclaration method) {
    List<String> types = new ArrayList<>();
    for (Parameter parameter : method.getParameters()) {
      types.add(erasure(parameter.getType(), method) + (parameter.isVarArgs() ? "[]" : ""));
    }
    String name = method.getNameAsString();
    String key = Javadoc.keyOf(name, types);
    String prose = prose(method);
    String returns = tag(method, "return", null);
    add(key, returns.isEmpty() ? prose : (prose + "\nReturns: " + returns).trim());
    for (int i = 0; i < types.size(); i++) {
      add(key + i, tag(method, "param", method.getParameter(i).getNameAsString()));
    }
    if (types.isEmpty() && name.matches("(get|is)\\p{Lu}.*")) {
      String rest = name.replaceFirst("get|is", "");
      add(
          Character.toLowerCase(rest.charAt(0)) + rest.substring(1),
          prose.isEmpty() ? returns : prose);
    }
  }

  /** The first comment under a key stands, so a field's wins over its getter's. */
  private void add(String key, String text) {
    if (!text.isEmpty()) {
      comments.putIfAbsent(key, text);
    }
  }

  private static String prose(NodeWithJavadoc<?> node) {
    return node.getJavadoc().map(doc -> CommentText.of(doc.getDescription())).orElse("");
  }

  private static String tag(NodeWithJavadoc<?> node, String kind, String subject) {
    List<JavadocBlockTag> tags =
        node.getJavadoc().map(doc -> doc.getBlockTags()).orElseGet(ArrayList::new);
    for (JavadocBlockTag tag : tags) {
      if (tag.getTagName().equals(kind)
          && (subject == null || tag.getName().filter(subject::equals).isPresent())) {
        return CommentText.of(tag.getContent());
      }
    }
    return "";
  }

  /** The simple name that reflection gives the type. */
  private static String erasure(Type type, Node scope) {
    if (type.isArrayType()) {
      return erasure(type.asArrayType().getComponentType(), scope) + "[]";
    }
    if (!type.isClassOrInterfaceType()) {
      return type.asString();
    }
    String name = type.asClassOrInterfaceType().getNameAsString();
    for (Node node = scope; node != null; node = node.getParentNode().orElse(null)) {
      if (node instanceof NodeWithTypeParameters) {
        for (TypeParameter variable : ((NodeWithTypeParameters<?>) node).getTypeParameters()) {
          if (variable.getNameAsString().equals(name)) {
            return variable
                .getTypeBound()
                .getFirst()
                .map(b -> b.getNameAsString())
                .orElse("Object");
          }
        }
      }
    }
    return name;
  }
}
