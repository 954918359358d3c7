package io.github.mcpgraft;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The shape of what users compile against. */
class ApiTest {
  @Test
  void noInternalTypeShowsInAPublicSignature() throws Exception {
    List<String> signatures = new ArrayList<>();
    for (Path file : PackageLayersTest.sources(PackageLayersTest.SOURCES)) {
      String name =
          PackageLayersTest.SOURCES
              .relativize(file)
              .toString()
              .replace(".java", "")
              .replaceAll("[/\\\\]", ".");
      if (!name.contains(".internal.")) {
        addSignatures(Class.forName(name, false, getClass().getClassLoader()), signatures);
      }
    }
    assertThat(signatures).anyMatch(signature -> signature.contains("McpServer$Builder.apiKey("));
    assertThat(signatures).filteredOn(signature -> signature.contains(".internal.")).isEmpty();
  }

  private static void addSignatures(Class<?> type, List<String> signatures) {
    if (!isVisible(type.getModifiers())) {
      return;
    }
    signatures.add(
        type.toGenericString()
            + " extends "
            + type.getGenericSuperclass()
            + Arrays.toString(type.getGenericInterfaces()));
    Stream.<Executable>concat(
            Stream.of(type.getDeclaredMethods()), Stream.of(type.getDeclaredConstructors()))
        .filter(member -> isVisible(member.getModifiers()))
        .forEach(member -> signatures.add(member.toGenericString()));
    Stream.of(type.getDeclaredFields())
        .filter(field -> isVisible(field.getModifiers()))
        .map(Field::toGenericString)
        .forEach(signatures::add);
    Stream.of(type.getDeclaredClasses()).forEach(nested -> addSignatures(nested, signatures));
  }

  private static boolean isVisible(int modifiers) {
    return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
  }

  @Test
  void buildersAreFinalAndInheritNothing() {
    for (Class<?> builder :
        Arrays.asList(
            McpServer.Builder.class,
            ToolBuilder.class,
            ResourceBuilder.class,
            PromptBuilder.class,
            InputBuilder.class,
            EnvelopeBuilder.class)) {
      assertThat(builder).isFinal().hasSuperclass(Object.class);
    }
  }

  @Test
  void aResourceOrPromptOffersNoSettingThatMustFail() {
    for (Class<?> builder : Arrays.asList(ResourceBuilder.class, PromptBuilder.class)) {
      assertThat(builder.getMethods())
          .extracting(Method::getName)
          .contains("scopes", "allowIf", "rateLimit", "aroundCall")
          .doesNotContain("writes", "destructive", "confirmation", "confirmationOptional");
    }
  }
}
