package io.github.mcpgraft.internal.cli.scan;

import static java.util.stream.Collectors.joining;

import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.Reflect;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.objectweb.asm.tree.MethodInsnNode;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** The application's MyBatis statements, from its mapper files and annotations. */
final class Statements {
  private static final Pattern PLACEHOLDER = Pattern.compile("([#$])\\{\\s*([\\w.]+)");
  private static final Pattern EXPRESSION =
      Pattern.compile("\\b(?:test|collection|value)\\s*=\\s*(?:\"([^\"]*)\"|'([^']*)')");
  private static final Pattern PATH = Pattern.compile("'[^']*'|\"[^\"]*\"|([A-Za-z_][\\w.]*)");

  /** What one statement does with its parameter. */
  static final class Statement {
    boolean writes;

    /** The paths that it binds or tests. */
    final Set<String> read = new LinkedHashSet<>();

    /** Those that it splices into its SQL. */
    final Set<String> spliced = new HashSet<>();
  }

  private final Application application;

  /** Statements and fragments, by namespace and id. */
  private final Map<String, Element> elements = new HashMap<>();

  private final Map<String, Optional<Statement>> known = new HashMap<>();

  Statements(Application application) {
    this.application = application;
    application.mapperFiles.forEach(
        (path, file) -> Application.reading(path, () -> add(file.bytes())));
  }

  private void add(byte[] xml) throws IOException {
    try {
      DocumentBuilderFactory factory = DocumentBuilderFactory.newInstance();
      factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
      DocumentBuilder parser = factory.newDocumentBuilder();
      // Every mapper names a DTD on the web, which must not be fetched.
      parser.setEntityResolver(
          (publicId, url) -> new InputSource(new ByteArrayInputStream(new byte[0])));
      parser.setErrorHandler(new DefaultHandler());
      Element mapper = parser.parse(new ByteArrayInputStream(xml)).getDocumentElement();
      for (Node child = mapper.getFirstChild(); child != null; child = child.getNextSibling()) {
        if (child.getNodeName().matches("select|insert|update|delete|sql")) {
          elements.put(
              mapper.getAttribute("namespace") + "." + ((Element) child).getAttribute("id"),
              (Element) child);
        }
      }
    } catch (ParserConfigurationException | SAXException malformed) {
      throw new IOException(malformed.getMessage(), malformed);
    }
  }

  /** The statement behind a call, or null. */
  Statement of(MethodInsnNode call) {
    return application.isOwn(call.owner) ? of(application.load(call.owner), call.name) : null;
  }

  Statement of(Class<?> mapper, String name) {
    return mapper.isInterface()
        ? known
            .computeIfAbsent(
                mapper.getName() + "." + name, key -> Optional.ofNullable(find(mapper, name)))
            .orElse(null)
        : null;
  }

  private Statement find(Class<?> mapper, String name) {
    Statement statement = new Statement();
    for (Class<?> type : Reflect.supertypes(mapper)) {
      Element element = elements.get(type.getName() + "." + name);
      if (element != null) {
        statement.writes = !element.getTagName().equals("select");
        gather(element, statement, new HashSet<>());
        return statement;
      }
      for (Method method : type.getDeclaredMethods()) {
        Annotated marks =
            new Annotated()
                .add(
                    method.getName().equals(name)
                        ? method.getDeclaredAnnotations()
                        : new Annotation[0]);
        if (marks.has("Select", "Insert", "Update", "Delete")) {
          statement.writes = !marks.has("Select");
          String sql =
              marks.values("Select.value").stream().map(String::valueOf).collect(joining(" "));
          addPlaceholders(sql, statement);
          for (Matcher attribute = EXPRESSION.matcher(sql); attribute.find(); ) {
            addExpression(attribute.group(attribute.group(1) == null ? 2 : 1), statement);
          }
          return statement;
        }
      }
    }
    return null;
  }

  private void gather(Node node, Statement statement, Set<Node> included) {
    if (node.getNodeType() == Node.TEXT_NODE || node.getNodeType() == Node.CDATA_SECTION_NODE) {
      addPlaceholders(node.getNodeValue(), statement);
    } else if (node instanceof Element && included.add(node)) {
      Element element = (Element) node;
      Stream.of("test", "collection", "value")
          .forEach(name -> addExpression(element.getAttribute(name), statement));
      String id = element.getAttribute("refid");
      String namespace = node.getOwnerDocument().getDocumentElement().getAttribute("namespace");
      Element fragment = elements.getOrDefault(namespace + "." + id, elements.get(id));
      if (fragment != null) {
        gather(fragment, statement, included);
      }
      for (Node child = node.getFirstChild(); child != null; child = child.getNextSibling()) {
        gather(child, statement, included);
      }
    }
  }

  private static void addPlaceholders(String sql, Statement statement) {
    String live = sql.replaceAll("(?s)/\\*.*?\\*/|(?m)--\\s.*?$", " ");
    for (Matcher placeholder = PLACEHOLDER.matcher(live); placeholder.find(); ) {
      (placeholder.group(1).equals("#") ? statement.read : statement.spliced)
          .add(placeholder.group(2));
    }
  }

  private static void addExpression(String expression, Statement statement) {
    for (Matcher path = PATH.matcher(expression); path.find(); ) {
      if (path.group(1) != null) {
        statement.read.add(path.group(1));
      }
    }
  }
}
