package io.github.mcpgraft.internal.toolfile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.bridge.NativeDocuments;
import io.github.mcpgraft.internal.javadoc.Javadoc;
import io.github.mcpgraft.internal.javadoc.SourceComments;
import io.github.mcpgraft.internal.model.HostClasses;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The file and its published schema can say whatever the builders can. */
class ToolFileSchemaTest {
  private static final Path SCHEMA = Paths.get("../docs/tool-file.schema.json");

  @Test
  void everyMethodOfEveryBuilderIsAKey() throws IOException {
    List<Method> keys = new ArrayList<>();
    Grammar.INSTANCE.sections.values().forEach(section -> section.values().forEach(keys::addAll));
    List<Class<?>> builders = new ArrayList<>(Collections.singleton(McpServer.Builder.class));
    for (String file : new File("src/main/java/io/github/mcpgraft").list()) {
      if (file.endsWith("Builder.java")) {
        builders.add(HostClasses.linked("io.github.mcpgraft." + file.replace(".java", "")));
      }
    }
    for (Class<?> builder : builders) {
      assertThat(builder.getMethods())
          .filteredOn(method -> method.getReturnType() == builder)
          .filteredOn(
              it ->
                  builder != McpServer.Builder.class
                      || !Grammar.SAID_OTHERWISE.contains(it.getName()))
          .isSubsetOf(keys);
    }
    // Any other class would be taken for a bean's, which nobody could write a list or a charset as.
    for (Method method : keys) {
      for (int i = 0; i < method.getParameterCount(); i++) {
        if (Grammar.formOf(method, i) == Grammar.Form.BEAN) {
          assertThat(method.getParameterTypes()[i])
              .as("a parameter of %s that needs a parser in TextValues", method)
              .isIn(Object.class, Object[].class, ThreadLocal.class);
        }
      }
    }
  }

  @Test
  void thePublishedSchemaHasEveryKey() throws IOException {
    Map<String, Object> grammar = Grammar.INSTANCE.describe(commentsOfSources());
    Object current = NativeDocuments.process("toolFileSchema", grammar, new byte[0]);
    if (Boolean.getBoolean("renewSchema")) {
      Files.write(SCHEMA, (layOut(current, "") + "\n").getBytes(UTF_8));
    }
    assertThat(withoutProse(Json.read(Files.readAllBytes(SCHEMA))).equals(withoutProse(current)))
        .as(
            "The builders have changed. Run this test with -DrenewSchema, and keep every key that was published.")
        .isTrue();
  }

  private static Function<Method, String> commentsOfSources() throws IOException {
    Map<String, Map<String, String>> comments = new HashMap<>();
    Set<String> files = new TreeSet<>();
    Grammar.INSTANCE.sections.values().stream()
        .flatMap(section -> section.values().stream().flatMap(List::stream))
        .forEach(it -> files.add(it.getDeclaringClass().getName().replaceFirst("\\$.*", "")));
    for (String file : files) {
      comments.putAll(
          SourceComments.read(Paths.get("src/main/java", file.replace('.', '/') + ".java"), UTF_8));
    }
    return method -> {
      List<String> types =
          Stream.of(method.getParameterTypes()).map(Class::getSimpleName).collect(toList());
      return comments
          .get(method.getDeclaringClass().getName())
          .get(Javadoc.keyOf(method.getName(), types));
    };
  }

  private static Object withoutProse(Object schema) {
    if (schema instanceof Map) {
      Map<String, Object> rest = new HashMap<>(Json.asObject(schema));
      rest.entrySet()
          .removeIf(it -> it.getKey().equals("description") && it.getValue() instanceof String);
      rest.replaceAll((key, value) -> withoutProse(value));
      return rest;
    }
    return schema;
  }

  /** A line for each key, so that a change reads well in a diff. */
  private static String layOut(Object schema, String indent) {
    String whole = Json.text(schema);
    if (!whole.contains("\"description\":\"")
        || (schema instanceof Map && Json.asObject(schema).get("description") instanceof String)
        || schema instanceof String) {
      return whole;
    }
    String inner = indent + "  ";
    if (schema instanceof List) {
      return Json.asList(schema).stream()
          .map(item -> layOut(item, inner))
          .collect(joining(",\n" + inner, "[\n" + inner, "\n" + indent + "]"));
    }
    return Json.asObject(schema).entrySet().stream()
        .map(entry -> Json.text(entry.getKey()) + ": " + layOut(entry.getValue(), inner))
        .collect(joining(",\n" + inner, "{\n" + inner, "\n" + indent + "}"));
  }
}
